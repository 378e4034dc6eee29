#include "lib/merge/sharers.h"

#include <algorithm>

namespace testsift {
namespace {

// A store that few tests make may be made once, under a guard that we cannot see, for all others.
// One that more tests make is renewed all the time, so a test gets at it by calling the function.
constexpr size_t most_tests_of_a_rare_store = 8;

std::optional<SharingRun> run_of(const Function& function, Sharer sharer, Family family,
                                 const MergedFile& file) {
  std::vector<TestId> callers = file.tests_that_ran(LineSet(function.body));
  // Only Python's coverage is sure to mark the very line of a statement.
  if (function.is_wrapped || family != Family::python)
    return SharingRun{sharer, std::move(callers)};

  LineSet storing;
  for (const uint32_t line : function.storing_lines) storing.add(line);
  std::vector<TestId> storers = storing.empty() ? callers : file.tests_that_ran(storing);
  // A function that guards its own store is run by every test that reuses it.
  const bool guards_itself = function.sharing == Sharing::cached;
  if (!guards_itself && storers.size() <= most_tests_of_a_rare_store) {
    return SharingRun{sharer, std::move(storers)};
  }
  // Every call overwrites without looking, as one that pushes a context does.
  if (storers.size() == callers.size() && !function.consults_state) return std::nullopt;
  sharer.reuse = Sharer::Reuse::by_callers;
  return SharingRun{sharer, std::move(storers)};
}

}  // namespace

std::vector<SharingRun> find_sharing_runs(NodeId id, Family family, const MergedFile& file,
                                          const Outline& outline) {
  std::vector<SharingRun> runs;
  for (uint32_t index = 0; index < outline.functions.size(); ++index) {
    const Function& function = outline.functions[index];
    if (function.sharing == Sharing::none || function.body.first == 0) continue;
    const Sharer sharer{
        .file = id, .calls_given_code = function.calls_given_code, .function = index};
    if (std::optional<SharingRun> run = run_of(function, sharer, family, file))
      runs.push_back(std::move(*run));
  }
  LineSet loading;
  for (const LineRange& call : outline.loading_calls) loading.add(call);
  // In a module that was loaded before the tests, what they ran of these lines is a kept lambda.
  const bool is_lazy = family == Family::python && file.shared_lines.empty();
  runs.push_back({{id, is_lazy ? Sharer::Reuse::by_importers : Sharer::Reuse::by_anyone},
                  file.tests_that_ran(loading)});
  return runs;
}

bool has_unmeasured_sharing(const MergedFile& file, const Outline& outline) {
  return std::ranges::any_of(outline.functions, [&](const Function& function) {
    return function.sharing != Sharing::none &&
           (function.body.first == 0 || file.all_lines.empty());
  });
}

}  // namespace testsift
