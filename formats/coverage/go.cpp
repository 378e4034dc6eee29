// A folder of Go cover profiles, one for each test or package. A profile names no test, so its
// place does: PACKAGE/TestName.out or PACKAGE.out, where PACKAGE is a folder or an import path.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/coverage/go_profile.h"
#include "formats/coverage/recognise.h"
#include "formats/coverage/report_text.h"
#include "formats/coverage/reports.h"
#include "lib/base/failure.h"
#include "lib/base/files.h"
#include "lib/base/memo.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/model/suites.h"

namespace testsift {
namespace {

constexpr std::string_view recipe =
    "for each package or test, run `go test -coverpkg=./... "
    "-coverprofile=DIR/PACKAGE/TestName.out` "
    "and pass --from go:DIR; or let `testsift record` do it";

bool is_profile(std::string_view name, const std::string& path) {
  if (name.ends_with(".cover") || name.ends_with(".coverprofile")) return true;
  // A test that was killed leaves an empty file, which only its name gives away.
  const std::string_view stem = without_extension(name);
  const std::string_view test = name_of(path).substr(0, stem.size()).substr(stem.rfind('.') + 1);
  if (name.ends_with(".out") &&
      (name.size() < name_of(path).size() || (is_go_test_name(test) && start_of(path).empty()))) {
    return true;
  }
  return starts_like_go_profile(start_of(path));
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
      for (const std::string_view package : split(text, '"')) {
        if (packages.contains(std::string(package)) &&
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

// Reads the profiles that fall to one worker.
class ProfileReader {
 public:
  ProfileReader(const GoTree& tree, EvidenceLog& log) : tree_(tree), log_(log) {}

  // Returns the packages that the profile names, or two of them.
  std::set<std::string> read(const Report& report) {
    if (report.test_name.empty()) {
      throw Failure(fmt::format("{} names no test, so it is aggregate coverage", report.path),
                    std::string(recipe));
    }
    const EvidenceLog::TestKey test = log_.test(tree_.id_for(report.test_name));
    std::set<std::string> packages;
    const auto add_file = [&](std::string_view spelling, const LineSet& lines) {
      if (packages.size() < 2) packages.emplace(folder_of(spelling));
      for (const EvidenceLog::PathKey path : keys_for(spelling)) {
        log_.add(test, path, lines.empty() ? Touch::loaded : Touch::ran, lines);
      }
    };
    const ReportText input(report.path);
    if (!trim(input.text()).empty()) read_go_profile(input.text(), report.path, add_file);
    // A test that panicked leaves no counts. It must keep running, as nothing is known of it.
    if (packages.empty()) log_.results[test].outcome = Outcome::cut_short;
    return packages;
  }

 private:
  const std::vector<EvidenceLog::PathKey>& keys_for(std::string_view spelling) {
    return keys_.get(spelling, [&] {
      std::vector<EvidenceLog::PathKey> keys;
      for (const std::string& path : tree_.paths_for(std::string(spelling))) {
        keys.push_back(log_.path(path));
      }
      return keys;
    });
  }

  const GoTree& tree_;
  EvidenceLog& log_;
  Memo<std::vector<EvidenceLog::PathKey>> keys_;
};

}  // namespace

std::vector<Evidence> read_go(const ReadRequest& request) {
  ReportSet set(request, {"go", "Go cover profile", is_profile});
  set.evidence.runner = "go";
  const GoTree tree(request.snapshot);
  std::vector<ProfileReader> readers;
  readers.reserve(set.evidence.logs.size());
  for (EvidenceLog& log : set.evidence.logs) readers.emplace_back(tree, log);
  std::vector<std::set<std::string>> named(set.reports.size());
  set.for_each([&](const Report& report, size_t worker) {
    named[&report - set.reports.data()] = readers[worker].read(report);
  });
  if (std::ranges::all_of(named, [](const auto& packages) { return packages.size() <= 1; })) {
    std::set<std::string> all;
    for (std::set<std::string>& packages : named) all.merge(packages);
    tree.require_no_imports_among(all);
  }
  return set.finish();
}

}  // namespace testsift
