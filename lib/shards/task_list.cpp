#include "lib/shards/task_list.h"

#include <algorithm>
#include <set>

namespace testsift {
namespace {

// For a suite with nothing to go by.
constexpr uint64_t assumed_microseconds_a_test = 1'000'000;
constexpr uint64_t assumed_tests_a_file = 10;

// Longer than any job may run, and short enough that sums cannot overflow.
constexpr uint64_t most_microseconds = 1'000'000'000'000;

bool stands_for(const Lineage& some, const Lineage& other) {
  return some.back() == other[0] || some.back() == other[1];
}

}  // namespace

void TaskList::Tally::add(std::optional<uint64_t> duration) {
  microseconds += std::min(duration.value_or(0), most_microseconds);
  ++(duration ? measured : unmeasured);
}

void TaskList::add_test(const Lineage& lineage, std::optional<uint64_t> microseconds) {
  tallies_[lineage].add(microseconds);
  total_.add(microseconds);
}

uint64_t TaskList::typical_test() const {
  return total_.measured == 0 ? assumed_microseconds_a_test : total_.microseconds / total_.measured;
}

uint64_t TaskList::typical_file() const {
  std::set<std::string_view> files;
  for (const auto& [lineage, tally] : tallies_) {
    if (tally.measured + tally.unmeasured > 0) files.insert(lineage.front());
  }
  if (files.empty()) return typical_test() * assumed_tests_a_file;
  return typical_test() * (total_.measured + total_.unmeasured) / files.size();
}

std::vector<Task> TaskList::finish(uint32_t suite,
                                   const std::function<bool(const Lineage&)>& is_selected) const {
  const uint64_t a_test = typical_test();
  const uint64_t a_file = typical_file();
  std::vector<Task> tasks;
  bool last_is_known_file = false;
  for (const auto& [lineage, tally] : tallies_) {
    const bool is_unknown = tally.measured + tally.unmeasured == 0;
    // A file or function sorts just before its tests, which then take its place. But a file that is
    // known only as a whole stays in one piece.
    if (!tasks.empty() && stands_for(tasks.back().lineage, lineage)) {
      if (last_is_known_file && is_unknown) {
        tasks.back().is_selected |= is_selected(lineage);
        continue;
      }
      tasks.pop_back();
    }
    last_is_known_file = !is_unknown && lineage.back() == lineage.front();
    const uint64_t guess = lineage.back() == lineage.front() ? a_file : a_test;
    const uint64_t time = is_unknown ? guess : tally.microseconds + (tally.unmeasured * a_test);
    tasks.push_back({.suite = suite,
                     .lineage = lineage,
                     .microseconds = std::max<uint64_t>(time, 1),
                     .is_measured = tally.measured > 0,
                     .is_selected = is_selected(lineage)});
  }
  return tasks;
}

}  // namespace testsift
