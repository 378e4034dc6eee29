// Go's cover profiles: a `mode:` line, then `import/path/file.go:7.24,10.2 STATEMENTS COUNT`.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/lines.h"

namespace testsift {

// The lines that ran, by file as the profile spells it. A file in which nothing ran has none.
using GoProfile = std::map<std::string, LineSet, std::less<>>;

// Calls `take(file, lines)` for each run of blocks of one file. Throws Failure, naming `label`, if
// the text is cut short or is no profile.
void read_go_profile(std::string_view text, std::string_view label,
                     const std::function<void(std::string_view, const LineSet&)>& take);

GoProfile parse_go_profile(std::string_view text, std::string_view label);

// Whether a function of this name is a test, an example or a fuzz target.
bool is_go_test_name(std::string_view name);

// The path that a go.mod file gives its module. Empty if it gives none.
std::string go_module_path(std::string_view go_mod);

// Turns import paths into paths in the repository.
class GoModules {
 public:
  void add(std::string_view folder, std::string_view go_mod);

  // Where the package or file may be. Module paths nest, and two folders may claim the same one.
  [[nodiscard]] std::vector<std::string> places_of(std::string_view import_path) const;

  // Module paths, by folder.
  [[nodiscard]] const std::map<std::string, std::string>& list() const { return modules_; }

 private:
  std::map<std::string, std::string> modules_;
};

}  // namespace testsift
