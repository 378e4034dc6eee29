#include <gtest/gtest.h>

#include "tests/unit/outline_cases.h"

namespace testsift {
namespace {

const OutlineCases cases("a.go");

TEST(GoOutline, IgnoresCommentsAndLayout) {
  cases.expect_edits(Edited::layout,
                     {"«|// F does.\n»func F() {\n«|\t// why\n\n»\tg(1,« |\n»2)\n}\n"});
}

TEST(GoOutline, TellsBodiesFromDeclarations) {
  cases.expect_edits(Edited::body, {"func F() int { return «1|2» }\n",
                                    "func F() { g(`a« |  »b`) }\n", "func F() { g(a«|\n») }\n",
                                    "func ExampleF() {\n\tF()\n\t// Output:\n\t// «1|2»\n}\n"});
  cases.expect_edits(Edited::declaration,
                     {"const A = «1|2»\n", "type A struct { B int `json:\"«b|c»\"` }\n",
                      "func (a «|*»A) F() {}\n"});
}

TEST(GoOutline, TreatsDirectivesAsCode) {
  cases.expect_edits(Edited::declaration,
                     {"//go:build «linux|windows»\n\npackage a\n", "// +build a\n«\n|»package a\n",
                      "//go:embed «a|b»\nvar a string\n", "«|//export F\n»func F() {}\n",
                      "package a\n// int a = «1|2»;\nimport \"C\"\n",
                      "package a\n// int a;\n«|\n»import \"C\"\n"});
}

TEST(GoOutline, FindsFunctions) {
  EXPECT_EQ(cases.functions(R"(func (c *Cart[T]) Total() int {
	// Sum.
	return 1
}
func short() int { return 1 }
func empty() {}
func assembly()
var hook = func() {
	a()
}
)"),
            "Cart.Total 1-4 from 3-3; short 5-5 from 5-5; empty -; hook 8-10 from 9-9");
}

TEST(GoOutline, SeesSharing) {
  cases.expect_sharing(Sharing::initialiser,
                       {"func init() { a() }\n", "var a = func() int { return 1 }()\n"});
  cases.expect_sharing(Sharing::fixture, {"func TestMain(m *testing.M) { m.Run() }\n"});
  cases.expect_sharing(
      Sharing::cached,
      {"func F() { once.Do(load) }\n", "var f = sync.OnceValue(func() int { return 1 })\n",
       "func (s *S) F() { if s.x == nil { s.x = g() } }\n",
       "func (s *S) F(k K) { if _, ok := s.m[k]; !ok { s.m[k] = g() } }\n"});
  cases.expect_sharing(
      Sharing::writes_state,
      {"func F() { count++ }\n", "func F() { table.LoadOrStore(1, 2) }\n",
       "func F() { decode(&config) }\n", "func F() { if a := 1; a > 0 { g() }; a = 2 }\n"});
  cases.expect_sharing(
      Sharing::none,
      {"func F() T { return time.Now().Add(d) }\n",
       "func (s *S) F(x int) { s.items = append(s.items, x) }\n",
       "func F() (n int, err error) { n, err = g(); _ = n; return }\n",
       "func F(r R) { var a, b int; a, b = 1, 2; defer func() { a++ }(); client.Do(r) }\n"});
}

TEST(GoOutline, SeesLoadingCallsAndProcesses) {
  EXPECT_EQ(cases.loading_calls(R"(var (
	a = 1
	b = load()
)
)"),
            "3-3");
  cases.expect_flag(&Outline::starts_processes, true, {"import run \"os/exec\"\n"});
  cases.expect_flag(&Outline::starts_processes, false, {"import \"os\"\n"});
}

}  // namespace
}  // namespace testsift
