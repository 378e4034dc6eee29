#include <gtest/gtest.h>

#include "lib/select/measured_lines.h"

namespace testsift {
namespace {

LineSet lines_of(std::initializer_list<uint32_t> numbers) {
  LineSet lines;
  for (const uint32_t number : numbers) lines.add(number);
  return lines;
}

// A test ran lines 3 to 5, and line 5 ran outside tests as well.
bool is_narrow(const EditedLines& edit, std::vector<LineRange> functions = {}) {
  const std::string shared = lines_of({5}).packed();
  const std::string by_test = encoded(0U) + lines_of({3, 4, 5}).packed();
  return only_tests_ran(edit, {shared, by_test, std::move(functions)});
}

}  // namespace

TEST(MeasuredLines, EveryReplacedLineMustBeATestsOwn) {
  EXPECT_TRUE(is_narrow({lines_of({3, 4})}));
  EXPECT_FALSE(is_narrow({lines_of({2, 3})}));
  EXPECT_FALSE(is_narrow({lines_of({5})}));
}

TEST(MeasuredLines, AnInsertionNeedsATestedNeighbourAndNoSharedOne) {
  EXPECT_TRUE(is_narrow({.inserted_after = {2}}));
  EXPECT_FALSE(is_narrow({.inserted_after = {1}}));
  EXPECT_FALSE(is_narrow({.inserted_after = {4}}));
}

TEST(MeasuredLines, FunctionRangesAdmitBodiesButNotSignatures) {
  const std::vector<LineRange> functions = {{1, 4}, {5, 9}};
  EXPECT_TRUE(is_narrow({lines_of({2})}, functions));
  EXPECT_FALSE(is_narrow({lines_of({1})}, functions));
  EXPECT_FALSE(is_narrow({lines_of({8})}, functions));
  EXPECT_FALSE(is_narrow({.inserted_after = {4}}, functions));
}

}  // namespace testsift
