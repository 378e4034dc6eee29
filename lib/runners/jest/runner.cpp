#include "lib/runners/runner.h"

#include "lib/runners/javascript/script_names.h"

namespace testsift {
namespace {

// Without the flag, Jest reads paths as regular expressions.
PassableIds jest_arguments(const ArgumentRequest& request) {
  std::vector<std::string> words = container_paths(request);
  words.insert(words.begin(), "--runTestsByPath");
  return words;
}

}  // namespace

Runner jest_runner() {
  return {.convention = {.runner = "jest",
                         .family = Family::javascript,
                         .names = script_names({"*.test", "*.spec", "**/test", "**/spec"}),
                         .folders = script_names({"**/__tests__/*"}),
                         .never = {"**/node_modules/*"}},
          .format = "jest",
          .arguments = jest_arguments};
}

}  // namespace testsift
