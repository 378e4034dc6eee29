#include <gtest/gtest.h>

#include "tests/unit/outline_cases.h"

namespace testsift {
namespace {

const OutlineCases cases("A.java");

TEST(JavaOutline, IgnoresCommentsAndLayout) {
  cases.expect_edits(Edited::layout,
                     {"«|/** Note. */ »class A { int f() {« |\n // why\n »return 1; } }"});
}

TEST(JavaOutline, TellsBodiesFromDeclarations) {
  cases.expect_edits(Edited::body,
                     {"class A { int f() { return «1|2»; } }", "class A { A() { a = \"b«| »\"; } }",
                      "class A { String f() { return \"\"\"\n«| »a\n\"\"\"; } }"});
  cases.expect_edits(Edited::declaration,
                     {"class A { static final int B = «1|2»; }", "class A { static { «a|b»(); } }",
                      "class A { «|@Test »void f() {} }", "class A { // «|\\u000a int b;»\n}"});
}

TEST(JavaOutline, FindsFunctions) {
  EXPECT_EQ(cases.functions(R"(class Cart {
  int total() {
    int sum;
    return 1;
  }
  abstract void none();
  void empty() {}
}
)"),
            "Cart.total 2-5 from 4-4; Cart.empty -");
}

TEST(JavaOutline, SeesSharing) {
  cases.expect_sharing(Sharing::cached,
                       {"class A { @Cacheable(\"a\") int f() { return 1; } }",
                        "class A { void f() { if (b == null) b = g(); } B b; }",
                        "class A { M m; void f(K k) { m.computeIfAbsent(k, this::g); } }"});
  cases.expect_sharing(Sharing::fixture, {"class A { @BeforeAll static void f() { g(); } }"});
  cases.expect_sharing(Sharing::writes_state, {"class A { static int n; void f() { n++; } }",
                                               "class A { void f() { B.items.add(1); } }",
                                               "enum A { B; int n; void f() { this.n = 1; } }"});
  cases.expect_sharing(
      Sharing::none,
      {"class A { L items; int n; void f(int x) { items.add(x); n = x; this.n++; } }",
       "class A { void f(L a) { L b = new L(); a.forEach(x -> b.add(x)); } }"});
  cases.expect_given_calls(true, {"class A { static B b; void f(S s) { b = s.get(); } }"});
}

TEST(JavaOutline, SeesLoadingCallsAndProcesses) {
  EXPECT_EQ(cases.loading_calls(R"(class A {
  B each = load();
  static B all = load();
}
)"),
            "3-3");
  cases.expect_flag(&Outline::starts_processes, true,
                    {"class A { void f() { new ProcessBuilder(\"a\"); } }",
                     "class A { void f() { Runtime.getRuntime().exec(\"a\"); } }"});
  cases.expect_flag(&Outline::starts_processes, false, {"class A { void f() { b.exec(); } }"});
}

}  // namespace
}  // namespace testsift
