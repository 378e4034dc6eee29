#include <gtest/gtest.h>

#include <random>
#include <string>

#include "lib/base/text.h"
#include "lib/source/facts.h"
#include "tests/unit/outline_cases.h"

namespace testsift {
namespace {

// In `text`, each `1` is in a declaration and each `2` is in a function's body.
struct Sample {
  std::string_view path;
  std::string_view comment;
  std::string_view text;
};

constexpr std::string_view script =
    "const a = [1, 'x1', `1${b1}`];\nclass C1 {\n  f1(d = 1) {\n    if (d > 2) {\n"
    "      return `2${e2}2` + /2/;\n    }\n    return g2(() => '2');\n  }\n}\n";

constexpr Sample samples[] = {
    {"a.py", "#",
     "A = [1, 'x1', f'{b1:1}']\nclass C1:\n    @d1\n    def f1(self, e=1):\n        'Doc 1.'\n"
     "        if e > 2:\n            return f'2{e:2}\\n2'\n        return g2(lambda: 2)\n"},
    {"a.js", "//", script},
    {"a.ts", "//", script},
    {"a.tsx", "//", script},
    {"a.go", "//",
     "package a1\nconst A = 1\nfunc (c *C1) F1(d [1]int) string {\n\tif d[2] > 2 {\n"
     "\t\treturn \"2\\n2\"\n\t}\n\treturn g2(`2`, '2')\n}\n"},
    {"a.rb", "#",
     "A = [1, :x1, %w[1 1]]\nclass C1\n  def f1(d = 1)\n    return \"2#{e2}2\" if d > 2\n"
     "    g2(/2/) { |h| h + 2 }\n  end\nend\n"},
    {"A.java", "//",
     "class C1 {\n  static int a = 1;\n  @D(1)\n  String f1(int e) {\n    if (e > 2) {\n"
     "      return \"2\\n2\";\n    }\n    return g2(() -> '2');\n  }\n}\n"},
    {"a.rs", "//",
     "const A: u8 = 1;\nimpl C1 {\n    #[d(1)]\n    fn f1(e: [u8; 1]) -> S1 {\n"
     "        m!(2, \"2\");\n        g2(r\"2\", |h| h + 2)\n    }\n}\n"},
};

Outline outline_of(const Sample& sample, std::string_view text) {
  return read_facts(sample.path, text).outline;
}

// The same program, with comments, blank lines, CRLF and a byte order mark here and there.
std::string relaid(const Sample& sample, std::string_view text, std::mt19937& random) {
  std::string result = random() % 2 == 0 ? "\xEF\xBB\xBF" : "";
  for (const std::string_view line : split_lines(text)) {
    const std::string_view indentation = line.substr(0, line.find_first_not_of(" \t"));
    if (random() % 3 == 0) result.append(indentation).append(sample.comment).append(" note\n");
    if (random() % 3 == 0) result += "\n";
    result += line;
    if (random() % 3 == 0) result.append("  ").append(sample.comment).append(" note");
    result += random() % 2 == 0 ? "\r\n" : "\n";
  }
  return result;
}

TEST(SourceFacts, EachEditChangesTheHashOfItsPlaceUnderAnyLayout) {
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): failures must repeat.
  for (const Sample& sample : samples) {
    const Outline before = outline_of(sample, sample.text);
    ASSERT_EQ(before.functions.size(), 1) << sample.path;
    for (size_t at = 0; (at = sample.text.find_first_of("12", at)) != std::string::npos; ++at) {
      const std::string same = relaid(sample, sample.text, random);
      EXPECT_EQ(compare_outlines(before, outline_of(sample, same)), Edited::layout) << same;

      std::string edited(sample.text);
      edited[at] = static_cast<char>('3' + random() % 5);
      edited = relaid(sample, edited, random);
      EXPECT_EQ(compare_outlines(before, outline_of(sample, edited)),
                sample.text[at] == '1' ? Edited::declaration : Edited::body)
          << edited;
    }
  }
}

TEST(SourceFacts, DamagedTextNeverPassesForTheOriginal) {
  std::mt19937 random(5);  // NOLINT(bugprone-random-generator-seed): failures must repeat.
  for (const Sample& sample : samples) {
    const Outline before = outline_of(sample, sample.text);
    for (int round = 0; round < 200; ++round) {
      std::string damaged(sample.text);
      const size_t at = damaged.find_first_not_of(" \t\n", random() % (damaged.size() - 1));
      damaged[at] = static_cast<char>(damaged[at] ^ (1 + random() % 255));
      EXPECT_NE(compare_outlines(before, outline_of(sample, damaged)), Edited::layout) << damaged;
    }
  }
}

TEST(SourceFacts, GivesNoOutlineForWhatIsNotPlainSource) {
  using namespace std::string_literals;
  const std::string deep = "a = " + std::string(20'000, '[') + std::string(20'000, ']');
  const std::string long_comment = "#" + std::string(size_t{4} << 20, 'a');
  for (const std::string& text : {"def f(:\n"s, "a = '\0'\n"s, "\xFF\xFEx\0\n\0"s, "# a\rb = 1\n"s,
                                  "# \xE9\n"s, deep, long_comment}) {
    const Outline outline = read_facts("a.py", text).outline;
    EXPECT_EQ(outline.parse, Parse::failed) << text.substr(0, 20);
    EXPECT_EQ(outline.code_hash, 0);
  }
}

TEST(SourceFacts, SurvivesWhatOverflowsAGrammarsScanner) {
  std::string blocks;
  for (size_t depth = 0; depth < 600; ++depth) blocks += std::string(depth, ' ') + "if 'a':\n";
  EXPECT_EQ(read_facts("a.py", blocks).outline.parse, Parse::failed);
  const std::string name(300, 'A');
  EXPECT_EQ(read_facts("a.rb", "a <<" + name + "\n" + name + "\n").outline.parse, Parse::failed);
}

TEST(SourceFacts, KeepsTheImportsOfAFileThatDoesNotParse) {
  EXPECT_FALSE(read_facts("a.py", "import b\ndef f(:\n").imports.empty());
}

TEST(SourceFacts, CountsTheLinesOfAnyFile) {
  EXPECT_EQ(read_facts("a.txt", "").outline.line_count, 0);
  EXPECT_EQ(read_facts("a.txt", "a\nb").outline.line_count, 2);
  EXPECT_EQ(read_facts("a.py", "(\r\n\r\n").outline.line_count, 2);
}

TEST(SourceFacts, KnowsFamiliesWithAndWithoutAGrammar) {
  EXPECT_EQ(family_of("a/b.d.mts"), Family::javascript);
  EXPECT_EQ(family_of("a.py/README"), Family::none);
  EXPECT_EQ(family_of("a.hpp"), Family::c);
  EXPECT_EQ(read_facts("a.hpp", "int a;").outline.parse, Parse::no_grammar);
}

}  // namespace
}  // namespace testsift
