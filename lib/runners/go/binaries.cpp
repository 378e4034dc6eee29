#include "lib/runners/go/binaries.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "lib/base/failure.h"
#include "lib/base/lists.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"

namespace testsift::go {
namespace {

using Json = nlohmann::json;

constexpr std::string_view capture_script =
#include "lib/runners/go/capture.sh.inc"
    ;

constexpr std::array go_fields = {"GoFiles", "CgoFiles"};
constexpr std::array opaque_fields = {"EmbedFiles",   "CFiles",   "CXXFiles", "MFiles",
                                      "HFiles",       "FFiles",   "SFiles",   "SwigFiles",
                                      "SwigCXXFiles", "SysoFiles"};

Command read_captured(const fs::path& folder) {
  Command command;
  const std::string words = read_file(folder / "command");
  std::string_view rest = words;
  command.folder = take_until(rest, '\0');
  for (const std::string_view word : split(rest, '\0')) command.arguments.emplace_back(word);
  const std::string variables = read_file(folder / "environment");
  for (std::string_view variable : split(variables, '\0')) {
    const std::string_view name = take_until(variable, '=');
    command.environment.emplace(name, variable);
  }
  return command;
}

std::string cover_flag(const GoModules& known) {
  std::set<std::string> patterns;
  for (const auto& [folder, path] : known.list()) patterns.insert(path + "/...");
  return fmt::format("-coverpkg={}", fmt::join(patterns, ","));
}

// The flags that chose which files went into a binary. The suite's command may hide them.
Arguments constraint_flags(const Job& job, const Command& binary) {
  const std::string settings = job.output_of({{"go", "version", "-m", binary.arguments.at(0)}},
                                             "read a test binary's build settings");
  Arguments flags;
  for (std::string_view line : split_lines(settings)) {
    line = trim(line);
    if (take_until(line, '\t') == "build" && (line.starts_with("-tags=") || line == "-race=true")) {
      flags.emplace_back(line);
    }
  }
  return flags;
}

// `go list`'s records of the packages and all that their tests link, by import path.
std::map<std::string, Json> list_packages(const Job& job, const Module& module,
                                          const Command& binary) {
  Command list = go_test(job, module, {});
  list.arguments =
      Arguments{"go",
                "list",
                "-e",
                "-deps",
                "-test",
                fmt::format("-json=ImportPath,Dir,Deps,{},{}", fmt::join(go_fields, ","),
                            fmt::join(opaque_fields, ","))} +
      constraint_flags(job, binary) + module.arguments();
  list.environment.insert(binary.environment.begin(), binary.environment.end());
  std::istringstream output(job.output_of(list, "list the Go packages"));
  std::map<std::string, Json> packages;
  for (Json package; !(output >> std::ws).eof() && output >> package;) {
    packages.emplace(package.at("ImportPath"), package);
  }
  return packages;
}

void add_linked(const Json& package, const Checkout& checkout, const GoModules& known,
                Footprint& inputs) {
  const std::optional<std::string> place = checkout.path_at(package.value("Dir", ""));
  // Vendored code gets no evidence, so an edit there runs everything.
  if (!place || contains("/" + *place, "/vendor/")) return;
  const std::string& folder = *place;

  // A test's own variant of a package is listed as `path [path.test]`.
  const std::string listed_path = package.at("ImportPath");
  const std::vector<std::string> places = known.places_of(split(listed_path, ' ').at(0));
  const bool has_counters = holds(places, folder) || contains(listed_path, "_test [");
  for (const char* field : go_fields) {
    for (const std::string& name : package.value(field, Arguments{})) {
      if (!checkout.has(join_path(folder, name))) continue;
      (has_counters ? inputs.loaded : inputs.opened).insert(join_path(folder, name));
      if (has_counters) break;
    }
  }
  for (const char* field : opaque_fields) {
    for (const std::string& name : package.value(field, Arguments{})) {
      inputs.opened.insert(join_path(folder, name));
      inputs.listed.insert(join_path(folder, folder_of(name)));
    }
  }
}

Build capture_binaries(const Job& job, const GoModules& known, const Module& module,
                       const fs::path& folder) {
  const std::string capture = "sh " + shell_quoted(job.put("capture.sh", capture_script).native());
  Command command = go_test(
      job, module,
      Arguments{"-count=1", "-vet=off", cover_flag(known), "-exec", capture} + module.arguments());
  command.environment["TESTSIFT_BINARIES"] = folder;
  const Finished finished = job.query(command);

  Build build;
  for (const fs::path& kept : fs::directory_iterator(folder)) {
    const Command start = read_captured(kept);
    if (std::ranges::none_of(start.arguments, [](const std::string& word) {
          return word.starts_with("-test.gocoverdir=");
        })) {
      throw Failure("this Go cannot measure tests one by one", "install Go 1.21 or later");
    }
    if (const auto package = job.checkout.path_at(start.folder)) build.binaries[*package] = {start};
  }
  if (finished.status == 0) return build;
  job.show(finished.errors);
  for (const Package& package : module.packages) {
    if (contains(finished.output + finished.errors,
                 fmt::format("FAIL\t{} [", package.import_path))) {
      build.broken.insert(package.folder);
    }
  }
  if (build.broken.empty()) {
    throw Failure("cannot build the Go tests", "fix the error that `go test` printed");
  }
  return build;
}

}  // namespace

Build build_binaries(const Job& job, const GoModules& known, const Module& module,
                     const fs::path& folder) {
  Build build = capture_binaries(job, known, module, folder);
  if (build.binaries.empty()) return build;

  const Command& sample = build.binaries.begin()->second.command;
  const auto listed = list_packages(job, module, sample);
  // Spelt out, since the variable that we extend for child builds hides what `go env -w` set.
  const std::string go_flags = job.output_of(
      {{"go", "env", "GOFLAGS"}, sample.folder, sample.environment}, "read Go's settings");
  for (const Package& package : module.packages) {
    if (!build.binaries.contains(package.folder)) continue;
    auto& [command, inputs] = build.binaries[package.folder];
    command.environment["GOFLAGS"] = trim(go_flags);
    for (const std::string& file : files_in(job.checkout, package.folder, ".go")) {
      inputs.loaded.insert(file);
    }
    const auto main = listed.find(package.import_path + ".test");
    if (main == listed.end()) continue;
    for (const std::string& linked : main->second.value("Deps", Arguments{})) {
      if (const auto found = listed.find(linked); found != listed.end()) {
        add_linked(found->second, job.checkout, known, inputs);
      }
    }
  }
  return build;
}

std::vector<std::string> files_named(std::string_view spelling, const Checkout& checkout,
                                     const GoModules& known) {
  // `go run main.go` has no import path, and spells its files absolutely.
  if (const auto file = checkout.file_at(spelling); file && spelling.starts_with('/'))
    return {*file};
  std::vector<std::string> files = known.places_of(spelling);
  std::erase_if(files, [&](const std::string& file) { return !checkout.has(file); });
  return files;
}

}  // namespace testsift::go
