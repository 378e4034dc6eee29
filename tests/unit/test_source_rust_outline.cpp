#include <gtest/gtest.h>

#include "tests/unit/outline_cases.h"

namespace testsift {
namespace {

const OutlineCases cases("a.rs");

TEST(RustOutline, IgnoresCommentsAndLayout) {
  cases.expect_edits(Edited::layout,
                     {"«|/// Adds.\n»fn f() {« |\n // why\n »g(); }",
                      "/// «Adds|Sums».\nfn f() {}\n/// ```\n/// g();\n/// ```\nfn g() {}"});
}

TEST(RustOutline, TellsBodiesFromDeclarations) {
  cases.expect_edits(Edited::body, {"fn f() -> u8 { «1|2» }", "fn f() { g()«|;» }",
                                    "fn f() { m!(a +«| »= b); }", "fn f() { g(r\"«| »a\"); }"});
  cases.expect_edits(
      Edited::declaration,
      {"const A: u8 = «1|2»;", "const fn f() -> u8 { «1|2» }", "macro_rules! m { () => { «1|2» } }",
       "fn f() { impl A { fn g() -> u8 { «1|2» } } }", "#[cfg(«a|b»)]\nfn f() {}"});
}

TEST(RustOutline, TreatsDoctestsAsCode) {
  cases.expect_edits(Edited::declaration,
                     {"/// ```\n/// f(«1|2»);\n/// ```\nfn f() {}",
                      "//! Use:\n//!\n//!     f(«1|2»);\n", "/** ```\nf(«1|2»);\n``` */\nfn f() {}",
                      "/// ```\n#[a]\n/// f(«1|2»);\n#[b]\n/// ```\nfn f() {}",
                      "use clap::Parser;\n/// «Help|Aid».\nstruct A;"});
  cases.expect_flag(&Outline::holds_tests, true,
                    {"/// ```\n/// f();\n/// ```\nfn f() {}", "#[test]\nfn f() {}",
                     "#[tokio::test]\nasync fn f() {}", "#[cfg(test)]\nmod tests;"});
  cases.expect_flag(&Outline::holds_tests, false, {"/// Adds.\n#[inline]\nfn f() {}"});
}

TEST(RustOutline, FindsFunctions) {
  EXPECT_EQ(cases.functions(R"(impl<T> Cart<T> {
    fn total(&self) -> u8 {
        use a::b;
        1
    }
    async fn later() {
        a().await
    }
}
)"),
            "Cart.total 2-5 from 4-4; Cart.later 6-8");
}

TEST(RustOutline, SeesSharing) {
  cases.expect_sharing(Sharing::cached,
                       {"fn f() { A.get_or_init(g); }", "#[cached]\nfn f() { g() }",
                        "fn f(&mut self) { if self.x.is_none() { self.x = g(); } }",
                        "fn f(&mut self) { self.m.entry(1).or_insert_with(g); }"});
  cases.expect_sharing(
      Sharing::writes_state,
      {"fn f() { unsafe { COUNT += 1 } }", "fn f() { crate::ALL.lock().unwrap().push(1); }",
       "fn f() { N.fetch_add(1, Relaxed); }", "fn f() { static A: B = B::new(); }"});
  cases.expect_sharing(
      Sharing::none, {"fn f(&mut self, x: u8) { self.items.push(x); self.n += 1; }",
                      "fn f() { let mut a = Vec::new(); a.push(MAX); let mut n = 0; g(&mut n); }"});
}

TEST(RustOutline, SeesLoadingCallsAndProcesses) {
  EXPECT_EQ(cases.loading_calls(R"(const A: u8 = 1;
static B: Lazy<u8> = Lazy::new(|| {
    load()
});
)"),
            "2-4");
  cases.expect_flag(&Outline::starts_processes, true,
                    {"use std::process::Command;", "const A: &str = env!(\"CARGO_BIN_EXE_a\");"});
  cases.expect_flag(&Outline::starts_processes, false, {"use std::process::exit;"});
}

}  // namespace
}  // namespace testsift
