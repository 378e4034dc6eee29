#include <fmt/format.h>

#include <algorithm>

#include "cmd/commands.h"
#include "cmd/terminal.h"
#include "formats/output/inspection.h"
#include "lib/base/failure.h"
#include "lib/changes/select_tests.h"
#include "lib/history/past.h"

namespace testsift {
namespace {

Verdict verdict_for(const Workspace& workspace, const ChangeOptions& change,
                    std::vector<std::string> files) {
  return select_tests(workspace.repository(), workspace.rules(),
                      {.map_path = workspace.map_to_read(),
                       .since = change.since,
                       .head = change.head,
                       .files = std::move(files),
                       .with_routes = true,
                       .base_is_optional = true,
                       .past = read_past_failures(workspace.history_path())});
}

std::optional<ChangeVerdict> effect_of(const std::string& path, const Verdict& verdict) {
  const auto change = std::ranges::find(verdict.changes, path,
                                        [](const ChangeVerdict& each) { return each.reason.path; });
  return change == verdict.changes.end() ? std::nullopt : std::optional(*change);
}

FileExplanation explain_path(const Workspace& workspace, const ImpactMap& map,
                             const ExplainOptions& options) {
  const std::string path = workspace.path_in_repository(options.file);
  FileExplanation explanation = explain_file(map, path);
  const std::optional<ChangeVerdict> current =
      effect_of(path, verdict_for(workspace, options.change, {}));
  if (!current && !explanation.is_mapped && !fs::exists(workspace.repository().root() / path)) {
    throw Failure(fmt::format("{} is neither in the map nor in the checkout", path),
                  "check the path; for a test, use --test ID");
  }
  explanation.is_changed = current.has_value();
  explanation.effect =
      current ? *current : effect_of(path, verdict_for(workspace, options.change, {path})).value();
  return explanation;
}

}  // namespace

int explain_command(const Workspace& workspace, const ExplainOptions& options) {
  const auto print = [&](const auto& subject) {
    print_result(options.format == "json" ? as_json(subject) : as_text(subject));
  };
  if (options.file.empty() && options.test.empty()) {
    print(workspace.rules());
    return exit_done;
  }
  workspace.with_map([&](const ImpactMap& map) {
    if (options.test.empty()) return print(explain_path(workspace, map, options));
    print(explain_test(map, options.test, verdict_for(workspace, options.change, {})));
  });
  return exit_done;
}

}  // namespace testsift
