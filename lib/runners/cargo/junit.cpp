// nextest gives the binary id as the class: `PACKAGE`, `PACKAGE::TEST` or `PACKAGE::KIND/NAME`.

#include <fmt/format.h>

#include "lib/base/paths.h"
#include "lib/runners/junit_ids.h"
#include "lib/source/rust/manifest.h"

namespace testsift {
namespace {

// Where Cargo looks for the root file of a target that gives no path.
std::vector<std::string> usual_roots(std::string_view target) {
  if (target.empty()) return {"src/lib.rs"};
  const std::string_view kind = folder_of(target);
  const std::string_view folder = kind == "bin"       ? "src/bin"
                                  : kind == "bench"   ? "benches"
                                  : kind == "example" ? "examples"
                                                      : "tests";
  std::vector<std::string> roots = {fmt::format("{}/{}.rs", folder, name_of(target)),
                                    fmt::format("{}/{}/main.rs", folder, name_of(target))};
  if (kind == "bin") roots.emplace_back("src/main.rs");
  return roots;
}

}  // namespace

CaseNamer cargo_namer(const ReportPlace& place) {
  std::map<std::string, std::string, std::less<>> folders;  // By package.
  for (const std::string& folder : place.checkout.folders_with("Cargo.toml")) {
    const std::string manifest = place.checkout.text_of(join_path(folder, "Cargo.toml"));
    if (is_under(folder, place.suite.root.value_or(""))) {
      folders[parse_cargo_manifest(manifest).package] = folder;
    }
  }
  folders.erase("");
  return [place, folders](const JunitCase& test) -> std::optional<NamedCase> {
    const auto package = folders.find(container_of(test.class_name));
    if (package == folders.end()) return std::nullopt;
    for (const std::string& usual : usual_roots(name_in(test.class_name))) {
      const std::string root = join_path(package->second, usual);
      if (place.checkout.has(root)) return NamedCase{root + "::" + test.name};
    }
    const std::optional<std::string> id = place.mapped_id(test.name, [&](std::string_view root) {
      return root.ends_with(".rs") && is_under(root, package->second);
    });
    return id ? std::optional(NamedCase{*id}) : std::nullopt;
  };
}

}  // namespace testsift
