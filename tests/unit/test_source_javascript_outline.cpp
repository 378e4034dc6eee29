#include <gtest/gtest.h>

#include "tests/unit/outline_cases.h"

namespace testsift {
namespace {

const OutlineCases cases("a.js");
const OutlineCases typescript("a.ts");
const OutlineCases tsx("a.tsx");

TEST(JavaScriptOutline, IgnoresCommentsAndLayout) {
  cases.expect_edits(Edited::layout,
                     {"a(1,« |\n  »2);«| // note»\n",
                      "«|/** @param {number} a */\n»function f(a) {« |\n  // why\n  »return a; }\n",
                      "a()«|\n  ».b();\n"});
}

TEST(JavaScriptOutline, TellsBodiesFromDeclarations) {
  cases.expect_edits(Edited::body,
                     {"function f() { return« |\n»1 }", "function f() { a\n«|;»(b) }",
                      "const f = () => `a« |  »${b}`", "const f = () => `a«| // b»`",
                      "const f = () => <p><b/>«| »<i/></p>", "const f = () => /a«| »b/",
                      "class A { get f() { return «1|2» } }", "it(\"a\", () => { «a|b»() })",
                      "(function () { function f() { «a|b»() } })()"});
  cases.expect_edits(
      Edited::declaration,
      {"const a = «1|2»", "function f(a = «1|2») {}", "function«|*» f() {}",
       "function f() { require(\"«a|b»\") }", "function f() { import(\"«a|b»\") }",
       "it(\"a\", () => { jest.mock(\"a\", () => «1|2») })",
       "describe(\"a\", () => { const a = «1|2» })", "class A { static { «a|b»() } }"});
  typescript.expect_edits(Edited::body, {"function f(a: number): number { return a «+|-» 1 }"});
  typescript.expect_edits(Edited::declaration, {"function f(a: «number|string») {}",
                                                "enum E { A = «1|2» }", "type T = `a«| »${B}`"});
  tsx.expect_edits(Edited::body, {"const F = (): Node => <p>«a|b»</p>"});
}

TEST(JavaScriptOutline, TreatsDirectivesAsCode) {
  cases.expect_edits(
      Edited::declaration,
      {"#!/bin/«node|bun»\n", "/** @jest-environment «node|jsdom» */",
       "«|// Note.\n»/** @jest-environment jsdom */", "«|/// <reference path=\"a\" />\n»a()",
       "const a = «|/*#__PURE__*/ »b()", "function f() {\n«|// @ts-expect-error\n»a()\n}",
       "«// @ts-ignore\n|»a()\n«|// @ts-ignore\n»b()", "// @ts-check\n/** @type {«A|B»} */\nlet a",
       "«|/* c8 ignore next */\n»a()"});
}

TEST(JavaScriptOutline, FindsTheLinesThatOnlyACallMarks) {
  EXPECT_EQ(cases.functions(R"(class Cart {
  total() {
    let sum;
    return sum;
  }
}
const short = () => 1;
const hugs = () => { a();
  b();
};
exports.closes = function () {
  a(); };
async function later() {
  await a();
}
describe("a", () => {
  it("b", () => {
    a();
  });
});
)"),
            "Cart.total 3-4 from 4-4; short -; hugs -; exports.closes -; later 14-14; (callback of "
            "it) 18-18 from 18-18");
}

TEST(JavaScriptOutline, SeesSharing) {
  cases.expect_sharing(Sharing::cached,
                       {"const f = memoize(() => 1)", "function f() {}\nexport const g = once(f)",
                        "class A { f() { return (this.x ?\?= g()) } }",
                        "class A { f(k) { if (!this.m.has(k)) this.m.set(k, g(k)) } }",
                        "class A { f() { if (this.#x === undefined) this.#x = g() } }"});
  typescript.expect_sharing(Sharing::cached, {"class A { @Memoize() f() { return 1 } }"});
  cases.expect_sharing(Sharing::fixture, {"beforeAll(() => { a() })"});
  cases.expect_sharing(
      Sharing::writes_state,
      {"function f() { count++ }", "function f(k) { seen.add(k) }",
       "function f() { Object.assign(config, a) }", "function f() { { let a; } a = 1 }",
       "function f({ a = b }) { b.c = a }", "function f() { let a; return () => { a = 1 } }",
       "class A { static f() { this.x = 1 } }", "const a = { f() { this.x = 1 } }"});
  cases.expect_sharing(
      Sharing::none,
      {"class A { f(x) { this.items.push(x); this.n = 1 } }",
       "function f(a) { const b = []; a.forEach((x) => b.push(x)) }",
       "function f(a) { for (let i = 0; i < 1; i++) a[i] = 1 }", "function f({ a: b }) { b.c = 1 }",
       "function f() { const a = new Map(); a.set(1, 2) }"});
  typescript.expect_sharing(Sharing::none,
                            {"class A { @Memoize() g() {} f(a: B = c) { a.b = 1 } }"});
  cases.expect_given_calls(true, {"function f(g) { let a; return () => (a ?\?= g()) }"});
  cases.expect_given_calls(false, {"function f() { a = g() }"});
}

TEST(JavaScriptOutline, ListsNamesHandedToLoadingCalls) {
  const Outline outline = cases.outline("import { a as b } from 'm'; new Pool(b, { c, key: m.d })");
  EXPECT_EQ(outline.handed_names, (std::vector<std::string>{"a", "b", "c", "d"}));
}

TEST(JavaScriptOutline, ListsCallsMadeWhileLoading) {
  EXPECT_EQ(cases.loading_calls(R"(const a = 1;
const b = new B();
it("c", () => {
  c();
});
class D {
  each = load();
  static all = load();
}
const e = () => (f ??= load());
)"),
            "2-3 5-5 8-8 10-10");
}

TEST(JavaScriptOutline, SeesProcessesAndTestsInSource) {
  cases.expect_flag(&Outline::starts_processes, true,
                    {"import { exec } from \"node:child_process\"", "require(\"execa\")",
                     "new Deno.Command(\"a\")", "Bun.spawn(a)"});
  cases.expect_flag(&Outline::starts_processes, false, {"/a/.exec(b)", "new Command()"});
  cases.expect_flag(&Outline::holds_tests, true, {"if (import.meta.vitest) a()"});
  cases.expect_flag(&Outline::holds_tests, false, {"import \"vitest\""});
}

}  // namespace
}  // namespace testsift
