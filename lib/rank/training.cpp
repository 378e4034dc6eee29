#include "lib/rank/training.h"

#include <algorithm>

#include "lib/base/lists.h"
#include "lib/rank/companion.h"
#include "lib/rank/model.h"

namespace testsift::rank {
namespace {

using LessonList = std::span<const Lesson>;

constexpr Layer embeddings = Layer::embeddings;
constexpr Layer language_model = Layer::language_model;

Comparison against_runner(std::string name, LessonList lessons) {
  std::vector<Order> orders;
  for (const Lesson& lesson : lessons) orders.push_back(listed_order(lesson.rows.size()));
  return {std::move(name), {grade("runner", lessons, orders)}};
}

Comparison compare_signals(LessonList lessons) {
  Comparison comparison = against_runner("all", lessons);
  std::vector<Order> orders = default_orders(lessons, {embeddings, language_model});
  comparison.grades.push_back(grade("default", lessons, orders));
  for (size_t i = 0; i < lessons.size(); ++i) {
    orders[i] = with_whole_files(lessons[i].rows, orders[i]);
  }
  comparison.grades.push_back(grade("default, whole files", lessons, orders));
  for (const auto& [layer, name] : {std::pair{Layer::lines, "without lines"},
                                    {Layer::imports, "without imports"},
                                    {Layer::names, "without names"},
                                    {Layer::history, "without history"},
                                    {Layer::durations, "without durations"}}) {
    comparison.grades.push_back(
        grade(name, lessons, default_orders(lessons, {layer, embeddings, language_model})));
  }
  return comparison;
}

// Alone, on the lessons for which it answered.
void compare_adviser(LessonList all, Layer adviser, const std::string& name, Training& training) {
  std::vector<Lesson> lessons;
  std::ranges::copy_if(all, std::back_inserter(lessons),
                       [&](const Lesson& lesson) { return holds(lesson.advisers, adviser); });
  if (lessons.empty()) return;
  const Layer other = adviser == embeddings ? language_model : embeddings;
  Comparison& comparison = training.comparisons.emplace_back(against_runner(name, lessons));
  comparison.grades.push_back(grade("default", lessons, default_orders(lessons, {adviser, other})));
  comparison.grades.push_back(grade("with " + name, lessons, default_orders(lessons, {other})));
}

// At about two thirds, and never inside a group.
size_t count_earlier(LessonList lessons) {
  size_t count = lessons.size() * 2 / 3;
  while (count > 0 && lessons[count - 1].group == lessons[count].group) --count;
  return count;
}

Training::Result try_model(LessonList earlier, LessonList later, const Shelf& shelf,
                           Training& training) {
  if (earlier.size() < Training::fewest_to_learn_from ||
      later.size() < Training::fewest_to_test_on) {
    return Training::Result::too_few_lessons;
  }
  if (!has_companion()) return Training::Result::no_companion;

  const Model model = Model::train(earlier);
  const Grade holder = grade("default", later, default_orders(later));
  const Grade challenger = grade("model", later, model.orders(later));
  append(training.comparisons.emplace_back(against_runner("later", later)).grades,
         std::array{holder, challenger});
  if (!beats(challenger, holder)) {
    shelf.prepare();
    fs::remove(shelf.model());
    return Training::Result::model_lost;
  }
  model.store(shelf);
  return Training::Result::model_won;
}

}  // namespace

Training train_on_lessons(const Shelf& shelf) {
  const Lessons stored = read_lessons(shelf);
  const LessonList lessons = stored.list;
  const size_t earlier = count_earlier(lessons);
  Training training{.earlier_lessons = earlier,
                    .later_lessons = lessons.size() - earlier,
                    .unreadable_lessons = stored.unreadable};
  if (!lessons.empty()) training.comparisons.push_back(compare_signals(lessons));
  compare_adviser(lessons, embeddings, "embeddings", training);
  compare_adviser(lessons, language_model, "language model", training);
  training.result = try_model(lessons.first(earlier), lessons.subspan(earlier), shelf, training);
  return training;
}

}  // namespace testsift::rank
