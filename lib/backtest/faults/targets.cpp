#include "lib/backtest/faults/targets.h"

#include "lib/model/suites.h"
#include "lib/record/checkout.h"
#include "lib/source/languages.h"

namespace testsift::backtest {

Role role_of(std::string_view path, const Rules& rules) {
  static const Patterns aside = {"**/docs/*",   "example/*",     "**/examples/*", "scripts/*",
                                 "bench*/*",    "performance/*", "playground/*",  "**/.*/*",
                                 "**/typing/*", "*.pyi",         "*.d.ts",        "*.config.*",
                                 "*.min.js",    "**/dist/*"};
  const Language* language = language_of(path);
  if (language == nullptr || language->grammar == nullptr || aside.matches(path) ||
      is_foreign(path) || rules.always_run.matches(path)) {
    return Role::none;
  }
  const bool is_test = match_test_file(rules, path, language->family) != TestMatch::no ||
                       rules.fixture_folders.matches(path);
  return is_test ? Role::test : Role::source;
}

}  // namespace testsift::backtest
