#include <gmock/gmock.h>

#include <map>
#include <set>

#include "lib/backtest/faults/mutations.h"
#include "lib/source/languages.h"

namespace testsift::backtest {
namespace {

using testing::Contains;
using testing::HasSubstr;
using enum TrialKind;

using Mutants = std::map<TrialKind, std::set<std::string>>;

// Those that still parse.
Mutants mutants_of(const std::string& path, const std::string& text) {
  Survey survey;
  survey.add(path, text, false);
  Mutants mutants;
  find_mutations(*survey.files().at(0), survey, [&](const Mutation& mutation) {
    const std::string mutant = mutation.mutated_text();
    EXPECT_NE(mutant, text) << mutation.name;
    if (!SyntaxTree(language_of(path)->grammar(), mutant).has_error()) {
      mutants[mutation.kind].insert(mutant);
    }
  });
  return mutants;
}

struct Sample {
  std::string path;
  std::string text;  // 11 is in a declaration, 22 in shared code, and 33 in a plain body.
  std::string addition;
};

TEST(Mutations, TakeTheirKindFromTheirPlaceInEveryLanguage) {
  const std::vector<Sample> samples = {
      {"a.py",
       "A = 11\ndef early():\n    return 22\nB = early()\ndef f(x):\n    return len(x) + 33\n",
       "def len("},
      {"a.ts",
       "const A = 11;\nfunction early() { return 22; }\nconst B = early();\n"
       "export function f(x: string) { return Number(x) + 33; }\n",
       "function Number() {}"},
      {"a.go",
       "package a\nvar A = 11\nfunc init() { A = 22 }\nfunc F(x []int) int { return len(x) + 33 "
       "}\n",
       "func len("},
      {"a.rb", "A = 11\ndef early\n  22\nend\nB = early()\ndef f\n  33\nend\n"},
      {"A.java",
       "class A { int a = 11; static int b = early(); static int early() { return 22; }\n"
       "int f() { return 33; } }\n"},
      {"a.rs", "const A: u8 = 11;\nconst fn early() -> u8 { 22 }\nfn f() -> u8 { 33 }\n"},
  };
  for (const Sample& sample : samples) {
    SCOPED_TRACE(sample.path);
    Mutants mutants = mutants_of(sample.path, sample.text);
    EXPECT_THAT(mutants[declaration], Contains(HasSubstr("(11 + 1)")));
    EXPECT_THAT(mutants[shared], Contains(HasSubstr("(22 + 1)")));
    EXPECT_THAT(mutants[body], Contains(HasSubstr("(33 + 1)")));
    if (sample.addition.empty()) continue;
    EXPECT_THAT(mutants[added], Contains(HasSubstr(sample.addition)));
  }
}

TEST(Mutations, OverrideWhatAClassInherits) {
  const std::string text = "class A:\n  def size(self): ...\nclass B(A):\n  x = 1\n";
  EXPECT_THAT(mutants_of("a.py", text)[added],
              Contains(text + "  def size(*args, **kwargs): return None\n\n"));
}

TEST(Mutations, KeepTheirPlacesAfterABomWideCharactersAndCarriageReturns) {
  EXPECT_THAT(mutants_of("a.py", "\xEF\xBB\xBF# é😀\r\nA = 1\r\n")[declaration],
              Contains("\xEF\xBB\xBF# é😀\r\nA = (1 + 1)\r\n"));
}

}  // namespace
}  // namespace testsift::backtest
