// What the drivers for Rust, C++ and Java read, and the arguments that their runners are given.
#include <gtest/gtest.h>

#include "lib/runners/cargo/coverage.h"
#include "lib/runners/ctest/gcov.h"
#include "lib/runners/runner.h"

namespace testsift {
namespace {

using Lines = std::vector<uint32_t>;
using Words = std::vector<std::string>;

PassableIds arguments_for(std::string_view format, const Words& ids) {
  return find_runner(format)->arguments({.ids = ids});
}

TEST(CargoCoverage, DistrustsConstAndUncountedFunctions) {
  constexpr std::string_view source = R"(pub const fn twice(x: u8) -> u8 {
}
fn counted() {
}
async fn rewritten() {
}
#[cfg(test)]
mod tests {
    fn absent() {}
})";
  LineSet counted;
  counted.add({1, 4});
  EXPECT_EQ(cargo::uncounted_functions(source, counted).list(), (Lines{1, 2, 5, 6}));
}

constexpr std::string_view gcov_report =
    R"({"current_working_directory":"/repo/build","files":[)"
    R"({"file":"../a.c","functions":[{"start_line":1,"end_line":3}],)"
    R"("lines":[{"line_number":1,"count":2},{"line_number":2,"count":0}]},)"
    R"({"file":"/usr/x.h","functions":[],"lines":[]}]})";

TEST(Gcov, KeepsTheCheckoutsLinesAndFunctions) {
  std::map<std::string, ctest::FileCoverage> files;
  ASSERT_TRUE(ctest::add_gcov_report(gcov_report, {"/repo", {"a.c"}}, files));
  ASSERT_EQ(files.size(), 1U);
  EXPECT_EQ(files["a.c"].ran.list(), Lines{1});
  EXPECT_EQ(files["a.c"].functions, (std::set<LineRange>{{1, 3}}));
}

TEST(Gcov, RefusesEveryTruncationAndOtherJson) {
  std::map<std::string, ctest::FileCoverage> files;
  for (size_t size = 0; size < gcov_report.size(); ++size) {
    EXPECT_FALSE(ctest::add_gcov_report(gcov_report.substr(0, size), {"/repo"}, files)) << size;
  }
  EXPECT_FALSE(ctest::add_gcov_report("[1]", {"/repo"}, files));
}

TEST(Gcov, FindsFunctionsThatTheCompilerMayRun) {
  constexpr std::string_view source =
      "constexpr int n = 1;\nint plain() {}\nLIB_CONSTEXPR int\nfolded() {}\n";
  EXPECT_EQ(ctest::constant_functions(source, {{2, 2}, {4, 4}}).list(), Lines{4});
}

TEST(RunnerArguments, NextestTakesNamesAsText) {
  EXPECT_EQ(
      arguments_for("nextest", {"src/lib.rs::(doctests)", "src/lib.rs::a::b (c)", "tests/api.rs"}),
      (Words{"--filterset=kind(test)", R"(--filterset=test(=a::b\u{20}(c\u{29}))"}));
  EXPECT_EQ(arguments_for("nextest", {"elsewhere/root.rs"}), std::nullopt);
}

TEST(RunnerArguments, CtestTakesNamesAsText) {
  EXPECT_EQ(arguments_for("ctest", {"A.b/(1+1)", "unit::c"}),
            (Words{"--no-tests=error", "-R", R"(^(A\.b/\(1\+1\)|c|unit::c)$)"}));
  EXPECT_EQ(arguments_for("ctest", {"unit::(all)"}), std::nullopt);
  EXPECT_EQ(arguments_for("ctest", {"tests/a_test.cpp"}), std::nullopt);
  EXPECT_EQ(arguments_for("ctest", {"unit::" + std::string(30'000, 'a')}), std::nullopt);
}

TEST(RunnerArguments, MavenWidensToClasses) {
  EXPECT_EQ(arguments_for("maven", {"a/src/test/java/ATest.java", "com/x/BTest/adds"})->at(0),
            "-Dtest=ATest,ATest$*,BTest,BTest$*");
  EXPECT_EQ(arguments_for("maven", {"free text"}), std::nullopt);
}

}  // namespace
}  // namespace testsift
