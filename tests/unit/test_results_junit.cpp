#include <gtest/gtest.h>

#include "formats/results/junit.h"
#include "lib/base/failure.h"

namespace testsift {
namespace {

constexpr std::string_view nested = R"(<?xml version="1.0"?>
<testsuites>
  <testcase name="loose" classname="test" time="0.25" file="/repo/a.test.ts"/>
  <testsuite name="b.test.ts" file="b.test.ts">
    <testsuite name="calc"><testcase name="a &gt; b" classname="calc"/></testsuite>
  </testsuite>
</testsuites>)";

TestResult result_of(const std::string& test) {
  return parse_junit("<testsuite>" + test + "</testsuite>", "report").at(0).result;
}

TEST(Junit, FindsCasesAtAnyDepth) {
  const std::vector<JunitCase> cases = parse_junit(nested, "report");
  ASSERT_EQ(cases.size(), 2U);
  EXPECT_EQ(cases[0].file, "/repo/a.test.ts");
  EXPECT_EQ(cases[0].suite, "");
  EXPECT_EQ(cases[1].name, "a > b");
  EXPECT_EQ(cases[1].class_name, "calc");
  EXPECT_EQ(cases[1].file, "b.test.ts");
  EXPECT_EQ(cases[1].suite, "b.test.ts");
}

TEST(Junit, ReadsEachDialectsOutcomes) {
  EXPECT_EQ(result_of("<testcase/>").outcome, Outcome::passed);
  EXPECT_EQ(result_of("<testcase><flakyFailure/></testcase>").outcome, Outcome::passed);
  EXPECT_EQ(result_of("<testcase><failure/></testcase>").outcome, Outcome::failed);
  EXPECT_EQ(result_of("<testcase><skipped/><error/></testcase>").outcome, Outcome::failed);
  EXPECT_EQ(result_of("<testcase status='fail'/>").outcome, Outcome::failed);
  EXPECT_EQ(result_of("<testcase><skipped/></testcase>").outcome, Outcome::skipped);
  EXPECT_EQ(result_of("<testcase status='disabled'/>").outcome, Outcome::skipped);
  EXPECT_EQ(result_of("<testcase status='notrun'/>").outcome, Outcome::skipped);
}

TEST(Junit, KeepsOnlyPlausibleDurations) {
  EXPECT_EQ(result_of("<testcase time='0.25'/>").microseconds, 250'000U);
  EXPECT_EQ(result_of("<testcase time='1,234.5'/>").microseconds, 1'234'500'000U);
  EXPECT_EQ(result_of("<testcase time='1.234,5'/>").microseconds, 1'234'500'000U);
  EXPECT_EQ(result_of("<testcase time='0,25'/>").microseconds, 250'000U);
  for (const std::string time : {"", "soon", "-1", "nan", "1e300"}) {
    EXPECT_EQ(result_of("<testcase time='" + time + "'/>").microseconds, std::nullopt) << time;
  }
}

TEST(Junit, RefusesEveryTruncation) {
  for (size_t size = 0; size < nested.size(); ++size) {
    EXPECT_THROW(parse_junit(nested.substr(0, size), "report"), Failure) << size;
  }
}

TEST(Junit, RefusesDeepNesting) {
  std::string xml = "<testcase/>";
  for (int depth = 0; depth < 300; ++depth) xml = "<testsuite>" + xml + "</testsuite>";
  EXPECT_THROW(parse_junit(xml, "report"), Failure);
}

TEST(Junit, RefusesOtherXml) {
  EXPECT_THROW(parse_junit("<coverage/>", "report"), Failure);
}

}  // namespace
}  // namespace testsift
