#include "lib/runners/cargo/workspace.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/runners/cargo/filterset.h"

namespace testsift::cargo {
namespace {

using Json = nlohmann::json;

std::optional<std::string> package_of(const Checkout& checkout, const Json& record) {
  const auto manifest = checkout.file_at(record.value("manifest_path", ""));
  return manifest ? std::optional<std::string>(folder_of(*manifest)) : std::nullopt;
}

void read_members(const Job& job, Workspace& workspace) {
  const Json metadata = Json::parse(job.output_of(
      {{"cargo", "metadata", "--format-version=1", "--no-deps"}}, "read the Cargo workspace"));
  workspace.root = metadata.at("workspace_root").get<std::string>();
  for (const Json& package : metadata.at("packages")) {
    const auto folder = package_of(job.checkout, package);
    if (!folder) continue;
    Member& member = workspace.members[*folder];
    member.name = package.at("name");
    for (const Json& dependency : package.at("dependencies")) {
      const Json& kind = dependency.at("kind");
      if (const auto path = job.checkout.path_at(dependency.value("path", ""))) {
        member.dependencies.push_back({*path, kind.is_null() ? "" : kind.get<std::string>()});
      }
    }
  }
}

std::string binary_id(std::string_view package, std::string_view kind, std::string_view name) {
  if (kind == "lib" || kind == "proc-macro") return std::string(package);
  if (kind == "test") return fmt::format("{}::{}", package, name);
  return fmt::format("{}::{}/{}", package, kind, name);
}

std::optional<Artifact> artifact_of(const Job& job, const Workspace& workspace,
                                    const Json& message) {
  const auto package = package_of(job.checkout, message);
  const Json& target = message.at("target");
  const auto root = job.checkout.path_at(target.value("src_path", ""));
  if (!package || !root) return std::nullopt;
  Artifact artifact{.package = *package,
                    .root = *root,
                    .kind = target.at("kind").at(0),
                    .is_executable = !message.at("executable").is_null(),
                    .features = message.at("features"),
                    .file = message.at("filenames").at(0).get<std::string>()};
  if (artifact.kind.ends_with("lib")) artifact.kind = "lib";
  const auto member = workspace.members.find(*package);
  const auto holds_root = [&](const std::string& folder) { return is_under(*root, folder); };
  if (member != workspace.members.end() && holds_root(job.root()) &&
      std::ranges::none_of(job.inner_roots, holds_root) && !job.excludes(*root)) {
    const bool holds_tests = message.at("profile").at("test");
    if (holds_tests) {
      artifact.binary_id = binary_id(member->second.name, artifact.kind, target.value("name", ""));
    }
    artifact.has_doctests =
        target.value("doctest", false) && (holds_tests || target.at("test") == false);
  }
  return artifact;
}

}  // namespace

Command nextest_command(const Job& job) {
  require_program("cargo", "apt install rustup && rustup default stable");
  if (job.query({{"cargo", "nextest", "--version"}}).status != 0) {
    require_program("cargo-nextest", "cargo install --locked cargo-nextest");
  }
  return {job.runner({"cargo", "nextest", "run", "--workspace"}, "")};
}

Workspace build_workspace(const Job& job, const Command& nextest) {
  Workspace workspace{.nextest = nextest};
  read_members(job, workspace);
  Command build = nextest;
  build.arguments =
      build.arguments + Arguments{"--no-run", "--cargo-message-format=json-render-diagnostics"};
  const Finished built = job.query(build);
  job.show(built.errors);
  workspace.build_status = built.status;

  std::map<std::string, size_t> scripts;  // Positions in `artifacts`, by package id.
  for (const std::string_view line : split_lines(built.output)) {
    const Json message = Json::parse(line, nullptr, false);
    const std::string reason = message.is_object() ? message.value("reason", "") : "";
    if (reason == "compiler-artifact") {
      std::optional<Artifact> artifact = artifact_of(job, workspace, message);
      if (!artifact) continue;
      if (artifact->kind == "custom-build")
        scripts[message.at("package_id")] = workspace.artifacts.size();
      workspace.artifacts.push_back(std::move(*artifact));
    } else if (reason == "build-script-executed" && scripts.contains(message.at("package_id"))) {
      workspace.artifacts[scripts[message.at("package_id")]].script_output =
          fs::path(message.value("out_dir", "")).replace_filename("output");
    }
  }
  return workspace;
}

std::map<std::string, const Artifact*> doctests_in(const Job& job, const Workspace& workspace,
                                                   const Part& part) {
  std::map<std::string, const Artifact*> libraries;
  for (const Artifact& artifact : workspace.artifacts) {
    const std::string id = fmt::format("{}::{}", artifact.root, doctests);
    if (artifact.has_doctests && part.holds(id) && !job.excludes(id)) libraries[id] = &artifact;
  }
  return libraries;
}

Command doctest_command(const Workspace& workspace, const Artifact& library) {
  return {.arguments = {"cargo", "test", "--doc", "--package",
                        workspace.members.at(library.package).name, "--no-default-features",
                        fmt::format("--features={}", fmt::join(library.features, ","))},
          .environment = workspace.nextest.environment};
}

}  // namespace testsift::cargo
