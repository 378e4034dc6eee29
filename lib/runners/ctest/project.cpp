#include "lib/runners/ctest/project.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "lib/base/parallel.h"
#include "lib/base/text.h"
#include "lib/record/build_tree.h"

namespace testsift::ctest {
namespace {

using Json = nlohmann::json;

constexpr std::string_view install = "apt install cmake make";

Json read_json(const fs::path& path) {
  return Json::parse(read_file(path));
}

void read_targets(const Json& model, const fs::path& replies, Project& project) {
  for (const Json& entry : model.at("configurations").at(0).at("targets")) {
    const Json details = read_json(replies / entry.at("jsonFile"));
    Target& target = project.targets[entry.at("id")];
    target.name = details.at("name");
    target.is_library = details.value("type", "").ends_with("_LIBRARY");
    target.folder =
        (project.build / details.at("paths").at("build") / "CMakeFiles" / (target.name + ".dir"))
            .lexically_normal();
    if (details.contains("nameOnDisk")) {
      target.artifact =
          fs::weakly_canonical(project.build / details.at("artifacts").at(0).at("path"));
    }
    for (const Json& dependency : details.value("dependencies", Json::array())) {
      target.dependencies.push_back(dependency.at("id"));
    }
  }
}

void read_replies(const fs::path& replies, const Checkout& checkout, Project& project) {
  for (const fs::path& file : fs::directory_iterator(replies)) {
    const std::string name = file.filename();
    if (name.starts_with("codemodel-")) {
      read_targets(read_json(file), replies, project);
    } else if (name.starts_with("cmakeFiles-")) {
      const Json reply = read_json(file);
      const fs::path source = reply.at("paths").value("source", "");
      for (const Json& input : reply.at("inputs")) {
        if (auto path = checkout.file_at(source / input.at("path")))
          project.configure_inputs.insert(*path);
      }
    } else if (name.starts_with("toolchains-")) {
      for (const Json& toolchain : read_json(file).value("toolchains", Json::array())) {
        const Json& compiler = toolchain.at("compiler");
        const std::string version = compiler.value("version", "");
        if (compiler.value("id", "") == "GNU" && !version.empty())
          project.gcc_version = split(version, '.')[0];
      }
    }
  }
}

void add_target(const Target& target, bool is_tool, const Project& project,
                const Checkout& checkout, std::set<std::pair<const Target*, bool>>& visited,
                Footprint& inputs) {
  if (!visited.emplace(&target, is_tool).second) return;
  std::set<std::string> compiled;
  std::error_code absent;
  for (const fs::path& file : fs::recursive_directory_iterator(target.folder, absent)) {
    if (file.extension() != ".d") continue;
    const fs::path start = target.folder.parent_path().parent_path();
    for (std::string& source : prerequisites_in(checkout, file, start))
      compiled.insert(std::move(source));
  }
  if (const fs::path rules = target.folder / "build.make"; fs::exists(rules)) {
    for (const std::string& input : prerequisites_in(checkout, rules, project.build)) {
      if (!compiled.contains(input)) inputs.opened.insert(input);
    }
  }
  (is_tool ? inputs.opened : inputs.loaded).merge(compiled);
  for (const std::string& key : target.dependencies) {
    const auto found = project.targets.find(key);
    if (found == project.targets.end()) continue;
    add_target(found->second, is_tool || !found->second.is_library, project, checkout, visited,
               inputs);
  }
}

// The first word that is a target's program: a launcher such as valgrind may come before it.
Test test_of(const Json& entry, size_t number, const Project& project) {
  Test test{.number = number};
  const Arguments words = entry.value("command", Arguments{});
  for (auto word = words.begin(); word != words.end() && test.target == nullptr; ++word) {
    std::error_code no_path;
    const fs::path program = fs::canonical(*word, no_path);
    for (const auto& [key, target] : project.targets) {
      if (!no_path && !target.is_library && target.artifact == program) test.target = &target;
    }
    test.has_arguments = word + 1 != words.end();
  }
  test.id = fmt::format("{}::{}", test.target != nullptr ? test.target->name : "ctest",
                        entry.value("name", ""));
  return test;
}

}  // namespace

Project build_project(const Job& job, const fs::path& build, const Arguments& options) {
  for (const char* program : {"ctest", "make"}) require_program(program, install);
  const fs::path api = build / ".cmake/api/v1";
  fs::remove_all(api);
  fs::create_directories(api / "query");
  for (const char* query : {"codemodel-v2", "cmakeFiles-v1", "toolchains-v1"}) {
    write_file(api / "query" / query, "");
  }
  // Unlike Ninja, make keeps the compiler's dependency files.
  const Arguments places = {"-S", job.folder(), "-B", build, "-G", "Unix Makefiles"};
  Project project{.build = build};
  for (const Arguments& step :
       {job.runner({"cmake"}, install) + places + options,
        Arguments{"cmake", "--build", build, "--parallel", std::to_string(worker_count())}}) {
    project.build_status = job.launch({step});
    if (project.build_status != 0) return project;
  }
  read_replies(api / "reply", job.checkout, project);
  return project;
}

Footprint inputs_of(const Target& target, const Project& project, const Checkout& checkout) {
  Footprint inputs;
  std::set<std::pair<const Target*, bool>> visited;
  add_target(target, false, project, checkout, visited, inputs);
  return inputs;
}

std::vector<Test> list_tests(const Job& job, const Project& project, const Part& part) {
  const Json listing = Json::parse(
      job.output_of({{"ctest", "--show-only=json-v1"}, project.build}, "list the CTest tests"));
  std::vector<Test> tests;
  size_t number = 0;
  for (const Json& entry : listing.at("tests")) {
    Test test = test_of(entry, ++number, project);
    const bool in_group = part.only && part.only->contains(test.group());
    if ((in_group || part.holds(test.id)) && !job.excludes(test.id))
      tests.push_back(std::move(test));
  }
  return tests;
}

Command ctest_command(const Project& project, const Arguments& numbers, const fs::path& report) {
  // Numbers, since a long pattern of names matches nothing.
  return {{"ctest", "-I", fmt::format("0,0,0,{}", fmt::join(numbers, ",")), "--output-on-failure",
           "--output-junit", report},
          project.build};
}

}  // namespace testsift::ctest
