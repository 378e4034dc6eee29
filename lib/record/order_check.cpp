#include "lib/record/order_check.h"

#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace testsift {
namespace {

using Work = std::tuple<EvidenceLog::TestKey, EvidenceLog::PathKey, Touch>;

// What one piece of work covered, in each order. The views are into the logs.
struct Sightings {
  std::vector<std::string_view> forwards;
  std::vector<std::string_view> backwards;
};

LineSet union_of(const std::vector<std::string_view>& packed_sets) {
  LineSet lines;
  for (const std::string_view packed : packed_sets) lines.add_packed(packed);
  return lines;
}

void add_difference(const LineSet& lines, const LineSet& without, LineSet& result) {
  for (const uint32_t line : lines.list()) {
    if (!without.holds(line)) result.add(line);
  }
}

}  // namespace

void add_order_check(EvidenceLog& forwards, const EvidenceLog& backwards) {
  std::map<std::string_view, EvidenceLog::TestKey> keys;
  for (const auto& [test, result] : forwards.results) keys[forwards.tests()[test]] = test;
  // An id that holds a time or an address is new in every run, and names no test of the map.
  const auto key_in_forwards = [&](EvidenceLog::TestKey test) {
    const auto found = keys.find(backwards.tests()[test]);
    return found == keys.end() ? EvidenceLog::outside_tests : found->second;
  };

  std::map<Work, Sightings> sightings;
  forwards.for_each([&](const EvidenceLog::Entry& entry, const char*) {
    sightings[{entry.test, entry.path, entry.touch}].forwards.push_back(entry.packed_lines);
  });
  backwards.for_each([&](const EvidenceLog::Entry& entry, const char*) {
    const EvidenceLog::PathKey path = forwards.path(backwards.paths()[entry.path]);
    sightings[{key_in_forwards(entry.test), path, entry.touch}].backwards.push_back(
        entry.packed_lines);
  });

  for (const auto& [work, seen] : sightings) {
    if (seen.forwards == seen.backwards) continue;
    const auto [test, path, touch] = work;
    const LineSet first = union_of(seen.forwards);
    const LineSet second = union_of(seen.backwards);
    if (!seen.backwards.empty()) forwards.add(test, path, touch, second);
    LineSet differing;
    add_difference(first, second, differing);
    add_difference(second, first, differing);
    if (!differing.empty() || seen.forwards.empty() || seen.backwards.empty()) {
      const Touch unshared = touch == Touch::prepared ? Touch::ran : touch;
      forwards.add(EvidenceLog::outside_tests, path, unshared, differing);
    }
  }
  for (const auto& [test, result] : backwards.results) {
    const EvidenceLog::TestKey key = key_in_forwards(test);
    if (key == EvidenceLog::outside_tests) continue;
    TestResult& usual = forwards.results[key];
    usual.unmeasured_children |= result.unmeasured_children;
    usual.reversal =
        result.outcome == usual.outcome ? Reversal::same_outcome : Reversal::other_outcome;
  }
}

void credit_outside_reads(EvidenceLog& log) {
  std::set<std::pair<EvidenceLog::PathKey, Touch>> reads;
  log.for_each([&](const EvidenceLog::Entry& entry, const char*) {
    if (entry.test == EvidenceLog::outside_tests && entry.touch != Touch::ran) {
      reads.emplace(entry.path, entry.touch);
    }
  });
  for (const auto& [test, result] : log.results) {
    for (const auto& [path, touch] : reads) log.add(test, path, touch);
  }
}

}  // namespace testsift
