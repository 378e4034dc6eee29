#include "lib/rank/ranking.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "lib/base/failure.h"
#include "lib/base/lists.h"
#include "lib/rank/advisers.h"
#include "lib/rank/closeness.h"
#include "lib/rank/grades.h"
#include "lib/rank/likeness.h"
#include "lib/rank/past.h"
#include "lib/rank/test_texts.h"
#include "lib/store/map_reader.h"

namespace testsift::rank {
namespace {

constexpr size_t most_lessons_for_recall = 300;  // Each is read and ordered while the user waits.

void try_layer(Ranking& ranking, std::string_view layer, const auto& work) {
  try {
    work();
  } catch (const std::exception& error) {
    const auto* failure = dynamic_cast<const Failure*>(&error);
    const bool has_cure = failure != nullptr && !failure->cure().empty();
    ranking.warnings.push_back(fmt::format("warning: ranking goes without {}: {}{}", layer,
                                           error.what(), has_cure ? "; " + failure->cure() : ""));
  }
}

// Returns what an adviser may be told of the change.
std::string add_closeness(Candidates& candidates, const Verdict& verdict, const ImpactMap& map,
                          const Repository& repository, const std::string& head) {
  const std::vector<FileDiff> diff = read_diff(verdict, map, repository, head);
  add_line_signals(candidates, diff, map);
  add_import_signals(candidates, diff, map);
  add_test_texts(candidates, diff, map, repository);
  add_word_signals(candidates, diff);
  return describe_change(diff);
}

void consult_advisers(Ranking& ranking, const std::string& change, const Endpoints& endpoints,
                      const Shelf& shelf) {
  try_layer(ranking, "embeddings", [&] {
    if (!endpoints.embeddings.url.empty() &&
        ask_embeddings(ranking.candidates, change, endpoints.embeddings, shelf)) {
      ranking.advisers.push_back(Layer::embeddings);
    }
  });
  try_layer(ranking, "the language model", [&] {
    if (!endpoints.chat.url.empty() &&
        ask_language_model(ranking.candidates, change, endpoints.chat)) {
      ranking.advisers.push_back(Layer::language_model);
    }
  });
}

Recall measure_recall(Budget budget, const Ranking& ranking, const Shelf& shelf) {
  const std::optional<Model>& model = ranking.model;
  std::vector<Lesson> lessons = read_lessons(shelf, most_lessons_for_recall).list;
  std::erase_if(lessons,
                [&](const Lesson& lesson) { return model && holds(model->groups, lesson.group); });
  const std::vector<Order> orders = model ? model->orders(lessons) : default_orders(lessons);
  return {caught_within(budget, lessons, orders), lessons.size()};
}

}  // namespace

Ranking gather_signals(const Verdict& verdict, const Repository& repository, const Rules& rules,
                       const History& history, const RankRequest& request) {
  Ranking ranking;
  Candidates& candidates = ranking.candidates;
  if (verdict.total == 0 || (!verdict.runs_everything && verdict.picks.empty())) return ranking;

  std::string change;
  try_layer(ranking, "the map", [&] {
    const ImpactMap map = open_map(request.map_path);
    candidates = list_candidates(verdict, map, rules);
    change = add_closeness(candidates, verdict, map, repository, request.head);
  });
  try_layer(ranking, "the history", [&] { add_past(candidates, history, verdict); });
  if (!change.empty()) consult_advisers(ranking, change, request.endpoints, request.shelf);
  return ranking;
}

Ranking rank_tests(const Verdict& verdict, const Repository& repository, const Rules& rules,
                   const History& history, const RankRequest& request) {
  Ranking ranking = gather_signals(verdict, repository, rules, history, request);
  const std::vector<Row>& rows = ranking.candidates.rows;
  Scores scores = default_scores(rows);
  try_layer(ranking, "the model", [&] {
    std::optional<Model> model = rows.empty() ? std::nullopt : Model::load(request.shelf);
    if (model) scores = model->scores(rows);
    ranking.model = std::move(model);
  });
  ranking.order = order_by(rows, scores);
  return ranking;
}

Split split_by(Budget budget, const Ranking& ranking, const Shelf& shelf) {
  const Candidates& candidates = ranking.candidates;
  if (!budget.is_share && std::ranges::any_of(candidates.tests, &Candidate::is_known) &&
      std::ranges::none_of(candidates.tests, &Candidate::is_timed)) {
    throw Failure("the budget is a time, and neither the map nor the history has durations",
                  "give a share, such as --budget 33%, or run once with no budget");
  }
  Split split{fit_budget(candidates.rows, ranking.order, budget),
              measure_recall(budget, ranking, shelf)};
  // A test that the map does not know has no name by which to defer it.
  for (size_t index = 0; index < candidates.size(); ++index) {
    if (!candidates.tests[index].is_known()) split.blocks[index] = true;
  }
  return split;
}

size_t count_skipped(const Verdict& verdict, const Ranking& ranking) {
  if (!verdict.runs_everything) return verdict.total - verdict.selected;
  const size_t listed = std::ranges::count_if(ranking.candidates.tests, &Candidate::is_known);
  return verdict.total - std::min(listed, verdict.total);
}

std::vector<Pick> picks_in_order(const Verdict& verdict, const Ranking& ranking) {
  std::map<std::string_view, size_t> places;
  for (const uint32_t index : ranking.order) {
    for (const std::string_view name : names_for(ranking.candidates.tests[index].id)) {
      places.try_emplace(name, places.size());
    }
  }
  std::vector<Pick> picks = verdict.picks;
  std::ranges::stable_sort(picks, {}, [&](const Pick& pick) {
    const auto found = places.find(pick.id);
    return found == places.end() ? places.size() : found->second;
  });
  return picks;
}

}  // namespace testsift::rank
