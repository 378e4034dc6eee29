#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <random>

#include "lib/select/statement_diff.h"
#include "lib/source/facts.h"

namespace testsift {
namespace {

using testing::IsEmpty;
using testing::UnorderedElementsAre;

Statements statements_of(std::string_view text) {
  return read_facts("a.py", text, {.statements = true}).statements;
}

// Each difference as its kind and the first measured line of its statement, or of its neighbour.
std::vector<std::string> differences(std::string_view before, std::string_view after) {
  const Statements measured = statements_of(before);
  std::vector<std::string> found;
  for (const Difference& difference : diff_statements(measured, statements_of(after))) {
    constexpr auto kinds = std::to_array({"removed", "added", "notes"});
    found.push_back(fmt::format("{} {}", kinds.at(static_cast<size_t>(difference.kind)),
                                measured[difference.measured].lines.first));
  }
  return found;
}

TEST(StatementDiff, IgnoresCommentsLayoutAndLineEnds) {
  EXPECT_THAT(
      differences("from a import b, c\nX = f(1, 2)\n",
                  "\xEF\xBB\xBF# Why.\r\nfrom a import (\r\n  b,\r\n  c,\r\n)\r\nX = f(1,2)"),
      IsEmpty());
}

TEST(StatementDiff, FindsTheInnermostStatement) {
  EXPECT_THAT(differences("def f(n):\n  if n:\n    a()\n    b()\n",
                          "def f(n):\n  if n:\n    a()\n    c()\n"),
              UnorderedElementsAre("removed 4", "added 4"));
}

TEST(StatementDiff, KeepsNotesApartFromCode) {
  EXPECT_THAT(
      differences("def f(n):\n  return n\n", "def f(n: int) -> int:\n  'Doc.'\n  return n\n"),
      UnorderedElementsAre("notes 1"));
}

TEST(StatementDiff, SeesANameBecomeLocalWhereTheTextIsTheSame) {
  EXPECT_THAT(differences("def f():\n  print(x)\n  g()\n", "def f():\n  print(x)\n  x = g()\n"),
              testing::Contains("removed 2"));
}

TEST(StatementDiff, IsEmptyOnlyForEqualPrograms) {
  const auto program = [](std::mt19937& random) {
    std::string text = "def f():\n";
    for (size_t count = 1 + random() % 2; count > 0; --count) {
      const bool is_nested = random() % 2 == 0;
      text += fmt::format("{}  g({})\n", is_nested ? "  if c:\n  " : "", random() % 2);
    }
    return text;
  };
  for (uint32_t seed = 0; seed < 500; ++seed) {
    std::mt19937 random(seed);
    const std::string before = program(random);
    const std::string after = program(random);
    EXPECT_EQ(differences(before, after).empty(), before == after) << before << after;
  }
}

}  // namespace
}  // namespace testsift
