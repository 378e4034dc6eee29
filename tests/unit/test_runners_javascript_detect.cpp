#include <gmock/gmock.h>

#include "lib/runners/drivers.h"

namespace testsift {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Files = std::map<std::string, std::string>;

std::vector<std::string> roots(std::string_view runner, const Files& files) {
  const ScratchFolder folder;
  Checkout checkout{.root = folder.path()};
  for (const auto& [name, text] : files) {
    fs::create_directories((checkout.root / name).parent_path());
    write_file(checkout.root / name, text);
    checkout.files.push_back(name);
  }
  std::vector<std::string> found;
  for (const Suite& suite : find_driver(runner)->detect(checkout)) {
    found.push_back(suite.root.value_or("none"));
  }
  return found;
}

TEST(JavaScriptDetect, EachWorkspaceRunsItsOwnScript) {
  const Files files = {
      {"package.json",
       R"({"scripts": {"test": "npm test --workspaces"}, "devDependencies": {"jest": "*"}})"},
      {"api/package.json", R"({"scripts": {"test": "jest"}})"},
      {"api/a.test.js", ""},
      {"web/package.json", R"({"scripts": {"test": "vitest"}})"},
      {"web/a.test.js", ""},
      {"web/fixtures/app/package.json", R"({"scripts": {"test": "jest"}})"}};
  EXPECT_THAT(roots("jest", files), ElementsAre("api"));
  EXPECT_THAT(roots("vitest", files), ElementsAre("web"));
  EXPECT_THAT(roots("node", files), IsEmpty());
}

TEST(JavaScriptDetect, AConfigCoversThePackagesBelowIt) {
  const Files files = {{"package.json", "{}"},
                       {"vitest.config.ts", ""},
                       {"lib/package.json", R"({"devDependencies": {"vitest": "*"}})"},
                       {"lib/a.test.ts", ""}};
  EXPECT_THAT(roots("vitest", files), ElementsAre(""));
}

TEST(JavaScriptDetect, ALockfileAloneDoesNotOutweighAnotherRunner) {
  Files files = {{"package.json", "{}"}, {"bun.lock", ""}, {"a.test.ts", ""}};
  EXPECT_THAT(roots("bun", files), ElementsAre(""));
  files["package.json"] = R"({"devDependencies": {"vitest": "*"}})";
  EXPECT_THAT(roots("bun", files), IsEmpty());
}

TEST(JavaScriptDetect, ImportsRevealNodeUnlessAnotherRuntimeIsNamed) {
  Files files = {{"package.json", "{}"}, {"test/a.js", "require('node:test')"}};
  EXPECT_THAT(roots("node", files), ElementsAre(""));
  files["deno.jsonc"] = "// Tasks\n{\"tasks\": {\"test\": {\"command\": \"deno test\"}}}";
  EXPECT_THAT(roots("node", files), IsEmpty());
  EXPECT_THAT(roots("deno", files), ElementsAre(""));
}

TEST(JavaScriptDetect, AMalformedManifestSaysNothing) {
  for (const char* text : {"", "{", "[]", R"({"scripts": 1})", R"({"scripts": {"test": [1]}})"}) {
    EXPECT_THAT(roots("jest", {{"package.json", text}, {"a.test.js", ""}}), IsEmpty()) << text;
  }
}

}  // namespace
}  // namespace testsift
