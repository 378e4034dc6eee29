#include "lib/runners/cargo/inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "lib/base/failure.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/record/build_tree.h"

namespace testsift::cargo {
namespace {

// rustc writes NAME-HASH.d beside NAME-HASH or libNAME-HASH.rlib. Cargo reports programs and build
// scripts by a hard link that has no hash.
fs::path dependency_file(const Artifact& artifact) {
  const fs::path folder = artifact.file.parent_path();
  const bool is_program = artifact.is_executable || artifact.kind == "custom-build";
  const auto beside = [&](fs::path file) {
    return file.replace_filename(file.stem().string().substr(is_program ? 0 : 3) + ".d");
  };
  if (folder.filename() == "deps") return beside(artifact.file);
  for (const fs::path& place : {folder / "deps", folder}) {
    std::error_code absent;
    for (const fs::path& file : fs::directory_iterator(place, absent)) {
      if (file != artifact.file && fs::equivalent(file, artifact.file, absent)) return beside(file);
    }
  }
  throw Failure(fmt::format("cannot tell which files went into {}", artifact.file.native()),
                "remove .testsift/build and record again");
}

class InputFinder {
 public:
  InputFinder(const Workspace& workspace, const Checkout& checkout)
      : workspace_(workspace), checkout_(checkout) {}

  void add_sources(const Artifact& artifact, bool at_compile_time) {
    for (const std::string& file :
         prerequisites_in(checkout_, dependency_file(artifact), workspace_.root)) {
      (file.ends_with(".rs") && !at_compile_time ? inputs.loaded : inputs.opened).insert(file);
    }
  }

  void add_package(const std::string& package, bool at_compile_time, bool for_tests) {
    if (!visited_.emplace(package, at_compile_time).second) return;
    for (const Artifact& artifact : workspace_.artifacts) {
      if (artifact.package != package || artifact.is_executable) continue;
      at_compile_time |= artifact.kind == "proc-macro";
      add_sources(artifact, at_compile_time || artifact.kind == "custom-build");
      if (!artifact.script_output.empty()) add_script_inputs(artifact);
    }
    const auto member = workspace_.members.find(package);
    if (member == workspace_.members.end()) return;
    for (const auto& [dependency, kind] : member->second.dependencies) {
      if (kind != "dev" || for_tests)
        add_package(dependency, at_compile_time || kind == "build", false);
    }
  }

  Footprint inputs;

 private:
  // A script that names no input depends, for Cargo, on its whole package.
  void add_script_inputs(const Artifact& script) {
    constexpr std::string_view mark = ":rerun-if-changed=";
    const std::string output = read_file(script.script_output);
    std::vector<std::string> places;
    for (const std::string_view line : split_lines(output)) {
      const size_t start = line.find(mark);
      if (start == std::string_view::npos) continue;
      const fs::path named = checkout_.root / script.package / line.substr(start + mark.size());
      if (const auto place = checkout_.path_at(named)) places.push_back(*place);
    }
    for (const std::string& file : checkout_.files) {
      const auto holds_file = [&](const std::string& place) { return is_under(file, place); };
      if (contains(output, mark) ? std::ranges::any_of(places, holds_file)
                                 : holds_file(script.package) && !file.ends_with(".rs")) {
        inputs.opened.insert(file);
      }
    }
  }

  const Workspace& workspace_;
  const Checkout& checkout_;
  std::set<std::pair<std::string, bool>> visited_;
};

}  // namespace

Footprint inputs_of(const Artifact& artifact, const Workspace& workspace,
                    const Checkout& checkout) {
  InputFinder finder(workspace, checkout);
  finder.add_sources(artifact, false);
  finder.add_package(artifact.package, false, true);
  // Patched crates and others outside the workspace: anything may depend on them.
  for (const Artifact& other : workspace.artifacts) {
    if (!workspace.members.contains(other.package)) finder.add_package(other.package, false, false);
  }
  return std::move(finder.inputs);
}

}  // namespace testsift::cargo
