#include "lib/select/names/keepers.h"

#include <algorithm>
#include <ranges>

#include "lib/base/lists.h"

namespace testsift {
namespace {

// What a unit of the budget pays for.
constexpr size_t bytes_per_unit = 16;
constexpr size_t tests_per_unit = 8;

LineSet storing_lines_of(const SourceFile& file, uint32_t function) {
  LineSet lines;
  for (const uint32_t line : file.outline_of(function).storing_lines) lines.add(line);
  return lines.empty() ? LineSet(file.code[function].lines) : lines;
}

bool may_keep_across_tests(const SourceFile& file, uint32_t function) {
  const Function& outline = file.outline_of(function);
  if (outline.writes_to_closure_only) return file.may_outlive_test(function);
  // What an instance keeps serves another test only if that has the instance, and then the order
  // of the tests decides which of them fills it.
  if (outline.sharing == Sharing::cached && !outline.is_wrapped) {
    return !outline.storing_lines.empty() && is_seen_to_reuse(file, function);
  }
  return outline.sharing != Sharing::none && outline.sharing != Sharing::fixture;
}

}  // namespace

bool is_guard(const Function& function, const LineSet& varied) {
  return varied.overlaps(function.body) &&
         (function.entry.first == 0 || !varied.overlaps(function.entry));
}

bool is_seen_to_reuse(const SourceFile& file, uint32_t function) {
  const Function& outline = file.outline_of(function);
  const LineSet storing = storing_lines_of(file, function);
  return std::ranges::any_of(std::views::values(file.varied), [&](const LineSet& varied) {
    return varied.overlaps(storing) && (outline.is_wrapped || is_guard(outline, varied));
  });
}

std::vector<Place> Keepers::keepers_of(Place function, const LineSet& lines) {
  const SourceFile& file = (*sources_)[function.file];
  if (file.test_functions.contains(file.test_id_of(file.code, function.statement))) return {};
  if (is_met_.empty()) {
    is_met_.resize(sources_->map().header().test_count);
    // `get = cache(compute)`, where compute is another file's.
    for (const NodeId id : sources_->map().header().unmeasured_sharers) {
      if (sources_->can_follow(id, sources_->map().node(id)))
        meet_loading_calls((*sources_)[id], false);
    }
  }
  std::vector<bool> is_runner(is_met_.size());
  sources_->spend(file.evidence.by_test.size() / bytes_per_unit);
  for (const TestId test : file.evidence.tests_that_ran(lines)) {
    is_runner[test] = true;
    meet_sharers_of(test);
  }

  std::vector<Place> keepers;
  for (auto& [place, candidate] : candidates_) {
    sources_->spend(1 + candidate.fillers.size() / tests_per_unit);
    const auto ran_lines = [&](TestId test) { return is_runner[test]; };
    if (std::ranges::count_if(candidate.fillers, ran_lines) < candidate.enough) continue;
    if (!candidate.callers) {
      candidate.callers =
          candidate.calls_given_code ? callers_handing_code_to(place) : std::vector<Place>();
      candidate.callers->push_back(place);
    }
    const auto may_run = [&](Place caller) { return calls_->may_run(caller, function); };
    if (std::ranges::any_of(*candidate.callers, may_run)) keepers.push_back(place);
  }
  if (file.outline_of(function.statement).sharing == Sharing::cached &&
      may_keep_across_tests(file, function.statement)) {
    keepers.push_back(function);
  }
  add_statements_handed(function, keepers);
  return keepers;
}

void Keepers::meet_sharers_of(TestId test) {
  if (is_met_[test]) return;
  is_met_[test] = true;
  for (const Sharer& sharer : sources_->map().sharers(test)) {
    if (!sharers_.insert(sharer).second ||
        !sources_->can_follow(sharer.file, sources_->map().node(sharer.file))) {
      continue;
    }
    const SourceFile& file = (*sources_)[sharer.file];
    if (sharer.function < file.functions.size()) {
      meet_function(file, file.functions[sharer.function], sharer.calls_given_code);
    }
    // The first function's number also stands for the top of the file.
    if (sharer.function == 0) meet_loading_calls(file, true);
  }
}

void Keepers::meet_function(const SourceFile& file, uint32_t function, bool calls_given_code) {
  if (!may_keep_across_tests(file, function)) return;
  const Function& outline = file.outline_of(function);
  const LineSet storing = storing_lines_of(file, function);
  Candidate& candidate = candidates_[{file.id, function}];
  candidate.calls_given_code |= calls_given_code && is_seen_to_reuse(file, function);
  candidate.fillers = file.evidence.tests_that_ran(storing);
  candidate.enough = outline.consults_state || outline.is_wrapped ? 2 : 1;
  if (outline.sharing != Sharing::cached || outline.is_wrapped) return;
  // The others filled instances of their own.
  std::erase_if(candidate.fillers, [&](TestId test) {
    return !file.varied.contains(test) || !file.varied.at(test).overlaps(storing);
  });
}

// A test runs such a statement if it imports the module late, or calls a lambda there.
void Keepers::meet_loading_calls(const SourceFile& file, bool only_tested) {
  for (const uint32_t call : file.loading_calls) {
    if (!only_tested || file.tested.overlaps(file.code[call].lines))
      candidates_.try_emplace({file.id, call});
  }
}

// `@memoize def rate()`, `cache.get(key, load)`, `Lazy(load)`
std::vector<Place> Keepers::callers_handing_code_to(Place keeper) {
  const Statements& code = (*sources_)[keeper.file].code;
  std::vector<Place> callers;
  for (const uint32_t named : {keeper.statement, code.class_around(keeper.statement)}) {
    const std::string_view name = code.name_of(named);
    if (name.empty() || is_dunder(name)) continue;
    for (const NodeId id : sources_->files_naming(name)) {
      const SourceFile& file = (*sources_)[id];
      for (const Site site : file.sites_of(name)) {
        if (site.use != Use::called || site.way > Way::global_member) continue;
        // What it hands over may be a local, so all that the function around it names may be meant.
        const uint32_t function = file.code.function_around(site.statement);
        if (file.ran(site.statement))
          callers.push_back({id, function == 0 ? site.statement : function});
      }
    }
  }
  return callers;
}

// `defaultdict(compute)`
void Keepers::add_statements_handed(Place function, std::vector<Place>& keepers) {
  const std::string_view name = (*sources_)[function.file].code.name_of(function.statement);
  const uint64_t bits = name_bits(name);
  for (const NodeId id : sources_->files_naming(name)) {
    if ((sources_->map().node(id).handed_bits & bits) != bits) continue;
    const SourceFile& file = (*sources_)[id];
    for (const Site site : file.sites_of(name)) {
      if (site.use == Use::whole && site.way <= Way::global_member &&
          holds(file.outline.handed_names, name) && holds(file.loading_calls, site.statement)) {
        keepers.push_back({id, site.statement});
      }
    }
  }
}

}  // namespace testsift
