#include <gtest/gtest.h>

#include <set>

#include "formats/coverage/reader.h"
#include "lib/base/failure.h"
#include "lib/base/files.h"

namespace testsift {
namespace {

using Files = std::map<std::string, std::string>;
using Touches = std::set<std::string>;

class Reading : public testing::Test {
 protected:
  void put(const std::string& name, std::string_view text) {
    fs::create_directories((snapshot_.root / name).parent_path());
    write_file(snapshot_.root / name, text);
  }

  void track(const Files& files) {
    for (const auto& [name, text] : files) {
      put(name, text);
      snapshot_.files.push_back({name});
    }
  }

  // Each touch as `TEST PATH LINE...`.
  Touches read(const std::string& kind, const std::string& place) {
    const CoverageSource source = parse_source(kind + ":" + (snapshot_.root / place).string());
    Touches touches;
    const std::vector<Evidence> sources = source.reader->read({source.path, snapshot_, {}});
    for (const EvidenceLog& log : sources.at(0).logs) {
      for (const auto& [test, result] : log.results) results[log.tests()[test]] = result;
      log.for_each([&](const EvidenceLog::Entry& entry) {
        const fs::path path = log.paths()[entry.path];
        std::string text =
            log.tests()[entry.test] + " " + path.lexically_proximate(snapshot_.root).string();
        const LineSet lines = LineSet::unpacked(entry.packed_lines);
        for (const uint32_t line : lines.list()) text += " " + std::to_string(line);
        touches.insert(text);
      });
    }
    return touches;
  }

  std::map<std::string, TestResult> results;

 private:
  ScratchFolder scratch_;
  Snapshot snapshot_{.root = fs::canonical(scratch_.path())};
};

class GoReader : public Reading {
 protected:
  void SetUp() override {
    track({{"svc/go.mod", "module a.com/m\n"},
           {"svc/main.go", "import \"a.com/m/calc\""},
           {"svc/main_test.go", ""},
           {"svc/calc/calc.go", ""},
           {"svc/calc/calc_test.go", ""}});
  }
};

constexpr std::string_view calc_profile = "mode: set\na.com/m/calc/calc.go:3.1,4.2 1 1\n";

TEST_F(GoReader, NamesTestsAndPackagesByPlace) {
  for (const char* name : {"a.com/m/calc/TestA.out", "calc.TestB.cover", "svc/calc/cover.out"}) {
    put(std::string("cov/") + name, calc_profile);
  }
  put("cov/a.com/m/TestC.out",
      "mode: set\na.com/m/calc/calc.go:3.1,4.2 1 0\nother/x.go:1.1,1.2 1 1\n");
  EXPECT_EQ(read("go", "cov"),
            (Touches{"./svc/calc::TestA svc/calc/calc.go 3 4",
                     "./svc/calc::TestB svc/calc/calc.go 3 4", "./svc/calc svc/calc/calc.go 3 4",
                     "./svc::TestC svc/calc/calc.go", "./svc::TestC other/x.go 1"}));
}

TEST_F(GoReader, KeepsRunningATestThatLeftNoCounts) {
  put("cov/calc/TestA.cover", "");
  put("cov/calc/TestB.out", "");
  put("cov/calc/errors.out", "");
  EXPECT_EQ(read("go", "cov"), Touches{});
  EXPECT_EQ(results.size(), 2U);
  EXPECT_EQ(results.at("./svc/calc::TestB").outcome, Outcome::cut_short);
  EXPECT_EQ(results.at("./svc/calc::TestA").outcome, Outcome::cut_short);
}

TEST_F(GoReader, RefusesAnAggregate) {
  put("all.out", calc_profile);
  EXPECT_THROW(read("go", "all.out"), Failure);
}

TEST_F(GoReader, RefusesProfilesMadeWithoutCoverpkg) {
  put("cov/calc.out", calc_profile);
  put("cov/svc.out", "mode: set\na.com/m/main.go:3.1,4.2 1 1\n");
  EXPECT_THROW(read("go", "cov"), Failure);
}

using TestwiseReader = Reading;

constexpr std::string_view version_1 = R"({"tests": [
  {"uniformPath": "x/ATest/adds", "duration": 2, "result": "FAILURE", "paths": [{"path": "x", "files": [
    {"fileName": "A.java", "coveredLines": "3,5-6"}, {"fileName": "ATest.java", "coveredLines": "9"}]}]},
  {"uniformPath": "x/ATest/never"}]})";

TEST_F(TestwiseReader, FindsPackagePathsUnderEverySourceFolder) {
  track(
      {{"a/src/main/java/x/A.java", ""}, {"a/src/test/java/x/ATest.java", ""}, {"b/y/A.java", ""}});
  put("report.json", version_1);
  EXPECT_EQ(read("testwise", "report.json"),
            (Touches{"x/ATest/adds a/src/main/java/x/A.java 3 5 6",
                     "x/ATest/adds a/src/test/java/x/ATest.java 9"}));
  EXPECT_EQ(results.at("x/ATest/adds").outcome, Outcome::failed);
  EXPECT_EQ(results.at("x/ATest/adds").microseconds, 2'000'000U);
  EXPECT_EQ(results.at("x/ATest/never").outcome, Outcome::skipped);
}

TEST_F(TestwiseReader, ReadsVersion2) {
  put("report.json", R"({"version": 2, "files": [{"path": "a.c"}, {"path": "b.c"}],
    "tests": [{"uniformPath": "t", "result": "PASSED", "coverage": {"1": "1-2"}}]})");
  EXPECT_EQ(read("testwise", "report.json"), Touches{"t b.c 1 2"});
}

TEST_F(TestwiseReader, ReadsMembersInAnyOrder) {
  put("report.json", R"({"tests": [{"coverage": {"0": "1"}, "paths": [{"files": [
    {"coveredLines": " 2 - 3, 5", "fileName": "\u0062.c"}], "path": "x/"}], "duration": null,
    "uniformPath": "t"}], "other": {"tests": 1}, "files": [{"path": "a.c"}]})");
  EXPECT_EQ(read("testwise", "report.json"), (Touches{"t a.c 1", "t x/b.c 2 3 5"}));
}

TEST_F(TestwiseReader, TakesAPartialReportOnlyBesideAFullOne) {
  put("cov/rerun.json",
      R"({"partial": true, "tests": [{"uniformPath": "t", "result": "PASSED"}]})");
  EXPECT_THROW(read("testwise", "cov"), Failure);
  put("cov/full.json", version_1);
  read("testwise", "cov");
  EXPECT_EQ(results.size(), 3U);
}

TEST_F(TestwiseReader, RefusesTruncatedAndMalformedReports) {
  std::vector<std::string> reports = {
      "[]", "{}", R"({"tests": [{}]})", R"({"tests": [3]})",
      R"({"tests": [{"uniformPath": "t", "coverage": {"0": "1"}}]})"};
  for (const std::string lines : {"x", "3-1", "1-", "-1", "1-99999999999"}) {
    reports.push_back(
        R"({"files": [{"path": "a"}], "tests": [{"uniformPath": "t", "coverage": {"0": ")" + lines +
        "\"}}]}");
  }
  for (size_t size = 0; size < version_1.size(); ++size)
    reports.emplace_back(version_1.substr(0, size));
  for (const std::string& report : reports) {
    put("report.json", report);
    EXPECT_THROW(read("testwise", "report.json"), Failure) << report;
  }
}

}  // namespace
}  // namespace testsift
