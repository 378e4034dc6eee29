#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lib/select/reach.h"
#include "lib/select/verdict.h"

namespace testsift {

// The union of what all changes select. It only grows.
class Selection {
 public:
  Selection(const ImpactMap& map, const Rules& rules)
      : map_(&map), rules_(&rules), codes_(map.header().test_count) {}

  void add(const Haul& haul, Code code, Family family_of_new_containers = Family::none);

  // A test whose outcome depends on the order may skip itself without the tests before it.
  void add_files_of_order_bound_tests();

  // Adds a test of each file that may no longer load, unless one is selected. Returns how many.
  size_t add_load_checks();

  // Its tests no longer exist, so they are never listed.
  void mark_deleted(std::string container) { deleted_.insert(std::move(container)); }
  [[nodiscard]] bool is_gone(std::string_view id) const;

  // Whether the test's function runs, with whatever parameters it now has.
  [[nodiscard]] bool has_function_of(std::string_view id) const {
    return whole_functions_.contains(without_parameters(id));
  }

  // Fills in the picks and counts, of one suite or of all.
  void list(std::optional<uint32_t> only_suite, Verdict& verdict) const;

 private:
  struct NewContainer {
    Code code;
    Family family;
  };

  [[nodiscard]] std::string runner_of(const SuiteList& suites, std::string_view measured_by) const;

  const ImpactMap* map_;
  const Rules* rules_;
  std::vector<std::optional<Code>> codes_;  // By TestId.
  std::set<TestId> whole_containers_;       // By their first tests.
  std::map<std::string, NewContainer> new_containers_;
  std::set<std::string, std::less<>> whole_functions_;
  std::set<std::string, std::less<>> deleted_;  // Containers and functions.
  std::vector<TestRange> files_to_load_;
};

// The haul's tests, grouped by the chain of imports that led to them from `path`.
std::vector<Route> routes_of(const Haul& haul, const std::string& path, const ImpactMap& map);

}  // namespace testsift
