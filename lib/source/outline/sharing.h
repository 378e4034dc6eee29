// Decides, from the signs that StateWatch found in a file, which functions share their work.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "lib/model/outline.h"

namespace testsift {

// What one function does with state.
struct StateSummary {
  Sharing sharing = Sharing::none;
  bool calls_given_code = false;
  bool calls_given_method = false;  // Of a parameter, or of what a member holds.
  bool constructs = false;
  bool is_wrapped = false;
  bool tests_captured = false;
  bool writes_beyond_closure = false;
  bool stores_unseen = false;  // Some sign has no line that runs only when it stores.
  std::vector<uint32_t> storing_lines;
  std::multimap<std::string_view, std::optional<uint32_t>> member_stores;
  std::set<std::string_view> called_caches;
  std::map<std::string_view, uint32_t> first_tests;  // Members of the instance, with offsets.
  std::map<std::string_view, uint32_t> last_fills;
  std::set<std::string_view> called_members;
  std::set<std::string_view> tested_globals;
  std::set<std::string_view> commanded_globals;
};

// Sets `sharing` and the members that follow it. The two lists are in the same order.
void judge_sharing(std::span<const StateSummary> summaries, std::vector<Function>& functions);

}  // namespace testsift
