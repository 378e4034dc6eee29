#pragma once

#include "lib/runners/javascript/detect.h"
#include "lib/runners/javascript/plugin.h"
#include "lib/runners/javascript/traced.h"

namespace testsift {

// `describe` returns a NodeRunner or a TracedRunner, and that decides how tests are driven.
template <auto describe>
constexpr Driver javascript_driver(std::string_view runner, Moves moves = Moves::nothing) noexcept {
  return {
      .runner = runner,
      .detect =
          [](const Checkout& checkout) {
            return detect_javascript_suites(checkout, describe().signs);
          },
      .record = [](const Job& job,
                   const Part& part) { return record_tests(describe(), job, part); },
      .run = [](const Job& job, const Part& part,
                const Arguments& forwarded) { return run_tests(describe(), job, part, forwarded); },
      .moves = moves,
  };
}

}  // namespace testsift
