#include "lib/runners/go/packages.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "lib/base/failure.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"

namespace testsift::go {
namespace {

void find_declared_tests(const Job& job, Package& package) {
  for (const std::string& file : files_in(job.checkout, package.folder, "_test.go")) {
    const bool in_suite = std::ranges::binary_search(job.test_files, file);
    const std::string text = job.checkout.text_of(file);
    for (std::string_view line : split_lines(text)) {
      if (take_until(line, ' ') != "func") continue;
      const std::string_view name = trim(take_until(line, '('));
      if (!is_go_test_name(name) || contains(take_until(line, ')'), "testing.M")) continue;
      package.declared.emplace(name);
      if (!in_suite || job.excludes(package.id(name))) package.excluded.emplace(name);
    }
  }
}

}  // namespace

std::string Package::id() const {
  return folder.empty() ? "." : "./" + folder;
}

std::string Package::id(std::string_view test) const {
  return fmt::format("{}::{}", id(), test);
}

Names Package::tests_among(const Part::Ids& ids) const {
  Names tests;
  const std::string prefix = id("");
  for (auto named = ids.lower_bound(prefix); named != ids.end() && named->starts_with(prefix);
       ++named) {
    const std::string name = named->substr(prefix.size());
    if (is_go_test_name(name) && !excluded.contains(name)) tests.insert(name);
  }
  return tests;
}

Names Package::tests_named_in(const Part& part) const {
  return part.only ? tests_among(*part.only) : Names();
}

bool Package::is_in(const Part& part) const {
  if (part.except.contains(id())) return false;
  return !part.only || part.only->contains(id()) || !tests_named_in(part).empty();
}

std::string Module::argument_for(const Package& package) const {
  return "./" + path_from(folder, package.folder);
}

Arguments Module::arguments() const {
  Arguments names;
  for (const Package& package : packages) names.push_back(argument_for(package));
  return names;
}

GoModules modules_in(const Checkout& checkout) {
  GoModules modules;
  for (const std::string& file : checkout.files) {
    if (name_of(file) == "go.mod") modules.add(folder_of(file), checkout.text_of(file));
  }
  return modules;
}

std::optional<std::string> module_of(const GoModules& modules, std::string_view file) {
  for (std::string_view path = file; !path.empty();) {
    const std::string_view name = name_of(path);
    if (name.starts_with('.') || name.starts_with('_') || name == "testdata" || name == "vendor") {
      break;
    }
    path = folder_of(path);
    if (modules.list().contains(std::string(path))) return std::string(path);
  }
  return std::nullopt;
}

std::vector<std::string> files_in(const Checkout& checkout, std::string_view folder,
                                  std::string_view ending) {
  const std::string prefix = folder.empty() ? "" : fmt::format("{}/", folder);
  std::vector<std::string> files;
  for (auto file = std::ranges::lower_bound(checkout.files, prefix);
       file != checkout.files.end() && file->starts_with(prefix); ++file) {
    if (folder_of(*file) == folder && file->ends_with(ending)) files.push_back(*file);
  }
  return files;
}

std::vector<Module> modules_of(const Job& job) {
  const GoModules known = modules_in(job.checkout);
  std::map<std::string, std::set<std::string>> folders_by_module;
  for (const std::string& file : job.test_files) {
    const std::optional<std::string> module = module_of(known, file);
    if (module && file.ends_with("_test.go")) folders_by_module[*module].emplace(folder_of(file));
  }
  if (folders_by_module.empty()) {
    throw Failure(fmt::format("the suite {} has no test file in a Go module", job.suite.name),
                  "check its \"root\", or run `go mod init`");
  }
  std::vector<Module> modules;
  for (const auto& [root, folders] : folders_by_module) {
    Module module{.folder = is_under(root, job.root()) ? root : job.root()};
    for (const std::string& folder : folders) {
      Package package{folder, join_path(known.list().at(root), path_from(root, folder))};
      if (job.excludes(package.id())) continue;
      find_declared_tests(job, package);
      module.packages.push_back(std::move(package));
    }
    modules.push_back(std::move(module));
  }
  return modules;
}

std::vector<Package> packages_without_tests(const Job& job, const Module& module) {
  const GoModules known = modules_in(job.checkout);
  const std::optional<std::string> root = module_of(known, join_path(module.folder, "any.go"));
  std::map<std::string_view, bool> has_tests;
  for (const std::string& file : job.checkout.files) {
    if (!root || !file.ends_with(".go") || !is_under(file, module.folder) ||
        module_of(known, file) != root)
      continue;
    has_tests[folder_of(file)] |= file.ends_with("_test.go");
  }
  std::vector<Package> packages;
  for (const auto& [folder, is_tested] : has_tests) {
    Package package{std::string(folder),
                    join_path(known.list().at(*root), path_from(*root, folder))};
    if (!is_tested && !job.excludes(package.id())) packages.push_back(std::move(package));
  }
  return packages;
}

Command go_test(const Job& job, const Module& module, const Arguments& arguments) {
  const fs::path folder =
      module.folder.empty() ? job.checkout.root : job.checkout.root / module.folder;
  return {.arguments = job.runner({"go", "test"}, "apt install golang-go") + arguments,
          .folder = folder,
          // The go command spells every path from PWD, which may lead here through a link.
          .environment = {{"PWD", folder}}};
}

std::vector<Package> remove_constrained(const Job& job, Module& module, const Arguments& flags) {
  std::string messages;
  for (const Arguments& batch : in_batches(module.arguments())) {
    const Finished plan = job.query(go_test(job, module, Arguments{"-n"} + batch + flags));
    messages += plan.output + plan.errors;
  }
  std::vector<Package> removed;
  std::erase_if(module.packages, [&](const Package& package) {
    const bool is_constrained = contains(
        messages,
        fmt::format("package {}: build constraints exclude all Go files", package.import_path));
    if (is_constrained) removed.push_back(package);
    return is_constrained;
  });
  return removed;
}

std::string pattern_for(const Names& tests) {
  return fmt::format("^({})$", fmt::join(tests, "|"));
}

}  // namespace testsift::go
