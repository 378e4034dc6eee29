// Gradient-boosted trees, through XGBoost's C API. The same request always gives the same answer.
#pragma once

#include "lib/rank/protocol.h"

namespace testsift::rank {

std::string train_trees(const TrainRequest& request);
std::vector<float> predict_scores(const PredictRequest& request);

}  // namespace testsift::rank
