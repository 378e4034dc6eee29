#include <gtest/gtest.h>

#include "lib/source/facts.h"
#include "lib/suites/line_moves.h"

namespace testsift {
namespace {

using Lines = std::vector<uint32_t>;

OutlinedText python(std::string_view text) {
  return {text, read_facts("a.py", text).outline};
}

Lines moved(uint32_t line, const OutlinedText& before, std::string_view after) {
  LineSet lines;
  lines.add(line);
  return LineMoves(before, python(after)).apply(lines).list();
}

constexpr std::string_view one_function = "def f():\n  a()\n  b()\n";

TEST(LineMoves, AnUnchangedBodyShifts) {
  EXPECT_EQ(moved(3, python(one_function), "# x\n# y\ndef f():\n  a()\n  b()\n"), Lines{5});
}

TEST(LineMoves, LinesStayWithTheirFunctionBesideItsTwin) {
  const std::string twin = "def g():\n  a()\n  b()\n";
  EXPECT_EQ(moved(2, python(one_function), std::string(one_function) + twin), Lines{2});
  EXPECT_EQ(moved(2, python(one_function), twin + std::string(one_function)), Lines{5});
}

TEST(LineMoves, ALineOfAnEditedBodyStandsForAllOfIt) {
  EXPECT_EQ(moved(2, python(one_function), "def f():\n  a(\n  )\n  b()\n"), (Lines{2, 3, 4}));
}

TEST(LineMoves, ANewFunctionDoesNotInheritTopLevelLines) {
  EXPECT_EQ(moved(1, python("X = 1\n"), "X = 1\ndef f():\n  a()\n"), (Lines{1, 2}));
}

TEST(LineMoves, ABodyIsFollowedOffAndOntoItsDeclaration) {
  EXPECT_EQ(moved(1, python("def f(): a()\n"), "def f():\n  a()\n"), (Lines{1, 2}));
  EXPECT_EQ(moved(2, python("def f():\n  a()\n"), "def f(): a()\n"), Lines{1});
}

TEST(LineMoves, ARenamedFunctionKeepsItsTests) {
  EXPECT_EQ(moved(2, python(one_function), "def g():\n  a()\n  b()\n"), (Lines{1, 2, 3}));
}

TEST(LineMoves, WithoutTheOldTextOrItsFunctionsItWidens) {
  EXPECT_EQ(moved(2, {"", python(one_function).outline}, one_function), (Lines{2, 3}));
  EXPECT_EQ(moved(1, python("def f(:\n"), one_function), (Lines{1, 2, 3}));
}

}  // namespace
}  // namespace testsift
