#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace testsift {

// The command cannot go on (exit 3). `what()` is the cause, and `cure()` the user's next step.
class Failure : public std::runtime_error {
 public:
  Failure(const std::string& cause, std::string cure)
      : std::runtime_error(cause), cure_(std::move(cure)) {}

  [[nodiscard]] const std::string& cure() const { return cure_; }

 private:
  std::string cure_;
};

}  // namespace testsift
