// The formats that programs read line by line.
#include "lib/base/lists.h"

#include <fmt/format.h>

#include "formats/output/writer.h"
#include "lib/base/log_text.h"
#include "lib/base/text.h"
#include "lib/model/test_record.h"

namespace testsift {
namespace {

Written cannot_format(std::string detail) {
  return {.widening = Reason{Code::cannot_format, "", std::move(detail)}};
}

// A map may come from a cache that also brought files, and a runner would execute those.
bool leads_elsewhere(std::string_view id) {
  std::string_view path = container_of(id);
  if (path.starts_with("@/")) return true;  // To pytest, `@PATH` is a file of arguments.
  if (path.starts_with('@')) path.remove_prefix(1);
  while (!path.empty()) {
    if (is_one_of(take_until(path, '/'), {"..", ".testsift"})) return true;
  }
  return false;
}

enum class Fit : uint8_t { ours, theirs, unknown };

Fit fit_of(const Pick& pick, const Runner& runner) {
  const Family family = runner.convention.family;
  const bool is_ours = pick.runner == runner.name();
  if (!is_ours && pick.family != Family::none) {
    return pick.family == family && pick.runner.empty() ? Fit::ours : Fit::theirs;
  }
  if (!is_ours) {
    return pick.runner.empty() || (pick.suites.empty() && !pick.names_container) ? Fit::unknown
                                                                                 : Fit::theirs;
  }
  return runner.takes_free_names || pick.names_container || pick.family == family ? Fit::ours
                                                                                  : Fit::unknown;
}

}  // namespace

Written write_plain(const Verdict& verdict, const WriteOptions& /*options*/) {
  Written written;
  if (verdict.runs_everything) return written;
  for (const Pick& pick : verdict.picks) {
    if (!is_inert(pick.id) || pick.id.starts_with('-') || leads_elsewhere(pick.id)) {
      return cannot_format(pick.id);
    }
    written.text += pick.id;
    written.text += '\n';
  }
  return written;
}

Written write_arguments(const Runner& runner, const Verdict& verdict, const WriteOptions& options) {
  Written written;
  if (verdict.runs_everything) return written;
  std::vector<std::string> ids;
  for (const Pick& pick : verdict.picks) {
    const Fit fit = fit_of(pick, runner);
    if (fit == Fit::unknown) return cannot_format("its runner is unknown: " + pick.id);
    if (fit == Fit::theirs) continue;
    if (!runner.takes_free_names && (pick.id.starts_with('/') || leads_elsewhere(pick.id))) {
      return cannot_format(pick.id);
    }
    ids.push_back(pick.id);
  }
  if (const size_t others = verdict.picks.size() - ids.size(); others > 0) {
    written.note = fmt::format("left out {} of other runners", counted(others, "selected test"));
  }
  if (ids.empty()) return written;

  const PassableIds words = runner.arguments({ids, options.folder, verdict.ids_may_have_changed});
  if (!words) return cannot_format(fmt::format("{} has no safe spelling for it", runner.name()));
  for (const std::string& word : *words) {
    if (!is_inert(word)) return cannot_format(word);
    written.text += xargs_quoted(word) + '\n';
  }
  return written;
}

}  // namespace testsift
