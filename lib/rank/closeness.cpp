#include "lib/rank/closeness.h"

#include <tsl/robin_map.h>
#include <tsl/robin_set.h>

#include <algorithm>
#include <cmath>

#include "lib/base/hash.h"
#include "lib/base/lists.h"
#include "lib/base/text.h"
#include "lib/rank/words.h"

namespace testsift::rank {
namespace {

constexpr uint32_t longest_import_chain = 6;

class RowFinder {
 public:
  explicit RowFinder(Candidates& candidates) {
    for (size_t index = 0; index < candidates.size(); ++index) {
      if (const auto test = candidates.tests[index].test) rows_[*test] = &candidates.rows[index];
    }
  }

  // Null for a test that is not selected.
  Row* operator()(TestId test) const {
    const auto found = rows_.find(test);
    return found == rows_.end() ? nullptr : found->second;
  }

 private:
  tsl::robin_map<TestId, Row*> rows_;
};

// The function whose body holds the place, or else whose signature does.
std::optional<LineRange> body_at(const EditedPlace& place, const Outline& outline) {
  for (const Function& function : outline.functions) {
    if (function.body.last < place.lines.first) continue;
    const std::string name = function.name.substr(function.name.rfind('.') + 1);
    const bool is_its = function.body.first <= place.lines.last || holds(place.scopes, name);
    return is_its ? std::optional(function.body) : std::nullopt;
  }
  return std::nullopt;
}

// Where the edits of one file are, and what leads to them.
struct Targets {
  std::vector<LineRange> edits;
  std::vector<LineRange> bodies;
  LineSet mentions;
};

Targets targets_of(const FileDiff& diff, const Outline& outline) {
  Targets targets;
  tsl::robin_set<std::string_view> declared;
  for (const EditedPlace& place : diff.places) {
    targets.edits.push_back(place.lines);
    const std::optional<LineRange> body = body_at(place, outline);
    if (body) {
      targets.bodies.push_back(*body);
    } else {
      declared.insert(place.scopes.begin(), place.scopes.end());
    }
  }
  sort_distinct(targets.bodies);
  if (declared.empty()) return targets;
  uint32_t number = 0;
  for (const std::string_view line : split_lines(diff.measured_text)) {
    ++number;
    for (const std::string_view name : identifiers_in(line)) {
      if (declared.contains(name)) targets.mentions.add(number);
    }
  }
  return targets;
}

// What one test ran of one changed file.
struct Visit {
  Row* row;
  LineSet lines;
  std::vector<uint32_t> list;  // The same lines.

  [[nodiscard]] std::span<const uint32_t> within(LineRange range) const {
    return {std::ranges::lower_bound(list, range.first),
            std::ranges::upper_bound(list, range.last)};
  }
};

// Raises the signal by each visit's `amount`, as a share of the greatest.
void raise_in_proportion(std::span<const Visit> visits, Signal signal, float weight,
                         const auto& amount) {
  size_t most = 1;
  for (const Visit& visit : visits) most = std::max<size_t>(most, amount(visit));
  for (const Visit& visit : visits) {
    if (amount(visit) == 0) continue;
    visit.row->raise(signal, weight * (1 + static_cast<float>(amount(visit)) / most) / 2);
  }
}

void add_edit(std::span<const Visit> visits, LineRange edit, float weight) {
  const auto ran_it = [&](const Visit& visit) { return visit.lines.overlaps(edit); };
  const auto runners = static_cast<float>(std::ranges::count_if(visits, ran_it));
  for (const Visit& visit : visits) {
    if (!ran_it(visit)) continue;
    // The first edit that a test ran gives it 3/4 of the signal, and each further one 3/4 of the
    // rest.
    float& ran = (*visit.row)[Signal::ran_lines];
    ran += std::max(weight - ran, 0.0F) * 0.75F;
    visit.row->raise(Signal::rare_lines, weight / std::sqrt(runners));
  }
}

void add_body(std::span<const Visit> visits, LineRange body, float weight) {
  raise_in_proportion(visits, Signal::ran_function, weight,
                      [&](const Visit& visit) { return visit.within(body).size(); });
  for (const Visit& visit : visits) {
    const std::span<const uint32_t> ran = visit.within(body);
    if (ran.empty()) continue;
    const std::string_view bytes(reinterpret_cast<const char*>(ran.data()), ran.size_bytes());
    visit.row->path = static_cast<uint32_t>(hash_bytes(bytes, visit.row->path));
  }
}

void add_file(const FileDiff& diff, const ImpactMap& map, const RowFinder& row_of) {
  const float weight = diff.is_drift ? drift_weight : 1;
  map.for_each_toucher(*diff.file, [&](TestId test, uint8_t touches) {
    Row* row = row_of(test);
    if (row == nullptr) return;
    row->raise(Signal::ran_file, weight * ((touches & Touches::used) != 0 ? 0.5F : 0.25F));
    // With no lines to go by, any use of the file may be a use of the edit.
    if ((touches & (Touches::lineless | Touches::opened)) != 0) {
      row->raise(Signal::ran_lines, weight / 2);
    }
  });

  std::vector<Visit> visits;
  map.lines(*diff.file).for_each_test([&](TestId test, std::string_view packed) {
    Row* row = row_of(test);
    if (row == nullptr) return;
    Visit& visit = visits.emplace_back(Visit{row});
    visit.lines.add_packed(packed);
    visit.list = visit.lines.list();
  });
  raise_in_proportion(visits, Signal::ran_file, weight,
                      [](const Visit& visit) { return visit.list.size(); });
  const Targets targets = targets_of(diff, map.outline(*diff.file));
  for (const LineRange edit : targets.edits) add_edit(visits, edit, weight);
  for (const LineRange body : targets.bodies) add_body(visits, body, weight);
  raise_in_proportion(visits, Signal::ran_mention, weight, [&](const Visit& visit) {
    return std::ranges::count_if(visit.list,
                                 [&](uint32_t line) { return targets.mentions.holds(line); });
  });
}

void walk_importers(std::vector<NodeId> level, float weight, const ImpactMap& map,
                    const RowFinder& row_of) {
  tsl::robin_set<NodeId> seen(level.begin(), level.end());
  for (uint32_t length = 0; length <= longest_import_chain; ++length) {
    std::vector<NodeId> next;
    for (const NodeId node : level) {
      const TestRange tests = map.node(node).own_tests;
      for (TestId test = tests.first; test < tests.end(); ++test) {
        if (Row* row = row_of(test)) row->raise(Signal::imports, weight / std::max(length, 1U));
      }
      for (const NodeId importer : map.importers(node)) {
        if (seen.insert(importer).second) next.push_back(importer);
      }
    }
    level = std::move(next);
  }
}

}  // namespace

void add_line_signals(Candidates& candidates, std::span<const FileDiff> diff,
                      const ImpactMap& map) {
  const RowFinder row_of(candidates);
  for (const FileDiff& each : diff) {
    if (each.file) add_file(each, map, row_of);
  }
}

void add_import_signals(Candidates& candidates, std::span<const FileDiff> diff,
                        const ImpactMap& map) {
  const RowFinder row_of(candidates);
  for (const bool is_drift : {false, true}) {
    std::vector<NodeId> changed;
    for (const FileDiff& each : diff) {
      if (each.file && each.is_drift == is_drift) changed.push_back(*each.file);
    }
    walk_importers(std::move(changed), is_drift ? drift_weight : 1, map, row_of);
  }
}

}  // namespace testsift::rank
