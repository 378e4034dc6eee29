#include <fmt/format.h>

#include "cmd/commands.h"
#include "cmd/terminal.h"
#include "lib/base/failure.h"
#include "lib/base/locked_file.h"
#include "lib/base/text.h"
#include "lib/suites/discover.h"

namespace testsift {

int init_command(const Workspace& workspace, const InitOptions&) {
  const fs::path path = workspace.repository().root() / ".testsift.json";
  if (fs::exists(fs::symlink_status(path)) || !workspace.rules().config_path.empty()) {
    throw Failure("this repository has a config already",
                  "edit it, or move it away and run `testsift init` again");
  }
  const std::vector<Suite> suites = detect_suites(read_checkout(workspace.repository()));
  const std::string config = config_text_for(suites);
  replace_file(path, config);

  print_result(config);
  print_note(fmt::format("wrote .testsift.json with {}; next, `testsift record`",
                         counted(suites.size(), "suite")));
  return exit_done;
}

}  // namespace testsift
