// Adds what `go list` knows to the graph that was linked from the source.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "lib/base/failure.h"
#include "lib/base/paths.h"
#include "lib/base/process.h"
#include "lib/base/text.h"
#include "lib/source/go/packages.h"
#include "lib/source/graph.h"

namespace testsift {
namespace {

// Lists of these fields hold files that an importer compiles, and files that only tests do.
constexpr std::string_view package_fields =
    "GoFiles,CgoFiles,CFiles,CXXFiles,MFiles,HFiles,FFiles,SFiles,SwigFiles,SwigCXXFiles,"
    "SysoFiles,EmbedFiles";
constexpr std::string_view test_fields = "TestGoFiles,XTestGoFiles,TestEmbedFiles,XTestEmbedFiles";
constexpr std::string_view test_import_fields = "TestImports,XTestImports";

struct Listed {
  std::string import_path;
  std::vector<std::string> files;
  std::vector<std::string> test_files;
  std::vector<std::string> imports;
  std::vector<std::string> test_imports;
};

using ListedByFolder = std::map<std::string, Listed>;

// The go command passes over these folders when it expands `./...`.
bool is_hidden_from_go(std::string_view relative) {
  return std::ranges::any_of(split(relative, '/'), [](std::string_view part) {
    return part == "testdata" || part == "vendor" || part.starts_with('_') || part.starts_with('.');
  });
}

// `./...` stops at a nested module, so each is asked by itself. A go.work above applies unasked.
std::vector<std::string_view> folders_to_list(const TreeIndex& index, std::string_view folder) {
  std::vector<std::string_view> folders;
  if (index.nearest(folder, "go.mod")) folders.push_back(folder);
  for (const NodeId manifest : index.named("go.mod")) {
    const std::string_view module = folder_of(index.path(manifest));
    if (module != folder && is_under(module, folder) &&
        !is_hidden_from_go(path_from(folder, module))) {
      folders.push_back(module);
    }
  }
  return folders;
}

std::string run_go_list(const fs::path& folder) {
  Command command{.arguments = {"go", "list", "-e",
                                fmt::format("-json=Dir,ImportPath,Imports,{},{},{}", package_fields,
                                            test_fields, test_import_fields),
                                "./..."},
                  .folder = folder,
                  .environment = {{"PWD", folder.string()}}};
  Finished finished = run_process(command);
  // A module that the go.work above it leaves out lists nothing, and is built apart from it.
  if (finished.status == 0 && !contains(finished.output, "\"Dir\"")) {
    command.environment["GOWORK"] = "off";
    finished = run_process(command);
  }
  if (finished.status != 0) {
    throw Failure(fmt::format("`go list` failed in {}: {}", folder.string(), trim(finished.errors)),
                  "make `go list -e ./...` work there, then build again");
  }
  return std::move(finished.output);
}

std::vector<std::string> strings_in(const nlohmann::json& package, std::string_view fields) {
  std::vector<std::string> strings;
  for (const std::string_view field : split(fields, ',')) {
    const auto list = package.find(field);
    if (list != package.end()) strings.insert(strings.end(), list->begin(), list->end());
  }
  return strings;
}

void read_listing(const std::string& output, const fs::path& repository, ListedByFolder& listing) {
  try {
    std::istringstream stream(output);
    for (nlohmann::json package; !(stream >> std::ws).eof();) {
      stream >> package;
      if (!package.contains("Dir")) continue;
      const fs::path absolute = package.at("Dir").get<std::string>();
      listing[join_path("", absolute.lexically_relative(repository).string())] = {
          package.at("ImportPath"), strings_in(package, package_fields),
          strings_in(package, test_fields), strings_in(package, "Imports"),
          strings_in(package, test_import_fields)};
    }
  } catch (const nlohmann::json::exception& error) {
    throw Failure(fmt::format("the output of `go list` cannot be read: {}", error.what()),
                  "use Go 1.19 or later, with no -f or -json in GOFLAGS");
  }
}

GoPackage link_package(Linker& linker, const std::string& folder, const Listed& listed,
                       const ByText<NodeId>& hubs) {
  const auto link_members = [&](NodeId hub, const auto& names, const auto& imports) {
    NodeList files;
    for (const std::string& name : names) append(files, linker.index().find(folder, name));
    linker.link_all(hub, files);
    for (const std::string& import : imports) {
      if (const auto found = hubs.find(import); found != hubs.end())
        linker.link(hub, found->second);
    }
    return files;
  };
  const NodeId hub = go_package_hub(linker, folder);
  const NodeId tests = go_tests_hub(linker, folder);
  GoPackage package{folder, link_members(hub, listed.files, listed.imports),
                    linker.hub("test binary of " + dotted_folder(folder))};
  append(package.files, link_members(tests, listed.test_files, listed.test_imports));
  sort_distinct(package.files);
  linker.link(tests, hub);
  linker.link(package.test_binary, tests);
  return package;
}

}  // namespace

std::vector<GoPackage> link_go_packages(const fs::path& repository, std::string_view folder,
                                        const SourceTree& tree, ImportGraph& graph) {
  Linker linker(tree, graph);
  const fs::path root = fs::weakly_canonical(repository);
  ListedByFolder listing;
  for (const std::string_view module : folders_to_list(linker.index(), folder)) {
    read_listing(run_go_list(module.empty() ? root : root / module), root, listing);
  }
  ByText<NodeId> hubs;
  for (const auto& [home, listed] : listing)
    hubs[listed.import_path] = go_package_hub(linker, home);
  std::vector<GoPackage> packages;
  packages.reserve(listing.size());
  for (const auto& [home, listed] : listing)
    packages.push_back(link_package(linker, home, listed, hubs));
  linker.finish();
  return packages;
}

}  // namespace testsift
