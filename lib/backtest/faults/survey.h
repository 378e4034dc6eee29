// What the source defines and calls, by name. It is coarse, and owes nothing to the outlines that
// the selection uses, so that a blind spot of theirs is no blind spot of the faults.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "lib/backtest/faults/mutation_rules.h"
#include "lib/source/syntax.h"

namespace testsift::backtest {

using Names = std::set<std::string_view>;

struct SurveyedClass {
  Node node;
  std::string_view name;
  Names bases;
  Names members;
};

struct SurveyedFunction {
  Node body;
  std::string_view name;
  std::string_view owner;  // Its class, if it has one.
  Names calls;
  bool shows_sharing = false;
};

struct SurveyedFile {
  // The path must be of a language with mutation rules.
  SurveyedFile(std::string file_path, std::string file_text, bool holds_tests);

  std::string path;
  std::string text;
  bool is_test;
  const MutationRules* rules;
  SyntaxTree tree;
  std::vector<SurveyedClass> classes;
  std::vector<SurveyedFunction> functions;  // The outermost ones, in order.
  Names words;
  Names variables;
  Names loading_calls;  // Made outside functions.
};

class Survey {
 public:
  // A file that does not parse is left out.
  void add(std::string path, std::string text, bool is_test);

  [[nodiscard]] const std::vector<std::unique_ptr<SurveyedFile>>& files() const { return files_; }
  [[nodiscard]] const Names& functions() const { return functions_; }
  [[nodiscard]] const Names& members() const { return members_; }
  [[nodiscard]] Names inherited_by(const SurveyedClass& heir) const;

  // Whether it has a sign of sharing, or is called while code loads or by a function with a sign.
  [[nodiscard]] bool is_shared(const SurveyedFunction& function) const;

 private:
  std::vector<std::unique_ptr<SurveyedFile>> files_;
  std::multimap<std::string_view, const SurveyedClass*> classes_;
  Names functions_;
  Names members_;
  Names shared_calls_;
};

}  // namespace testsift::backtest
