#include "lib/suites/discover.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "lib/base/failure.h"
#include "lib/base/lists.h"
#include "lib/base/text.h"
#include "lib/runners/drivers.h"
#include "lib/runners/runner.h"

namespace testsift {
namespace {

std::string name_for(const Suite& suite, const std::vector<Suite>& suites) {
  if (suite.root->empty()) return suite.runner;
  const bool is_ambiguous = std::ranges::any_of(suites, [&](const Suite& other) {
    const bool takes_the_name = other.root->empty() && other.runner == *suite.root;
    return &other != &suite && (other.root == suite.root || takes_the_name);
  });
  return is_ambiguous ? fmt::format("{}:{}", *suite.root, suite.runner) : *suite.root;
}

std::string json_text(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string config_line_for(const Suite& suite) {
  std::vector<std::string> members;
  const auto add = [&](std::string_view key, const nlohmann::json& value) {
    members.push_back(fmt::format("\"{}\": {}", key, json_text(value)));
  };
  add("name", suite.name);
  add("runner", suite.runner);
  add("root", suite.root->empty() ? "." : *suite.root);
  if (!suite.command.empty()) add("command", suite.command);
  if (!suite.tests.empty()) add("tests", suite.tests.list());
  if (!suite.exclude.empty()) add("exclude", suite.exclude.list());
  return fmt::format("    {{{}}}", fmt::join(members, ", "));
}

}  // namespace

Checkout read_checkout(const Repository& repository, Untracked untracked) {
  Arguments words = {"ls-files", "-z", "--cached"};
  if (untracked == Untracked::included) words = words + Arguments{"--others", "--exclude-standard"};
  const std::string listing = Repository::output_of(repository.start(words));
  Checkout checkout{.root = fs::canonical(repository.root())};
  for (const std::string_view file : split(listing, '\0')) {
    std::error_code unreadable;
    if (fs::is_regular_file(checkout.root / file, unreadable)) checkout.files.emplace_back(file);
  }
  // A file with a merge conflict is listed once for each side.
  sort_distinct(checkout.files);
  return checkout;
}

std::vector<Suite> find_suites(const Checkout& checkout) {
  std::vector<Suite> suites;
  for (const Driver* driver : all_drivers()) {
    for (Suite& suite : driver->detect(checkout)) {
      suite.runner = driver->runner;
      suite.family = find_runner(driver->runner)->convention.family;
      suites.push_back(std::move(suite));
    }
  }
  std::ranges::stable_sort(suites, {}, &Suite::root);
  for (Suite& suite : suites) suite.name = name_for(suite, suites);
  return suites;
}

std::vector<Suite> detect_suites(const Checkout& checkout) {
  std::vector<Suite> suites = find_suites(checkout);
  if (!suites.empty()) return suites;
  throw Failure("found no test suite in this repository",
                "list the suites in .testsift.json: the generic runner takes any command");
}

Rules with_suites(Rules rules, const Checkout& checkout) {
  if (rules.suites.empty()) rules.suites = detect_suites(checkout);
  return rules;
}

SuiteList choose_suites(const Rules& rules, std::string_view name) {
  if (!name.empty()) return {require_suite(rules, name)};
  SuiteList all(rules.suites.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

std::string config_text_for(const std::vector<Suite>& suites) {
  std::vector<std::string> lines;
  std::ranges::transform(suites, std::back_inserter(lines), config_line_for);
  return fmt::format("{{\n  \"suites\": [\n{}\n  ]\n}}\n", fmt::join(lines, ",\n"));
}

}  // namespace testsift
