#include "lib/merge/standing.h"

#include <algorithm>
#include <map>

#include "lib/base/lists.h"
#include "lib/base/paths.h"

namespace testsift {
namespace {

using Why = Standing::Why;

// Test files and their helpers, as opposed to the code under test.
bool is_test_side(const StandingInput& input, NodeId node) {
  if (node >= input.snapshot.files.size()) return true;
  const std::string& path = input.snapshot.files[node].path;
  return input.table.test_matches[node] != TestMatch::no || name_of(path) == "conftest.py" ||
         input.rules.fixture_folders.matches(path);
}

bool is_runnable(const StandingInput& input, NodeId node) {
  return node < input.snapshot.files.size() &&
         (!input.table.own_tests[node].empty() ||
          (input.table.test_matches[node] == TestMatch::by_name &&
           !input.rules.ignore.matches(input.snapshot.files[node].path)));
}

// The test files among `pending`, and those that import them by way of test code.
void add_with_importers(const StandingInput& input, std::vector<NodeId> pending, Why why,
                        std::map<NodeId, Why>& files) {
  std::vector<bool> seen(input.source.graph().links.size());
  while (!pending.empty()) {
    const NodeId node = pending.back();
    pending.pop_back();
    if (seen[node] || !is_test_side(input, node)) continue;
    seen[node] = true;
    if (is_runnable(input, node)) files.emplace(node, why);
    append(pending, input.source.importers(node));
  }
}

}  // namespace

std::vector<Standing> find_standing(const StandingInput& input) {
  std::vector<Standing> standing;
  for (TestId id = 0; id < input.table.tests.size(); ++id) {
    const TestRecord& test = input.table.tests[id];
    if (test.result.outcome > Outcome::passed) {
      standing.push_back({.why = Why::did_not_pass, .id = id});
    } else if (test.unseen) {
      standing.push_back({.why = Why::unseen, .id = id});
    } else if (test.result.unmeasured_children ||
               std::ranges::binary_search(input.tests_with_children, id)) {
      standing.push_back({.why = Why::starts_processes, .id = id});
    }
  }

  std::map<NodeId, Why> files;
  add_with_importers(input, {input.process_starters.begin(), input.process_starters.end()},
                     Why::starts_processes, files);
  std::vector<NodeId> heirs;
  for (const NodeId file : input.dotted_test_files) {
    append(heirs, input.source.importers(file));
  }
  add_with_importers(input, heirs, Why::unseen, files);
  for (const auto& [file, why] : files)
    standing.push_back({.why = why, .is_file = true, .id = file});
  return standing;
}

}  // namespace testsift
