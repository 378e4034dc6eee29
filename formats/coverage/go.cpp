// A folder of Go cover profiles, one for each test or package. A profile names no test, so its
// place does: PACKAGE/TestName.out or PACKAGE.out, where PACKAGE is a folder or an import path.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/coverage/go_profile.h"
#include "formats/coverage/report_text.h"
#include "formats/coverage/reports.h"
#include "lib/base/failure.h"
#include "lib/base/parallel.h"
#include "lib/base/paths.h"
#include "lib/base/patterns.h"
#include "lib/base/text.h"
#include "lib/model/suites.h"

namespace testsift {
namespace {

constexpr std::string_view recipe =
    "for each package or test, run `go test -coverpkg=./... "
    "-coverprofile=DIR/PACKAGE/TestName.out` "
    "and pass --from go:DIR; or let `testsift record` do it";

bool is_profile(const fs::path& path) {
  static const Patterns usual_names = {"*.cover", "*.coverprofile", "*.cover.gz", "*.out.gz"};
  return usual_names.matches(path.filename().native()) || first_bytes(path, 6) == "mode: ";
}

class GoTree {
 public:
  explicit GoTree(const Snapshot& snapshot) : snapshot_(snapshot) {
    for (const Snapshot::File& file : snapshot.files) {
      if (file.path.ends_with("_test.go")) tested_.emplace(folder_of(file.path));
      if (name_of(file.path) == "go.mod") modules_.add(folder_of(file.path), text_of(file.path));
    }
  }

  // The name itself if it fits no package with tests, or several.
  [[nodiscard]] std::string id_for(std::string_view name) const {
    if (const auto package = package_named(name)) return *package;
    const std::string_view test = name.substr(name.find_last_of("/.:") + 1);
    const std::string_view before = name.substr(0, name.size() - test.size());
    const auto package = package_named(before.substr(0, before.find_last_not_of("/.:") + 1));
    return package && is_go_test_name(test) ? fmt::format("{}::{}", *package, test)
                                            : std::string(name);
  }

  // What go.mod does not explain is left to the merge.
  [[nodiscard]] std::vector<std::string> paths_for(const std::string& spelling) const {
    std::vector<std::string> paths;
    for (const std::string& place : modules_.places_of(spelling)) {
      if (snapshot_.find(place)) paths.push_back(snapshot_.root / place);
    }
    return paths.empty() ? std::vector{spelling} : paths;
  }

  // Without -coverpkg, a profile leaves out what its tests ran in other packages. `packages` are
  // the import paths in profiles that each name only one.
  void require_no_imports_among(const std::set<std::string>& packages) const {
    std::set<std::string> folders;
    for (const std::string& package : packages) {
      for (std::string& place : modules_.places_of(package)) folders.insert(std::move(place));
    }
    for (const Snapshot::File& file : snapshot_.files) {
      const std::string folder(folder_of(file.path));
      if (!file.path.ends_with(".go") || !folders.contains(folder)) continue;
      const std::string text = text_of(file.path);
      for (const std::string& package : packages) {
        if (contains(text, '"' + package + '"') &&
            std::ranges::count(modules_.places_of(package), folder) == 0) {
          throw Failure(fmt::format("the profiles were made without -coverpkg: {} imports {}, "
                                    "which its profile leaves out",
                                    file.path, package),
                        std::string(recipe));
        }
      }
    }
  }

 private:
  [[nodiscard]] std::string text_of(const std::string& file) const {
    return try_read_file(snapshot_.root / file).value_or("");
  }

  [[nodiscard]] std::optional<std::string> package_named(std::string_view name) const {
    std::vector<std::string> places = modules_.places_of(name);
    places.push_back(join_path("", name));
    for (const auto& [folder, path] : modules_.list()) places.push_back(join_path(folder, name));
    std::erase_if(places, [&](const std::string& place) { return !tested_.contains(place); });
    const std::set<std::string> distinct(places.begin(), places.end());
    if (distinct.size() != 1) return std::nullopt;
    return container_for(join_path(places[0], "any_test.go"), Family::go);
  }

  const Snapshot& snapshot_;
  GoModules modules_;
  std::set<std::string> tested_;
};

// Returns the packages that the profile names.
std::set<std::string> read_report(const Report& report, const GoTree& tree, EvidenceLog& log) {
  if (report.test_name.empty()) {
    throw Failure(
        fmt::format("{} names no test, so it is aggregate coverage", report.path.string()),
        std::string(recipe));
  }
  const EvidenceLog::TestKey test = log.test(tree.id_for(report.test_name));
  const ReportText input(report.path);
  const GoProfile profile =
      input.text().empty() ? GoProfile{} : parse_go_profile(input.text(), report.path.native());
  // A test that panicked leaves no counts. It must keep running, as nothing is known of it.
  if (profile.empty()) log.results[test].outcome = Outcome::cut_short;
  std::set<std::string> packages;
  for (const auto& [spelling, lines] : profile) {
    packages.emplace(folder_of(spelling));
    for (const std::string& path : tree.paths_for(spelling)) {
      log.add(test, log.path(path), lines.empty() ? Touch::loaded : Touch::ran, lines);
    }
  }
  return packages;
}

}  // namespace

std::vector<Evidence> read_go(const ReadRequest& request) {
  ReportSet set = find_reports(request, "Go cover profile", is_profile);
  set.evidence.runner = "go";
  const GoTree tree(request.snapshot);
  Progress progress(request.listener, "reading " + set.evidence.label, set.total_size);
  std::vector<std::set<std::string>> named(set.reports.size());
  parallel_for(set.reports.size(), [&](size_t index, size_t worker) {
    named[index] = read_report(set.reports[index], tree, set.evidence.logs[worker]);
    progress.advance(set.reports[index].size);
  });
  if (std::ranges::all_of(named, [](const auto& packages) { return packages.size() <= 1; })) {
    std::set<std::string> all;
    for (std::set<std::string>& packages : named) all.merge(packages);
    tree.require_no_imports_among(all);
  }
  return set.finish();
}

}  // namespace testsift
