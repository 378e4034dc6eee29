#include "lib/runners/junit_ids.h"

#include <algorithm>

#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/base/unicode.h"

namespace testsift {
namespace {

// For runners whose tests are whole files.
template <std::string JunitCase::* field>
CaseNamer file_namer(const ReportPlace& place) {
  // Deno reports each step beside its test.
  const bool has_steps = place.suite.runner == "deno";
  return [has_steps, files = FileFinder(place.checkout, place.suite)](
             const JunitCase& test) -> std::optional<NamedCase> {
    const std::optional<std::string> file = files.find(test.*field);
    if (!file) return std::nullopt;
    return NamedCase{*file, has_steps && contains(test.name, " > ")};
  };
}

// A case may be named after its file, as the harnesses of shell and Perl tests do.
CaseNamer generic_namer(const ReportPlace& place) {
  return [files = FileFinder(place.checkout, place.suite)](
             const JunitCase& test) -> std::optional<NamedCase> {
    for (const std::string& spelt : {test.file, test.class_name, test.name}) {
      if (const std::optional<std::string> file = files.find(spelt)) return NamedCase{*file};
    }
    return std::nullopt;
  };
}

}  // namespace

FileFinder::FileFinder(const Checkout& checkout, const Suite& suite, Spelling spell)
    : checkout_(&checkout) {
  const std::string root = suite.root.value_or("");
  for (const std::string& file : checkout.files) {
    if (!is_under(file, root) || suite.exclude.matches(file)) continue;
    const size_t size_from_root = file.size() - (root.empty() ? 0 : root.size() + 1);
    for (std::string_view ending = file; !ending.empty(); take_until(ending, '/')) {
      const Match match{&file, ending.size() == file.size() || ending.size() == size_from_root};
      const auto [known, is_new] =
          endings_.emplace(composed(spell != nullptr ? spell(ending) : ending), match);
      if (is_new || known->second.starts_at_root > match.starts_at_root) continue;
      known->second = {known->second.starts_at_root == match.starts_at_root ? nullptr : &file,
                       match.starts_at_root};
    }
  }
}

std::optional<std::string> FileFinder::find(std::string_view spelt) const {
  std::string path(spelt);
  std::ranges::replace(path, '\\', '/');
  if (path.starts_with('/')) path = checkout_->file_at(path).value_or(path);
  const bool is_absolute = path.starts_with('/') || contains(path, ":/");
  path = composed(join_path("", path));
  // What comes before the root of another machine's checkout is unknown.
  for (std::string_view ending = path; !ending.empty(); take_until(ending, '/')) {
    const auto found = endings_.find(ending);
    if (found != endings_.end() && (!is_absolute || found->second.starts_at_root)) {
      return found->second.file != nullptr ? std::optional(*found->second.file) : std::nullopt;
    }
    if (!is_absolute && !ending.starts_with("../")) break;
  }
  return std::nullopt;
}

std::optional<std::string> ReportPlace::mapped_id(
    std::string_view name, const std::function<bool(std::string_view)>& accepts) const {
  std::optional<std::string> found;
  const auto [first, last] = mapped_by_name.equal_range(name);
  for (auto entry = first; entry != last; ++entry) {
    if (!accepts(container_of(entry->second))) continue;
    if (found && found != entry->second) return std::nullopt;
    found = entry->second;
  }
  return found;
}

const std::vector<JunitDialect>& junit_dialects() {
  static const std::vector<JunitDialect> dialects = {
      {"pytest", pytest_namer},
      {"go", go_namer},
      {"cargo", cargo_namer},
      {"ctest", ctest_namer},
      {"maven", maven_namer},
      {"jest", file_namer<&JunitCase::file>},
      {"vitest", file_namer<&JunitCase::class_name>},
      {"node", file_namer<&JunitCase::file>},
      {"deno", file_namer<&JunitCase::class_name>},
      {"bun", file_namer<&JunitCase::file>},
      {"generic", generic_namer},
  };
  return dialects;
}

}  // namespace testsift
