// Every fault that the mutation rules can make in a file.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "lib/backtest/faults/survey.h"
#include "lib/backtest/trial.h"

namespace testsift::backtest {

struct Mutation {
  TrialKind kind = TrialKind::body;
  std::string_view name;
  const SurveyedFile* file = nullptr;
  uint32_t start = 0;  // The bytes that it replaces.
  uint32_t end = 0;
  std::string replacement;

  [[nodiscard]] std::string mutated_text() const;
};

void find_mutations(const SurveyedFile& file, const Survey& survey,
                    const std::function<void(Mutation)>& take);

}  // namespace testsift::backtest
