#include "lib/runners/runner.h"

#include "lib/runners/javascript/script_names.h"

namespace testsift {
namespace {

// Node 20 takes paths and later versions take globs. No spelling of `[id].js` suits both.
PassableIds node_arguments(const ArgumentRequest& request) {
  std::vector<std::string> words = container_paths(request);
  for (const std::string& word : words) {
    if (word.find_first_of("[]{}()*?!\\") != std::string::npos) return std::nullopt;
  }
  return words;
}

}  // namespace

Runner node_runner() {
  return {.convention = {.runner = "node",
                         .family = Family::javascript,
                         .names = script_names({"*.test", "*-test", "*_test", "**/test"}),
                         .folders = script_names({"**/test/*", "**/test-*"}),
                         .never = {"**/node_modules/*"}},
          .format = "node",
          .arguments = node_arguments};
}

}  // namespace testsift
