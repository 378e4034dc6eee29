#include <gtest/gtest.h>

#include "tests/unit/outline_cases.h"

namespace testsift {
namespace {

const OutlineCases cases("a.py");

TEST(PythonOutline, IgnoresCommentsAndLayout) {
  cases.expect_edits(Edited::layout,
                     {"x = 1«|  # one»\n", "«|# note\n\n»x = 1\n", "x = f(1,« |\n      »2)\n",
                      "def f():\n«|    # why\n\n»    return 1\n«|    # end\n»y = 2\n",
                      "def f():\n«  |    »return 1\n", "«|# only a comment\n»", "x«=| = »1\n",
                      "\n\n«|# coding: latin-1\n»x = 1\n"});
}

TEST(PythonOutline, TellsBodiesFromDeclarations) {
  cases.expect_edits(Edited::body,
                     {"def f():\n  return «1|2»\n", "def f():\n  if a:\n    b()\n«  |    »c()\n",
                      "def f():\n  return \"a« |  »b\"\n", "def f():\n  return f\"{a«=| = »}\"\n",
                      "def f():\n  return f\"{a:« |>»5}\"\n", "def f():\n  return \"«a|b»\\n\"\n",
                      "def f():\n  def g(«a|b»):\n    «return|yield» 1\n  return g\n",
                      "def f():\n  return \"a«|#b»\"\n"});
  cases.expect_edits(
      Edited::declaration,
      {"X = «1|2»\n", "def f(a=«1|2»):\n  return a\n", "@«a|b»\ndef f():\n  return 1\n",
       "def f():\n  \"«a|b»\"\n  return 1\n", "def f():\n«|  \"doc\"\n»  return 1\n",
       "def f():\n  «return|yield» 1\n", "def f():\n  import «a|b»\n",
       "«|async »def f():\n  return 1\n", "class A:\n  def f(self):\n    return 1\n«  |»x = 1\n",
       "f = lambda: «1|2»\n", "x = 1 +« |\n»2\n"});
}

TEST(PythonOutline, TreatsDirectivesAsCode) {
  cases.expect_edits(Edited::declaration,
                     {"#!/usr/bin/«python|pypy»\n", "# coding: «utf-8|latin-1»\n",
                      "def f():\n  x = g()«|  # type: int»\n", "x = 1«|  # pragma: no cover»\n",
                      "# /// script\n# dependencies = [«|1»]\n# ///\n"});
}

TEST(PythonOutline, RefusesIndentationThatPythonRefuses) {
  cases.expect_edits(
      Edited::unparsed,
      {"a = 1\n«|  »b = 2\n", "def f():\n    a()\n«    |  »b()\n", "def f():\n«  |»a()\n",
       "if a:\n    b()\n«|  »else:\n    c()\n", "def f():\n  print«(a)| a»\n"});
}

TEST(PythonOutline, FindsTheLinesThatOnlyACallMarks) {
  EXPECT_EQ(cases.functions(R"(class Cart:
    @property
    def total(
        self,
    ):
        """Sum."""
        global x
        y = (1 +
             2)
        return y
def short(): return 1
def stub():
    pass
async def later():
    await x
def produce():
    yield 1
def make():
    return lambda: 1
)"),
            "Cart.total 7-10 from 8-9; short -; stub -; later 15-15; produce 17-17; make 19-19");
}

TEST(PythonOutline, SeesCaches) {
  cases.expect_sharing(
      Sharing::cached,
      {"@functools.lru_cache(1)\ndef f():\n  return 1\n",
       "class A:\n  @cached_property\n  def f(self):\n    return 1\n",
       "def f():\n  return 1\nf = lru_cache()(f)\n",
       "def f(self):\n  if self._x is None:\n    self._x = g()\n",
       "def f(self):\n  self._x = self._x or g()\n",
       "def f(self, k):\n  if k not in self.d:\n    self.d[k] = g(k)\n",
       "def f(self, k):\n  v = self.d.get(k)\n  if v is None:\n    v = self.d[k] = g(k)\n",
       "def f(self, k):\n  try:\n    return self.d[k]\n  except KeyError:\n    self.d[k] = g(k)\n",
       "def f(self):\n  if not hasattr(self, \"x\"):\n    self.x = g()\n",
       "def f(self, k):\n  return self.d.setdefault(k, g(k))\n",
       "def load(self):\n  self.x = g()\ndef f(self):\n  if not self.x:\n    self.load()\n"});
  cases.expect_sharing(Sharing::fixture,
                       {"@pytest.fixture(scope=\"session\")\ndef f():\n  return 1\n",
                        "def setUpModule():\n  g()\n"});
}

TEST(PythonOutline, SeesWritesToSharedState) {
  cases.expect_sharing(
      Sharing::writes_state,
      {"def f():\n  global x\n  x = 1\n", "def f(k):\n  SEEN[k] = 1\n",
       "def f(k):\n  seen.add(k)\n", "def f():\n  f.calls += 1\n", "def f(cls):\n  cls.x = 1\n",
       "def f(self):\n  type(self).x = 1\n", "def f(self):\n  self.__class__.x = 1\n",
       "def f(k, seen={}):\n  seen[k] = 1\n", "def f(k):\n  t = TABLE\n  t[k] = 1\n",
       "def f(a: Box):\n  Box.x = a\n", "def f():\n  a, G.b = g()\n",
       "def f():\n  setattr(G, \"a\", 1)\n",
       "def f():\n  d = {}\n  def g(k):\n    d[k] = 1\n  return g\n",
       "class A:\n  items = []\n  def f(self):\n    self.items.append(1)\n"});
}

TEST(PythonOutline, LeavesOrdinaryFunctionsAlone) {
  cases.expect_sharing(
      Sharing::none,
      {"def f():\n  return next(iter(A))\n",
       "def f(self):\n  if self.file:\n    self.file = None\n",
       "def f(self, x):\n  self.items.append(x)\n  self.n += 1\n  self.last = x\n",
       "def f(self, n):\n  if self.left < n:\n    raise E\n  self.left = self.left - n\n",
       "def f(a):\n  b = []\n  b.append(1)\n  a[0] = b\n",
       "def f():\n  t = TABLE.copy()\n  t[0] = 1\n",
       "def __init__(self):\n  if not self.x:\n    self.x = []\n",
       "@pytest.fixture\ndef f():\n  return 1\n", "@retry(3)\ndef f():\n  return 1\n",
       "@cache\ndef g():\n  return 1\ndef f():\n  return g()\n"});
}

TEST(PythonOutline, SeesSharingFunctionsCallWhatTheyAreGiven) {
  cases.expect_given_calls(true, {"def f(make):\n  D[0] = make()\n",
                                  "def f(self):\n  if not self.x:\n    self.x = self.factory()\n"});
  cases.expect_given_calls(false,
                           {"def f(make):\n  return make()\n", "def f(k):\n  D[k] = load(k)\n"});
}

TEST(PythonOutline, SeesModuleStateThatACallFills) {
  cases.expect_sharing(Sharing::cached, {"def f():\n  if not D:\n    fill(D)\n",
                                         "def f():\n  if C.r is None:\n    C.load()\n"});
  cases.expect_sharing(Sharing::none, {"def f(k):\n  if k in D:\n    return show(D[k])\n",
                                       "def f(d):\n  if not d:\n    fill(d)\n"});
}

TEST(PythonOutline, AMethodOfAGivenValueIsGivenCode) {
  cases.expect_given_calls(true, {"@cache\ndef f(a):\n  for b in a:\n    b.rate()\n",
                                  "@cache\ndef f(self):\n  return self.source.rate()\n",
                                  "def f(a):\n  if a not in D:\n    D[a] = a.rate()\n"});
  cases.expect_given_calls(false, {"@cache\ndef f(a):\n  return tax.rate(a.upper())\n"});
}

TEST(PythonOutline, ListsNamesHandedToLoadingCalls) {
  const Outline outline =
      cases.outline("from m import a as b\nX = f(b, g(), key=[m.c])\ndef h():\n  f(d)\n");
  EXPECT_EQ(outline.handed_names, (std::vector<std::string>{"a", "b", "c"}));
}

TEST(PythonOutline, ListsCallsMadeWhileLoading) {
  EXPECT_EQ(cases.loading_calls(R"(A = 1
B = [
    load(),
]
class C:
    d = load()
    @wrap
    def f(self):
        return load()
@cache
def short(): return load()
)"),
            "2-3 6-7 10-11");
}

TEST(PythonOutline, SeesProcessesAndDoctests) {
  cases.expect_flag(
      &Outline::starts_processes, true,
      {"import subprocess\n", "os.system(\"a\")\n", "from os import path, system\nsystem(\"a\")\n",
       "import sh\n", "def test(pytester):\n  pass\n"});
  cases.expect_flag(&Outline::starts_processes, false,
                    {"platform.system()\n", "# subprocess\n", "sh = 1\n"});
  cases.expect_flag(&Outline::holds_tests, true, {"def f():\n  \"\"\"\n  >>> f()\n  \"\"\"\n"});
  cases.expect_flag(&Outline::holds_tests, false, {"x = \">>>\"\n"});
}

}  // namespace
}  // namespace testsift
