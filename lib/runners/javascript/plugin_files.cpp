#include "lib/runners/javascript/plugin_files.h"

#include <array>

namespace testsift {

std::span<const PluginFile> shared_plugin_files() {
  static constexpr auto files = std::to_array<PluginFile>({
      {
          "callers.cjs",
#include "lib/runners/javascript/callers.cjs.inc"
      },
      {
          "coverage.cjs",
#include "lib/runners/javascript/coverage.cjs.inc"
      },
      {
          "hooks.cjs",
#include "lib/runners/javascript/hooks.cjs.inc"
      },
      {
          "journal.cjs",
#include "lib/runners/javascript/journal.cjs.inc"
      },
      {
          "lines.cjs",
#include "lib/runners/javascript/lines.cjs.inc"
      },
      {
          "plan.cjs",
#include "lib/runners/javascript/plan.cjs.inc"
      },
      {
          "preload.cjs",
#include "lib/runners/javascript/preload.cjs.inc"
      },
      {
          "project.cjs",
#include "lib/runners/javascript/project.cjs.inc"
      },
      {
          "recorder.cjs",
#include "lib/runners/javascript/recorder.cjs.inc"
      },
      {
          "results.cjs",
#include "lib/runners/javascript/results.cjs.inc"
      },
      {
          "source_map.cjs",
#include "lib/runners/javascript/source_map.cjs.inc"
      },
  });
  return files;
}

std::string_view node_stand_in() {
  return
#include "lib/runners/javascript/node.sh.inc"
      ;
}

}  // namespace testsift
