#include <gtest/gtest.h>

#include "lib/runners/javascript/scripts.h"

namespace testsift {
namespace {

std::string command(const Scripts& scripts, std::string_view runner) {
  return join_steps(test_steps(scripts, runner));
}

TEST(JavaScriptScripts, KeepsBuildsAndDropsChecks) {
  const Scripts scripts = {{"pretest", "tsc"},
                           {"test", "eslint . && tsc --noEmit && npm run unit && tsd"},
                           {"unit", "c8 -r lcov node --test dist"}};
  EXPECT_EQ(command(scripts, "node"), "tsc && node --test dist");
  EXPECT_EQ(command(scripts, "jest"), "");
}

TEST(JavaScriptScripts, LeavesOtherScriptsToThePackageManager) {
  const Scripts scripts = {{"test", "pnpm lint && pnpm build && yarn unit --silent"},
                           {"lint", "eslint --env jest ."},
                           {"build", "unbuild"},
                           {"unit", "vitest run"}};
  EXPECT_EQ(command(scripts, "vitest"), "pnpm build && vitest run --silent");
}

TEST(JavaScriptScripts, SeparatesTwoRunners) {
  const Scripts scripts = {
      {"test", "run-s 'test:*'"}, {"test:a", "jest -c a.js"}, {"test:b", "vitest"}};
  EXPECT_EQ(command(scripts, "jest"), "jest -c a.js");
  EXPECT_EQ(command(scripts, "vitest"), "vitest");
}

TEST(JavaScriptScripts, KeepsQuotedTextWhole) {
  const std::string script = R"(A="x &&  y" jest -t 'a\' $(ls  b && ls c) d\ e)";
  ASSERT_EQ(split_steps(script).size(), 1);
  EXPECT_EQ(command({{"test", script}}, "jest"), script);
  EXPECT_EQ(join_steps(split_steps("a&&b \"open")), "a && b \"open");
  const std::string_view with_nul("a\0 \0 b", 6);
  EXPECT_EQ(split_steps(with_nul).at(0).size(), 3);
}

TEST(JavaScriptScripts, KnowsEachRunnerByItsProgram) {
  const auto runner = [](std::string_view script) { return runner_of(split_steps(script).at(0)); };
  EXPECT_EQ(runner("node --experimental-vm-modules node_modules/jest/bin/jest.js"), "jest");
  EXPECT_EQ(runner("cross-env CI=1 react-scripts test"), "jest");
  EXPECT_EQ(runner("tsx --test src/*.test.ts"), "node");
  EXPECT_EQ(runner("deno test -A"), "deno");
  EXPECT_EQ(runner("bun test"), "bun");
  EXPECT_EQ(runner("bun run test"), "");
  EXPECT_EQ(runner("RUNNER=tools/jest mocha"), "");
}

TEST(JavaScriptScripts, FallsBackOnTheUnitTestScript) {
  EXPECT_EQ(command({{"test", "turbo test"}, {"test:unit", "vitest"}}, "vitest"), "vitest");
  EXPECT_EQ(command({{"test", "vitest"}, {"test:ci", "jest"}}, "jest"), "");
}

TEST(JavaScriptScripts, NamesWhatFollowsTheLastRunner) {
  const Scripts scripts = {{"test", "tsc && jest && tsd && mocha"}, {"posttest", "sh e2e.sh"}};
  EXPECT_EQ(join_steps(later_steps(scripts)), "mocha && sh e2e.sh");
  EXPECT_TRUE(later_steps({{"test", "jest && tsc && vitest && eslint ."}}).empty());
}

TEST(JavaScriptScripts, SurvivesScriptsThatNameEachOther) {
  EXPECT_EQ(command({{"test", "npm run again"}, {"again", "npm test"}}, "jest"), "");
}

}  // namespace
}  // namespace testsift
