#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "lib/merge/foreign_paths.h"

namespace testsift {
namespace {

using Texts = std::vector<std::string>;

// For each foreign path, the files that it may be, joined by "|".
Texts match(const Texts& tracked, const Texts& foreign) {
  Snapshot snapshot;
  for (const std::string& path : tracked) snapshot.files.push_back({path});
  SuffixIndex index(snapshot, false);
  Texts answers;
  for (const std::vector<NodeId>& files :
       match_foreign_paths({foreign, Texts{""}}, snapshot, index)) {
    Texts paths;
    for (const NodeId file : files) paths.push_back(tracked[file]);
    answers.push_back(fmt::to_string(fmt::join(paths, "|")));
  }
  return answers;
}

}  // namespace

TEST(ForeignPaths, TheMajorityPlacesTheCheckout) {
  EXPECT_EQ(match({"app/src/a.py", "src/a.py", "src/b.py"},
                  {"builds/app/src/a.py", "builds/app/src/b.py", "usr/lib/python/b.py"}),
            (Texts{"src/a.py", "src/b.py", ""}));
}

TEST(ForeignPaths, AMountMayBeASubfolder) {
  EXPECT_EQ(match({"api/main.py", "api/pkg/a.py", "web/main.py"}, {"app/main.py", "app/pkg/a.py"}),
            (Texts{"api/main.py", "api/pkg/a.py"}));
}

TEST(ForeignPaths, ATieNamesBothFiles) {
  EXPECT_EQ(match({"api/src/a.py", "web/src/a.py"}, {"app/src/a.py"}),
            Texts{"api/src/a.py|web/src/a.py"});
}

TEST(ForeignPaths, AnInstalledCopyIsOursButADependencyIsNot) {
  EXPECT_EQ(match({"src/shop/__init__.py", "src/shop/six/a.py", "src/shop/util.py"},
                  {"venv/site-packages/shop/util.py", "venv/site-packages/six/a.py",
                   "venv/site-packages/other/util.py", "app/node_modules/src/shop/util.py"}),
            (Texts{"src/shop/util.py", "", "", ""}));
}

}  // namespace testsift
