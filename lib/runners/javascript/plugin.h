// Drives Jest, Vitest and node:test. It starts the project's own command with preload.cjs loaded
// into every Node process, and reads the journals that they write.
#pragma once

#include <string_view>

#include "lib/record/driver.h"
#include "lib/runners/javascript/detect.h"

namespace testsift {

struct PluginFile {
  std::string_view name;
  std::string_view text;
};

struct NodeRunner {
  RunnerSigns signs;
  std::string_view usual_command;
  std::vector<PluginFile> files;  // Those of its own folder, with `adapter.cjs` among them.
};

Evidence record_tests(const NodeRunner& runner, const Job& job, const Part& part);
RunReport run_tests(const NodeRunner& runner, const Job& job, const Part& part,
                    const Arguments& forwarded);

}  // namespace testsift
