#include "companion/booster.h"

#include <xgboost/c_api.h>

#include <array>
#include <cmath>
#include <memory>
#include <stdexcept>

namespace testsift::rank {
namespace {

constexpr int rounds = 60;

// Shallow trees and small steps, since there may be only twenty lessons. A lesson weighs 2.
constexpr auto parameters = std::to_array<std::pair<const char*, const char*>>({
    {"objective", "binary:logistic"},
    {"tree_method", "hist"},
    {"max_depth", "3"},
    {"eta", "0.1"},
    {"min_child_weight", "0.5"},
});

using Handle = std::unique_ptr<void, int (*)(void*)>;

void check(int status) {
  if (status != 0) throw std::runtime_error(std::string("XGBoost: ") + XGBGetLastError());
}

void set_column(const Handle& data, const char* name, const std::vector<float>& values) {
  check(XGDMatrixSetFloatInfo(data.get(), name, values.data(), values.size()));
}

Handle data_of(const Matrix& matrix) {
  const size_t rows = matrix.margins.size();
  DMatrixHandle created = nullptr;
  check(XGDMatrixCreateFromMat(matrix.values.data(), rows,
                               rows == 0 ? 0 : matrix.values.size() / rows, NAN, &created));
  Handle data(created, XGDMatrixFree);
  set_column(data, "base_margin", matrix.margins);
  return data;
}

// XGBoost would log to stdout, which carries the answer. One thread makes its sums repeatable.
Handle booster_for(const Handle& data) {
  check(XGBRegisterLogCallback([](const char*) {}));
  DMatrixHandle matrix = data.get();
  BoosterHandle created = nullptr;
  check(XGBoosterCreate(&matrix, 1, &created));
  Handle booster(created, XGBoosterFree);
  check(XGBoosterSetParam(created, "nthread", "1"));
  return booster;
}

}  // namespace

std::string train_trees(const TrainRequest& request) {
  const Handle data = data_of(request.matrix);
  set_column(data, "label", request.labels);
  set_column(data, "weight", request.weights);
  const Handle booster = booster_for(data);
  for (const auto& [name, value] : parameters) check(XGBoosterSetParam(booster.get(), name, value));
  for (int round = 0; round < rounds; ++round) {
    check(XGBoosterUpdateOneIter(booster.get(), round, data.get()));
  }
  bst_ulong size = 0;
  const char* bytes = nullptr;
  check(XGBoosterSaveModelToBuffer(booster.get(), R"({"format": "json"})", &size, &bytes));
  return {bytes, size};
}

std::vector<float> predict_scores(const PredictRequest& request) {
  const Handle data = data_of(request.matrix);
  const Handle booster = booster_for(data);
  check(XGBoosterLoadModelFromBuffer(booster.get(), request.model.data(), request.model.size()));
  constexpr const char* margins_of_all_trees =
      R"({"type": 1, "training": false, "iteration_begin": 0, "iteration_end": 0,
          "strict_shape": true})";
  const bst_ulong* shape = nullptr;
  bst_ulong dimensions = 0;
  const float* scores = nullptr;
  check(XGBoosterPredictFromDMatrix(booster.get(), data.get(), margins_of_all_trees, &shape,
                                    &dimensions, &scores));
  return {scores, scores + shape[0]};
}

}  // namespace testsift::rank
