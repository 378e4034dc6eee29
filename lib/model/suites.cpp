#include "lib/model/suites.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "lib/base/failure.h"
#include "lib/base/paths.h"

namespace testsift {
namespace {

SuiteList deepest_suites(const Rules& rules, const auto& qualifies) {
  SuiteList deepest;
  size_t depth = 0;
  for (uint32_t index = 0; index < rules.suites.size(); ++index) {
    const Suite& suite = rules.suites[index];
    const size_t own_depth = suite.root.value_or("").size();
    if (own_depth < depth || !qualifies(suite)) continue;
    if (own_depth > depth) deepest.clear();
    depth = own_depth;
    deepest.push_back(index);
  }
  return deepest;
}

bool could_run(const Suite& suite, std::string_view path, Family family) {
  return suite.family == family && family != Family::none &&
         is_under(path, suite.root.value_or(""));
}

TestMatch match_convention(const TestConvention& convention, std::string_view path) {
  const TestMatch match = convention.names.matches(path)     ? TestMatch::by_name
                          : convention.folders.matches(path) ? TestMatch::by_folder
                                                             : TestMatch::no;
  return match == TestMatch::no || convention.never.matches(path) ? TestMatch::no : match;
}

// A pattern such as `tests/*` also fits helpers and fixtures, so it proves less than `*.t` does.
TestMatch match_declared(const Suite& suite, std::string_view path, Family family) {
  const std::string* pattern = suite.tests.find(path);
  if (pattern == nullptr) return TestMatch::no;
  if (!pattern->ends_with('*')) return TestMatch::by_name;
  return suite.family == Family::none || suite.family == family ? TestMatch::by_folder
                                                                : TestMatch::no;
}

TestMatch match_in_suite(const Rules& rules, const Suite& suite, std::string_view path,
                         Family family) {
  if (suite.exclude.matches(path)) return TestMatch::no;
  if (!suite.tests.empty()) return match_declared(suite, path, family);
  if (!could_run(suite, path, family)) return TestMatch::no;
  const auto convention =
      std::ranges::find(rules.conventions, suite.runner, &TestConvention::runner);
  return match_convention(*convention, path);
}

}  // namespace

TestMatch match_test_file(const Rules& rules, std::string_view path, Family family) {
  TestMatch match = TestMatch::no;
  bool is_governed = false;
  for (const Suite& suite : rules.suites) {
    match = std::max(match, match_in_suite(rules, suite, path, family));
    is_governed |= could_run(suite, path, family);
  }
  if (is_governed || match != TestMatch::no || family == Family::none) return match;
  const auto usual = std::ranges::find(rules.conventions, family, &TestConvention::family);
  return usual == rules.conventions.end() ? TestMatch::no : match_convention(*usual, path);
}

std::string container_for(std::string_view test_file, Family family) {
  return family == Family::go ? package_container(folder_of(test_file)) : std::string(test_file);
}

std::string package_container(std::string_view folder) {
  return folder.empty() ? "." : "./" + std::string(folder);
}

SuiteList owners_of(const Rules& rules, std::string_view path) {
  return deepest_suites(
      rules, [&](const Suite& suite) { return suite.root && is_under(path, *suite.root); });
}

SuiteList suites_running(const Rules& rules, std::string_view container, Family family) {
  if (rules.suites.empty()) return {};
  const std::string path = join_path("", container);
  SuiteList suites = deepest_suites(rules, [&](const Suite& suite) {
    return suite.tests.empty() && could_run(suite, path, family) && !suite.exclude.matches(path);
  });
  for (uint32_t index = 0; index < rules.suites.size(); ++index) {
    const Suite& suite = rules.suites[index];
    if (suite.tests.empty() || suite.exclude.matches(path)) continue;
    // Go's units are packages, which patterns for files do not fit.
    if (suite.tests.matches(path) || (family == Family::go && could_run(suite, path, family))) {
      suites.push_back(index);
    }
  }
  std::ranges::sort(suites);
  const bool is_path_of_unknown_kind = family == Family::none && !folder_of(path).empty();
  return suites.empty() && is_path_of_unknown_kind ? owners_of(rules, path) : suites;
}

SuiteList suites_named(const Rules& rules, std::string_view name) {
  const auto found = std::ranges::find(rules.suites, name, &Suite::name);
  if (found == rules.suites.end()) return {};
  return {static_cast<uint32_t>(found - rules.suites.begin())};
}

uint32_t require_suite(const Rules& rules, std::string_view name) {
  if (const SuiteList found = suites_named(rules, name); !found.empty()) return found[0];
  std::vector<std::string_view> names;
  names.reserve(rules.suites.size());
  for (const Suite& suite : rules.suites) names.push_back(suite.name);
  throw Failure(fmt::format("there is no suite \"{}\"", name),
                names.empty() ? "list the suites in .testsift.json, or leave --suite out"
                              : fmt::format("choose one of {}", fmt::join(names, ", ")));
}

}  // namespace testsift
