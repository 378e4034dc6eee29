#include "cmd/commands.h"
#include "cmd/terminal.h"
#include "formats/output/inspection.h"

namespace testsift {

int stats_command(const Workspace& workspace, const StatsOptions& options) {
  workspace.with_map([&](const ImpactMap& map) {
    const MapStats stats = gather_stats(map, workspace.rules());
    print_result(options.format == "json" ? as_json(stats) : as_text(stats));
  });
  return exit_done;
}

}  // namespace testsift
