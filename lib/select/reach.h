// Walks from a file up through its importers, and gathers tests on the way.
//
//   limits.py <- cart.py <- test_cart.py
//
// No test runs a line of limits.py, which holds a constant. Its reach is the tests that touched
// cart.py, and all of test_cart.py: a test there may read the constant and run nothing measured.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "lib/model/impact_map.h"
#include "lib/model/rules.h"

namespace testsift {

// The tests that one change selects, and the way to each.
class Haul {
 public:
  static constexpr uint32_t direct = UINT32_MAX;

  struct Step {
    NodeId node;
    uint32_t from;  // The step that it imports, or `direct`.
  };
  struct Hit {
    TestRange tests;
    bool is_whole;  // A container, whose tests need not all be known.
    uint32_t step;
  };

  explicit Haul(uint32_t test_count) : has_test_(test_count) {}

  void add(TestId test, uint32_t step = direct);
  void add_all(std::span<const TestId> tests, uint32_t step = direct);
  void add_whole(TestRange tests, uint32_t step = direct);
  void absorb(Haul other);

  [[nodiscard]] bool has(TestId test) const { return has_test_.at(test); }
  [[nodiscard]] size_t count() const { return count_ + new_containers.size(); }

  std::vector<Step> steps;
  std::vector<Hit> hits;
  std::vector<std::string>
      new_containers;  // Test files, packages and functions that the map lacks.
  // Test functions that run with whatever parameters they now have, known to the map or not.
  std::set<std::string> functions;
  std::set<std::string> gone_functions;
  // The tests of files that may no longer load. Any one of them shows whether that is so.
  std::vector<TestRange> files_to_load;

 private:
  std::vector<bool> has_test_;
  size_t count_ = 0;
};

class ReachFinder {
 public:
  ReachFinder(const ImpactMap& map, const Rules& rules) : map_(&map), rules_(&rules) {}

  // Returns what makes the reach incomplete, or nothing.
  std::optional<std::string> add_reach(NodeId file, Haul& haul);

  // The same, but it skips the nodes in `seen`, which has a place for each, and adds to them.
  std::optional<std::string> add_reach(NodeId file, std::vector<bool>& seen, Haul& haul) const {
    return gather(file, seen, Extent::all, haul);
  }

  // The same for a module that only tests load, but it ends at each file that was loaded before
  // them. Such a file imports the module inside a function, which a test must run to get at it.
  std::optional<std::string> add_lazy_importers(NodeId file, Haul& haul) const;

  // The part of the reach that lies among `tests`, which is indexed by TestId.
  void add_reach_among(NodeId file, const std::vector<bool>& tests, Haul& haul) const;

  // Whether evidence or plain imports lead to any test. Guesses do not count.
  [[nodiscard]] bool reaches_a_test(NodeId file) const {
    return leads_to_a_test(file, Trust::imports);
  }
  // The same, where a string that names a file counts too.
  [[nodiscard]] bool may_reach_a_test(NodeId file) const {
    return leads_to_a_test(file, Trust::mentions);
  }

  // Those of `candidates` (sorted) that are `file`, or can call into it by their imports.
  [[nodiscard]] std::vector<NodeId> importers_among(NodeId file,
                                                    std::span<const NodeId> candidates) const;

  // The nearest file that is `file` or imports it, and whose top-level calls take `name` as a
  // value.
  [[nodiscard]] std::optional<NodeId> importer_handing(NodeId file, std::string_view name) const;

  // Visits `file` and its importers, but not those in `seen`, to which it adds them.
  void for_each_importer(NodeId file, std::vector<bool>& seen,
                         const std::function<void(NodeId, const NodeRecord&)>& visit) const;

  // From now on, `add_reach` skips the nodes in `walked`, and adds those that it walks.
  void remember_walks_in(std::vector<bool>& walked) {
    walked.resize(map_->header().node_count);
    walked_ = &walked;
  }

 private:
  // The least sure kind of edge that a walk follows.
  enum class Trust : uint8_t { imports, mentions, wildcards };
  // Where a walk does not go on: nowhere, at a package's members, or at a file loaded before tests.
  enum class Extent : uint8_t { all, callers, lazy_importers };
  using Visitor = std::function<bool(uint32_t step, NodeId node, const NodeRecord& record)>;

  // Breadth first, so that chains are shortest, until `visit` returns false.
  void walk(NodeId start, Trust trust, std::vector<bool>& seen, std::vector<Haul::Step>& steps,
            const Visitor& visit, Extent extent = Extent::all) const;
  std::optional<std::string> gather(NodeId file, std::vector<bool>& seen, Extent extent,
                                    Haul& haul) const;
  [[nodiscard]] bool was_loaded_before_tests(NodeId file, const NodeRecord& record) const;
  [[nodiscard]] bool ends_at(NodeId node, const NodeRecord& record, Extent extent) const;
  [[nodiscard]] bool leads_to_a_test(NodeId file, Trust trust) const;
  [[nodiscard]] std::optional<std::string> gap_at(NodeId node, const NodeRecord& record) const;
  [[nodiscard]] bool has_recording_of(Family family) const;

  const ImpactMap* map_;
  const Rules* rules_;
  std::vector<bool>* walked_ = nullptr;
};

}  // namespace testsift
