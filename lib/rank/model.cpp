#include "lib/rank/model.h"

#include <fmt/format.h>
#include <tsl/robin_map.h>

#include <algorithm>
#include <cmath>

#include "lib/base/failure.h"
#include "lib/base/hash.h"
#include "lib/base/lists.h"
#include "lib/rank/companion.h"

namespace testsift::rank {
namespace {

constexpr std::string_view heading = "testsift model 1";
constexpr const char* train_again = "run `testsift train`";
// Of the tests that failed in one lesson, and of those that passed.
constexpr size_t most_samples = 300;

uint64_t current_basis() {
  std::string weights = encoded(signals_version);
  for (const SignalInfo& signal : signal_table) put(weights, signal.weight);
  return hash_bytes(weights);
}

// A test's signals, and what the trees cannot see from one row: how it stands among the others.
void add_rows(Matrix& matrix, std::span<const Row> rows, const Order& wanted) {
  const Scores scores = default_scores(rows);
  const float best = rows.empty() ? 0 : std::ranges::max(scores);
  tsl::robin_map<uint32_t, float> cases;
  tsl::robin_map<uint32_t, float> on_path;
  for (const Row& row : rows) {
    ++cases[row.function];
    ++on_path[row.path];
  }
  for (const uint32_t index : wanted) {
    const Row& row = rows[index];
    append(matrix.values, row.signals);
    append(matrix.values, std::array{static_cast<float>(cost_of(row)), cases[row.function],
                                     on_path[row.path], scores[index] - best});
    matrix.margins.push_back(scores[index] - best);
  }
}

// Evenly spaced ones, which together weigh 1.
void add_samples(TrainRequest& request, const Lesson& lesson, const Order& rows, float label) {
  const size_t count = std::min(rows.size(), most_samples);
  Order samples;
  for (size_t i = 0; i < count; ++i) samples.push_back(rows[i * rows.size() / count]);
  add_rows(request.matrix, lesson.rows, samples);
  request.labels.insert(request.labels.end(), count, label);
  request.weights.insert(request.weights.end(), count, 1.0F / std::max<size_t>(count, 1));
}

Scores predict(const std::string& trees, Matrix matrix) {
  const size_t count = matrix.margins.size();
  Scores scores = count == 0 ? Scores() : ask_companion(PredictRequest{trees, std::move(matrix)});
  const auto is_finite = [](float score) { return std::isfinite(score); };
  if (scores.size() == count && std::ranges::all_of(scores, is_finite)) return scores;
  throw Failure("its scores are not numbers", train_again);
}

}  // namespace

// Each lesson counts the same, or the few faults that break every test would drown the rest.
Model Model::train(std::span<const Lesson> lessons) {
  Model model{.basis = current_basis()};
  TrainRequest request;
  for (const Lesson& lesson : lessons) {
    model.groups.push_back(lesson.group);
    Order passed;
    std::ranges::set_difference(listed_order(lesson.rows.size()), lesson.failed,
                                std::back_inserter(passed));
    if (passed.empty()) continue;
    add_samples(request, lesson, lesson.failed, 1);
    add_samples(request, lesson, passed, 0);
  }
  sort_distinct(model.groups);
  model.trees = ask_companion(request);
  return model;
}

std::optional<Model> Model::load(const Shelf& shelf) {
  if (!fs::exists(shelf.model())) return std::nullopt;
  try {
    auto model = decoded<Model>(load_from_shelf(shelf.model(), heading));
    if (model.basis == current_basis()) return model;
  } catch (const MalformedBytes& error) {
    throw Failure(fmt::format("its file cannot be read: {}", error.what()), train_again);
  }
  throw Failure("another release of testsift trained it", train_again);
}

void Model::store(const Shelf& shelf) const {
  shelf.store(shelf.model(), heading, encoded(*this));
}

Scores Model::scores(std::span<const Row> rows) const {
  Matrix matrix;
  add_rows(matrix, rows, listed_order(rows.size()));
  return predict(trees, std::move(matrix));
}

std::vector<Order> Model::orders(std::span<const Lesson> lessons) const {
  Matrix matrix;
  for (const Lesson& lesson : lessons) {
    add_rows(matrix, lesson.rows, listed_order(lesson.rows.size()));
  }
  const Scores all = predict(trees, std::move(matrix));
  std::vector<Order> list;
  auto next = all.begin();
  for (const Lesson& lesson : lessons) {
    list.push_back(order_by(lesson.rows, Scores(next, next + lesson.rows.size())));
    next += lesson.rows.size();
  }
  return list;
}

}  // namespace testsift::rank
