#include "lib/source/outline/sharing.h"

#include <algorithm>

#include "lib/source/outline/words.h"

namespace testsift {
namespace {

void list_storing_lines(const StateSummary& summary, Function& function) {
  if (summary.stores_unseen) return;
  std::vector<uint32_t> lines = summary.storing_lines;
  for (const auto& [member, line] : summary.member_stores) {
    if (!summary.first_tests.contains(member)) continue;
    if (!line) return;
    lines.push_back(*line);
  }
  function.storing_lines = std::move(lines);
}

}  // namespace

void judge_sharing(std::span<const StateSummary> summaries, std::vector<Function>& functions) {
  std::map<std::string_view, std::set<std::string_view>> fills_by_method;
  for (size_t index = 0; index < functions.size(); ++index) {
    auto& filled = fills_by_method[last_name(functions[index].name)];
    for (const auto& fill : summaries[index].last_fills) filled.insert(fill.first);
  }
  for (size_t index = 0; index < functions.size(); ++index) {
    const StateSummary& summary = summaries[index];
    const auto is_filled_later = [&](const auto& test) {
      const auto fill = summary.last_fills.find(test.first);
      if (fill != summary.last_fills.end() && test.second < fill->second) return true;
      return std::ranges::any_of(summary.called_members, [&](std::string_view method) {
        const auto found = fills_by_method.find(method);
        return found != fills_by_method.end() && found->second.contains(test.first);
      });
    };
    Function& function = functions[index];
    const bool is_wrapped = function.sharing != Sharing::none;
    if (!is_wrapped) function.sharing = summary.sharing;
    function.is_wrapped = is_wrapped || summary.is_wrapped;
    // A function of this file shows by its own body whether it caches, whatever its name.
    const auto is_foreign = [&](std::string_view name) { return !fills_by_method.contains(name); };
    const bool calls_a_cache = std::ranges::any_of(summary.called_caches, is_foreign);
    if (function.sharing == Sharing::none && calls_a_cache) function.sharing = Sharing::cached;
    if (function.sharing == Sharing::none && !summary.constructs &&
        std::ranges::any_of(summary.first_tests, is_filled_later)) {
      function.sharing = Sharing::cached;
    }
    // `if not RATES: fill(RATES)`
    const auto is_commanded = [&](std::string_view name) {
      return summary.commanded_globals.contains(name);
    };
    const bool fills_by_command = std::ranges::any_of(summary.tested_globals, is_commanded);
    if (function.sharing == Sharing::none && fills_by_command) function.sharing = Sharing::cached;
    if (function.sharing != Sharing::none && !function.is_wrapped && !fills_by_command) {
      list_storing_lines(summary, function);
    }
    function.consults_state = function.sharing == Sharing::cached || calls_a_cache ||
                              summary.tests_captured || !summary.tested_globals.empty();
    function.writes_to_closure_only = function.sharing == Sharing::writes_state &&
                                      !summary.writes_beyond_closure && !calls_a_cache &&
                                      !fills_by_command;
    const bool keeps_result =
        function.sharing == Sharing::cached ||
        (function.sharing == Sharing::writes_state && !summary.tested_globals.empty());
    // A member that this file does not define may be a callable that the instance was handed.
    function.calls_given_code =
        function.sharing != Sharing::none &&
        (summary.calls_given_code || (keeps_result && summary.calls_given_method) ||
         std::ranges::any_of(summary.called_members, is_foreign));
  }
}

}  // namespace testsift
