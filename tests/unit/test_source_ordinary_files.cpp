// Sources and manifests as people save them, and past the limits of docs/limits.md.
#include <gtest/gtest.h>

#include <algorithm>

#include "lib/source/facts.h"
#include "tests/unit/linked_tree.h"

namespace testsift {
namespace {

std::string repeated(std::string_view text, size_t count) {
  std::string whole;
  while (count-- > 0) whole += text;
  return whole;
}

std::string with_line_ends(std::string_view text, std::string_view end) {
  std::string result;
  for (const char letter : text) result += letter == '\n' ? end : std::string_view(&letter, 1);
  return result;
}

// `text` is Latin-1.
std::vector<std::string> ways_to_save(const std::string& text) {
  std::string little_endian = "\xFF\xFE";
  std::string big_endian = "\xFE\xFF";
  for (const char letter : with_line_ends(text, "\r\n")) {
    little_endian += {letter, '\0'};
    big_endian += {'\0', letter};
  }
  return {text,
          "\xEF\xBB\xBF" + text,
          with_line_ends(text, "\r\n"),
          with_line_ends(text, "\r"),
          little_endian,
          big_endian};
}

struct Case {
  std::string varied;
  Texts texts;
  std::string importer;
  std::string imported;
};

TEST(OrdinaryFiles, ImportsDoNotDependOnHowAFileWasSaved) {
  const std::vector<Case> cases = {
      {"a.py", {{"a.py", "# coding: latin-1\n# \xE9\nimport b\n"}}, "a.py", "b.py"},
      {"a.ts", {{"a.ts", "// \xE9\nimport './b'\n"}}, "a.ts", "b.ts"},
      {"a.vue", {{"a.vue", "<script>\nimport\n'./b'\n"}}, "a.vue", "b.ts"},
      {"a.c", {{"a.c", "#include <c>\n#include \"b.h\"\n"}}, "a.c", "b.h"},
      {"a.rb", {{"a.rb", "# \xE9\nrequire_relative 'b'\n"}}, "a.rb", "b.rb"},
      {"x/A.kt", {{"x/A.kt", "package p\n"}, {"y/B.kt", "import p.A\n"}}, "y/B.kt", "x/A.kt"},
      {"tsconfig.json",
       {{"tsconfig.json", "// \xE9\n{\"compilerOptions\": {\"paths\": {\"x\": [\"b.ts\"],}}}"},
        {"a.ts", "import 'x'"}},
       "a.ts",
       "b.ts"},
      {"package.json",
       {{"package.json", "{\"author\": \"Zo\xEB\",\n\"jest\": {\"setupFiles\": [\"./b.js\"]}}"},
        {"a.test.js", ""}},
       "a.test.js",
       "b.js"},
      {"go.mod",
       {{"go.mod", "module m\ngo 1.22\n"}, {"a.go", "package a\nimport \"m/b\"\n"}},
       "a.go",
       "b/b.go"},
      {".rspec",
       {{".rspec", "--require b\n"}, {"spec/a_spec.rb", ""}},
       "spec/a_spec.rb",
       "spec/b.rb"},
      {"Cargo.toml",
       {{"Cargo.toml", "# \xE9\n[package]\nname = 'a'\n[dependencies]\nb = '1'\n"},
        {"b/Cargo.toml", "[package]\nname = 'b'\n"},
        {"src/lib.rs", "use b::c;"}},
       "src/lib.rs",
       "b/src/lib.rs"},
  };
  for (const Case& each : cases) {
    for (const std::string& saved : ways_to_save(each.texts.at(each.varied))) {
      Texts texts = each.texts;
      texts[each.varied] = saved;
      texts.try_emplace(each.imported);
      EXPECT_TRUE(LinkedTree(texts).reached_from(each.importer).contains(each.imported))
          << each.varied << ": " << testing::PrintToString(saved);
    }
  }
}

TEST(Limits, AFileThatIsNotReadWholeMayImportAnything) {
  const std::pair<std::string, std::string> files[] = {
      {"read again and again.ts", repeated("/* ", 40'000)},
      {"in one endless step.java", repeated("a<", 20'000)},
      {"deep.rs", repeated("mod a{", 20'000) + repeated("}", 20'000)},
      {"long.py", "#" + std::string(size_t{4} << 20, 'a') + "\nimport b\n"},
  };
  for (const auto& [path, text] : files) {
    const SourceFacts facts = read_facts(path, text);
    EXPECT_EQ(facts.outline.parse, Parse::failed) << path;
    EXPECT_EQ(std::ranges::count(facts.imports, Import::Kind::computed, &Import::kind), 1) << path;
  }
}

TEST(Limits, AFileThatIsNotReadWholeStillNamesFiles) {
  const std::string text = "read('help.md');\nx = 1" + repeated(" + 1", 1100) + ";\n";
  const SourceFacts facts = read_facts("big.js", text);
  EXPECT_EQ(facts.outline.parse, Parse::failed);
  EXPECT_EQ(std::ranges::count(facts.imports, "help.md", &Import::specifier), 1);
}

TEST(Limits, CostlyButRealCodeIsParsed) {
  const std::string comments = repeated("    # total += price(item) * count\n", 1000);
  for (const std::string& text :
       {"def f():\n    a()\n" + comments + "    b()\n", "a = [" + repeated("1,", 100'000) + "]\n",
        "a = 1" + repeated(" + 1", 900) + "\n"}) {
    EXPECT_EQ(read_facts("a.py", text).outline.parse, Parse::parsed) << text.substr(0, 20);
  }
}

TEST(Limits, ADeepCargoManifestIsUnresolved) {
  for (const std::string& text :
       {repeated("a.", 100'000) + "a = 1", "a = " + repeated("[", 100'000)}) {
    const LinkedTree tree({{"Cargo.toml", text}, {"src/lib.rs", ""}});
    EXPECT_NE(tree.links("src/lib.rs").unresolved, "");
  }
}

TEST(Limits, ConfigsMayNestDeeplyAndExtendEachOther) {
  const std::string deep = repeated("[", 100'000) + R"("b.ts")" + repeated("]", 100'000);
  const LinkedTree tree(
      {{"tsconfig.json", R"({"extends": "./base.json"})"},
       {"base.json",
        R"({"extends": "./tsconfig.json", "compilerOptions": {"paths": {"x": )" + deep + "}}}"},
       {"a.ts", "import 'x'"},
       {"b.ts", ""}});
  EXPECT_TRUE(tree.imported_by("a.ts").contains("b.ts"));
}

}  // namespace
}  // namespace testsift
