#include "lib/backtest/backtest.h"

#include "cmd/commands.h"
#include "cmd/terminal.h"
#include "formats/backtest/writers.h"
#include "lib/base/failure.h"
#include "lib/base/own_folder.h"
#include "lib/suites/discover.h"

namespace testsift {

int backtest_command(const Workspace& workspace, const BacktestOptions& options) {
  const Repository& repository = workspace.repository();
  const Rules rules = with_suites(workspace.rules(), read_checkout(repository));
  const auto from_root = [&](const std::string& typed) {
    const std::optional<std::string> path = repository.locate(typed);
    if (!path) throw Failure(typed + " is not in the repository", "name a path inside it");
    return path->empty() ? "." : *path;
  };
  backtest::Request request = options.request;
  std::ranges::transform(request.paths, request.paths.begin(), from_root);
  std::ranges::transform(request.links, request.links.begin(), from_root);
  if (options.state.empty()) {
    request.state = make_own_folder(repository.root(), "backtest");
    remove_links_below(request.state);
  } else {
    request.state = fs::absolute(options.state);
  }

  backtest::Findings findings =
      backtest::run(repository, rules, request, [](const std::string& line) { print_note(line); });
  findings.config = workspace.config_path();
  const backtest::Summary summary = summarise(findings.trials);
  print_result(options.format == "json" ? write_json(findings, summary)
                                        : write_text(findings, summary));
  return summary.misses.empty() ? exit_done : exit_missed;
}

}  // namespace testsift
