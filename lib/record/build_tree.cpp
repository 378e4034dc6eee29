#include "lib/record/build_tree.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "lib/base/hash.h"
#include "lib/base/own_folder.h"
#include "lib/base/text.h"

namespace testsift {

fs::path build_folder(const Job& job, std::string_view purpose) {
  // Build tools remember their options and their place, so either change starts afresh.
  const uint64_t setup = hash_bytes(
      fmt::format("{}\n{}\n{}", job.suite.name, job.suite.command, job.folder().native()));
  return make_own_folder(job.checkout.root,
                         fmt::format("build/{}-{}-{:016x}", job.suite.runner, purpose, setup));
}

std::vector<std::string> make_prerequisites(std::string_view makefile) {
  std::vector<std::string> found;
  bool after_colon = false;
  bool in_word = false;
  for (size_t at = 0; at < makefile.size(); ++at) {
    const std::string_view pair = makefile.substr(at, 2);
    const bool starts_line = at == 0 || makefile[at - 1] == '\n';
    const bool is_escape = pair == "\\ " || pair == "\\#" || pair == "$$";
    if (pair[0] == '#' || (pair[0] == '\t' && starts_line && !after_colon)) {
      at = std::min(makefile.find('\n', at), makefile.size()) - 1;  // A comment or a recipe.
    } else if (pair == "\\\n" || contains(" \t\r\n", pair.substr(0, 1))) {
      in_word = false;
      after_colon &= pair[0] != '\n';
      at += pair == "\\\n";
    } else if (after_colon) {
      if (!std::exchange(in_word, true)) found.emplace_back();
      found.back() += pair[is_escape];
      at += is_escape;
    } else {
      after_colon = pair == ": ";
      at += is_escape;
    }
  }
  return found;
}

std::vector<std::string> prerequisites_in(const Checkout& checkout, const fs::path& makefile,
                                          const fs::path& folder) {
  std::vector<std::string> files;
  for (const std::string& spelling : make_prerequisites(read_file(makefile))) {
    if (auto file = checkout.file_at(folder / spelling)) files.push_back(std::move(*file));
  }
  return files;
}

// The time comes from a file, since file times lag the clock.
FreshReports::FreshReports(const Job& job) : start_(fs::last_write_time(job.put("start", "now"))) {}

std::vector<fs::path> FreshReports::in(const fs::path& folder) const {
  std::vector<fs::path> reports;
  std::error_code absent;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder, absent)) {
    if (file.path().extension() == ".xml" && file.last_write_time() > start_)
      reports.push_back(file);
  }
  return reports;
}

}  // namespace testsift
