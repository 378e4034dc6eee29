#include <fmt/format.h>

#include "cmd/commands.h"
#include "cmd/terminal.h"
#include "formats/output/ranking.h"
#include "lib/base/text.h"
#include "lib/rank/replay.h"
#include "lib/suites/discover.h"

namespace testsift {

int train_command(const Workspace& workspace, const TrainOptions& options) {
  const Repository& repository = workspace.repository();
  const rank::RankRequest request{.endpoints = rank::take_endpoints_from_environment(),
                                  .shelf = rank::Shelf(repository.root())};
  const bool is_named = !options.backtest.empty();
  const fs::path state =
      is_named ? fs::absolute(options.backtest) : repository.root() / ".testsift/backtest";
  if (is_named || fs::exists(state)) {
    const size_t count = learn_from_backtest(
        state, repository, with_suites(workspace.rules(), read_checkout(repository)), request,
        [](const std::string& warning) { print_note(warning); });
    print_note(fmt::format("made {} of the backtest's trials", counted(count, "lesson")));
  }

  const rank::Training training = train_on_lessons(request.shelf);
  if (training.unreadable_lessons > 0) {
    print_note(fmt::format("warning: passed over {}, damaged or from a later release",
                           counted(training.unreadable_lessons, "lesson")));
  }
  print_result(options.format == "json" ? json_of(training) : text_of(training));
  return exit_done;
}

}  // namespace testsift
