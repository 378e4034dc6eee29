#include "tests/unit/outline_cases.h"

#include <gtest/gtest.h>

#include "lib/source/facts.h"

namespace testsift {
namespace {

std::string one_side(std::string_view edit, bool after) {
  constexpr std::string_view open = "«";
  constexpr std::string_view close = "»";
  std::string text;
  for (size_t start = 0; (start = edit.find(open)) != std::string_view::npos;) {
    text += edit.substr(0, start);
    edit.remove_prefix(start + open.size());
    const size_t bar = edit.find('|');
    const size_t end = edit.find(close);
    text += after ? edit.substr(bar + 1, end - bar - 1) : edit.substr(0, bar);
    edit.remove_prefix(end + close.size());
  }
  return text += edit;
}

std::string spelt(LineRange range) {
  return std::to_string(range.first) + "-" + std::to_string(range.last);
}

}  // namespace

Edited compare_outlines(const Outline& before, const Outline& after) {
  if (after.parse != Parse::parsed) return Edited::unparsed;
  if (before.code_hash == after.code_hash) return Edited::layout;
  return before.declaration_hash == after.declaration_hash ? Edited::body : Edited::declaration;
}

Outline OutlineCases::outline(std::string_view text) const {
  Outline outline = read_facts(path_, text).outline;
  EXPECT_EQ(outline.parse, Parse::parsed) << text;
  return outline;
}

std::string OutlineCases::functions(std::string_view text) const {
  std::string list;
  for (const Function& function : outline(text).functions) {
    list += (list.empty() ? "" : "; ") + function.name + " ";
    list += function.body.first == 0 ? "-" : spelt(function.body);
    if (function.entry.first != 0) list += " from " + spelt(function.entry);
  }
  return list;
}

std::string OutlineCases::loading_calls(std::string_view text) const {
  std::string list;
  for (const LineRange range : outline(text).loading_calls) {
    list += (list.empty() ? "" : " ") + spelt(range);
  }
  return list;
}

void OutlineCases::expect_edits(Edited expected, Texts edits) const {
  for (const std::string_view edit : edits) {
    const std::string after = one_side(edit, true);
    const std::string before = one_side(edit, false);
    EXPECT_NE(before, after);
    EXPECT_EQ(compare_outlines(outline(before), read_facts(path_, after).outline), expected)
        << edit;
  }
}

Function OutlineCases::last_function(std::string_view text) const {
  const std::vector<Function> functions = outline(text).functions;
  EXPECT_FALSE(functions.empty()) << text;
  return functions.empty() ? Function{} : functions.back();
}

void OutlineCases::expect_sharing(Sharing expected, Texts texts) const {
  for (const std::string_view text : texts)
    EXPECT_EQ(last_function(text).sharing, expected) << text;
}

void OutlineCases::expect_given_calls(bool expected, Texts texts) const {
  for (const std::string_view text : texts) {
    EXPECT_EQ(last_function(text).calls_given_code, expected) << text;
  }
}

void OutlineCases::expect_flag(bool Outline::* flag, bool expected, Texts texts) const {
  for (const std::string_view text : texts) EXPECT_EQ(outline(text).*flag, expected) << text;
}

}  // namespace testsift
