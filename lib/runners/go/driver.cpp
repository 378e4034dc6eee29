#include "lib/runners/go/driver.h"

#include "lib/runners/go/packages.h"

namespace testsift {
namespace {

// One suite for each module that has tests. A go.work file changes how they build, not what they
// are.
std::vector<Suite> detect(const Checkout& checkout) {
  const GoModules known = go::modules_in(checkout);
  std::set<std::string> tested;
  for (const std::string& file : checkout.files) {
    if (!file.ends_with("_test.go")) continue;
    if (const auto module = go::module_of(known, file)) tested.insert(*module);
  }
  std::vector<Suite> suites;
  for (const std::string& folder : checkout.folders_with("go.mod")) {
    if (tested.contains(folder)) suites.push_back({.root = folder});
  }
  return suites;
}

}  // namespace

extern const Driver go_driver = {"go", detect, go::record, go::run};

}  // namespace testsift
