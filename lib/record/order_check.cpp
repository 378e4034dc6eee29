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

// Nothing for work that was not seen.
std::optional<LineSet> union_of(const std::vector<std::string_view>& packed_sets) {
  if (packed_sets.empty()) return std::nullopt;
  LineSet lines;
  for (const std::string_view packed : packed_sets) lines.add_packed(packed);
  return lines;
}

void add_difference(const std::optional<LineSet>& lines, const std::optional<LineSet>& without,
                    LineSet& result) {
  if (!lines) return;
  for (const uint32_t line : lines->list()) {
    if (!without || !without->holds(line)) result.add(line);
  }
}

// Parameters that hold a time or an address give a test another id in every run. Such a test goes
// by the id of its function, which stands for all its parameters.
EvidenceLog with_lasting_ids(const EvidenceLog& log, const std::set<std::string>& lasting) {
  EvidenceLog renamed;
  std::map<EvidenceLog::TestKey, EvidenceLog::TestKey> keys = {{}};
  for (EvidenceLog::TestKey test = 1; test < log.tests().size(); ++test) {
    const std::string& id = log.tests()[test];
    keys[test] = renamed.test(lasting.contains(id) ? std::string_view(id) : without_parameters(id));
  }
  for (const auto& [test, result] : log.results) {
    const auto [known, is_new] = renamed.results.try_emplace(keys.at(test), result);
    if (is_new) continue;
    known->second.add(result);
    known->second.unmeasured_children |= result.unmeasured_children;
  }
  log.for_each([&](const EvidenceLog::Entry& entry) {
    renamed.add(keys.at(entry.test), renamed.path(log.paths()[entry.path]), entry.touch,
                LineSet::unpacked(entry.packed_lines));
  });
  return renamed;
}

void compare_orders(EvidenceLog& forwards, const EvidenceLog& backwards) {
  std::map<std::string_view, EvidenceLog::TestKey> keys;
  for (const auto& [test, result] : forwards.results) keys[forwards.tests()[test]] = test;
  const auto key_in_forwards = [&](EvidenceLog::TestKey test) {
    const auto found = keys.find(backwards.tests()[test]);
    return found == keys.end() ? EvidenceLog::outside_tests : found->second;
  };

  std::map<Work, Sightings> sightings;
  forwards.for_each([&](const EvidenceLog::Entry& entry) {
    sightings[{entry.test, entry.path, entry.touch}].forwards.push_back(entry.packed_lines);
  });
  backwards.for_each([&](const EvidenceLog::Entry& entry) {
    const EvidenceLog::PathKey path = forwards.path(backwards.paths()[entry.path]);
    sightings[{key_in_forwards(entry.test), path, entry.touch}].backwards.push_back(
        entry.packed_lines);
  });

  // Adding to `forwards` moves the lines that the sightings point to.
  std::vector<std::tuple<Work, std::optional<LineSet>, std::optional<LineSet>>> differences;
  for (const auto& [work, seen] : sightings) {
    if (seen.forwards == seen.backwards) continue;
    differences.emplace_back(work, union_of(seen.forwards), union_of(seen.backwards));
  }
  for (const auto& [work, first, second] : differences) {
    const auto [test, path, touch] = work;
    if (second) forwards.add(test, path, touch, *second);
    LineSet differing;
    add_difference(first, second, differing);
    add_difference(second, first, differing);
    if (!differing.empty() || !first || !second) {
      const bool is_run = touch == Touch::ran || touch == Touch::prepared;
      if (test != EvidenceLog::outside_tests && !differing.empty()) {
        forwards.add(test, path, Touch::varied, differing);
      } else {
        forwards.add(EvidenceLog::outside_tests, path, is_run ? Touch::ran : touch, differing);
      }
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

}  // namespace

void add_order_check(EvidenceLog& forwards, const EvidenceLog& backwards) {
  std::set<std::string> earlier;
  for (const auto& [test, result] : forwards.results) earlier.insert(forwards.tests()[test]);
  std::set<std::string> lasting;
  for (const auto& [test, result] : backwards.results) {
    if (earlier.contains(backwards.tests()[test])) lasting.insert(backwards.tests()[test]);
  }
  if (lasting.size() == backwards.results.size()) return compare_orders(forwards, backwards);
  forwards = with_lasting_ids(forwards, lasting);
  compare_orders(forwards, with_lasting_ids(backwards, lasting));
}

void credit_outside_reads(EvidenceLog& log) {
  std::set<std::pair<EvidenceLog::PathKey, Touch>> reads;
  log.for_each([&](const EvidenceLog::Entry& entry) {
    if (entry.test == EvidenceLog::outside_tests && entry.touch != Touch::ran) {
      reads.emplace(entry.path, entry.touch);
    }
  });
  for (const auto& [test, result] : log.results) {
    for (const auto& [path, touch] : reads) log.add(test, path, touch);
  }
}

}  // namespace testsift
