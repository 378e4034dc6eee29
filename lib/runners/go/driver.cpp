#include "lib/runners/go/driver.h"

#include <algorithm>

#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/runners/go/packages.h"

namespace testsift {
namespace {

// The go command refuses a module that lies under a go.work file which does not list it.
bool is_outside_workspace(const Checkout& checkout, const std::string& module) {
  std::string_view folder = module;
  while (!checkout.has(join_path(folder, "go.work"))) {
    if (folder.empty()) return false;
    folder = folder_of(folder);
  }
  const std::string text = checkout.text_of(join_path(folder, "go.work"));
  return std::ranges::none_of(split_lines(text), [&](std::string_view line) {
    line = trim(line.substr(0, line.find("//")));
    if (line.starts_with("use ")) line = trim(line.substr(line.find(' ')));
    if (line.starts_with('"')) line = line.substr(1, line.size() - 2);
    return !line.empty() && join_path(folder, line) == module;
  });
}

// One suite for each module that has tests.
std::vector<Suite> detect(const Checkout& checkout) {
  const GoModules known = go::modules_in(checkout);
  std::set<std::string> tested;
  for (const std::string& file : checkout.files) {
    if (!file.ends_with("_test.go")) continue;
    if (const auto module = go::module_of(known, file)) tested.insert(*module);
  }
  std::vector<Suite> suites;
  for (const std::string& folder : checkout.folders_with("go.mod")) {
    if (!tested.contains(folder)) continue;
    suites.push_back({.root = folder});
    if (is_outside_workspace(checkout, folder)) suites.back().command = "GOWORK=off go test";
  }
  return suites;
}

}  // namespace

extern const Driver go_driver = {.runner = "go",
                                 .detect = detect,
                                 .record = go::record,
                                 .run = go::run,
                                 .unit_of = as_it_is,
                                 .moves = Moves::independent_tests};

}  // namespace testsift
