// gotestsum and go-junit-report give the import path as the class. Subtests are cases beside their
// test, and a package that fails on its own gets a case such as `TestMain` or `[build failed]`.

#include "lib/base/paths.h"
#include "lib/runners/go/packages.h"
#include "lib/runners/junit_ids.h"

namespace testsift {

CaseNamer go_namer(const ReportPlace& place) {
  const GoModules modules = go::modules_in(place.checkout);
  std::map<std::string, go::Package> packages;  // By import path.
  for (const std::string& file : place.checkout.files) {
    if (!file.ends_with("_test.go") || !is_under(file, place.suite.root.value_or(""))) continue;
    if (const std::optional<std::string> root = go::module_of(modules, file)) {
      const std::string folder(folder_of(file));
      packages[join_path(modules.list().at(*root), path_from(*root, folder))].folder = folder;
    }
  }
  return [packages](const JunitCase& test) -> std::optional<NamedCase> {
    auto package = packages.find(test.class_name);
    if (package == packages.end()) package = packages.find(test.suite);
    if (package == packages.end()) return std::nullopt;
    const std::string name = test.name.substr(0, test.name.find('/'));
    if (!is_go_test_name(name) || name == "TestMain") return NamedCase{package->second.id()};
    return NamedCase{package->second.id(name), name != test.name};
  };
}

}  // namespace testsift
