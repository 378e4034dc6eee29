#include "lib/backtest/faults/survey.h"

#include <algorithm>

#include "lib/base/lists.h"
#include "lib/base/text.h"
#include "lib/source/languages.h"

namespace testsift::backtest {
namespace {

bool is_word(Node node) {
  return node.type().ends_with("identifier") || is_one_of(node.type(), {"constant", "true"});
}

std::vector<std::string_view> words_in(Node root) {
  std::vector<std::string_view> words;
  root.walk([&](Node node) {
    if (is_word(node)) words.push_back(node.text());
    return true;
  });
  return words;
}

std::string_view name_declared_by(Node node) {
  const Node name = node.field("name") ? node.field("name") : node.field("left");
  return is_word(name) ? name.text() : "";
}

// The last word of `a.b.c(...)`.
std::string_view name_called_by(Node call) {
  Node callee = call.field("name") ? call.field("name") : call.named_child(0);
  for (const char* field : {"attribute", "property", "field"}) {
    if (callee.field(field)) callee = callee.field(field);
  }
  return is_word(callee) ? callee.text() : "";
}

SurveyedFunction survey_function(Node function, Node parent, const MutationRules& rules) {
  SurveyedFunction surveyed{.body = function.field("body"), .name = name_declared_by(function)};
  if (surveyed.name.empty()) surveyed.name = name_declared_by(parent);
  (parent.type() == "decorated_definition" ? parent : function).walk([&](Node node) {
    if (is_listed(node.type(), rules.calls)) surveyed.calls.insert(name_called_by(node));
    if (ts_node_child_count(node.raw()) == 0 && !contains(node.type(), "string")) {
      surveyed.shows_sharing |= is_listed(node.text(), rules.sharing_signs);
    }
    return true;
  });
  surveyed.calls.erase("");
  return surveyed;
}

SurveyedClass survey_class(Node node, const MutationRules& rules) {
  SurveyedClass surveyed{.node = node, .name = name_declared_by(node)};
  for (const Node child : node.named_children()) {
    if (!is_listed(child.type(), rules.bases)) continue;
    for (const std::string_view base : words_in(child)) surveyed.bases.insert(base);
  }
  return surveyed;
}

// The innermost class that has been seen and holds the node, or null.
SurveyedClass* class_around(Node node, std::vector<SurveyedClass>& classes) {
  const auto found = std::find_if(classes.rbegin(), classes.rend(), [&](const SurveyedClass& one) {
    return node.end() <= one.node.end();
  });
  return found == classes.rend() ? nullptr : &*found;
}

// False for a function, whose inside is not the file's top level.
bool survey_node(Node node, Node parent, SurveyedFile& file) {
  const MutationRules& rules = *file.rules;
  const std::string_view type = node.type();
  if (is_listed(type, rules.functions) && node.field("body")) {
    SurveyedFunction& function = file.functions.emplace_back(survey_function(node, parent, rules));
    if (SurveyedClass* owner = class_around(node, file.classes)) {
      function.owner = owner->name;
      owner->members.insert(function.name);
    }
    return false;
  }
  if (is_listed(type, rules.classes)) file.classes.push_back(survey_class(node, rules));
  if (is_listed(type, rules.calls)) file.loading_calls.insert(name_called_by(node));
  if (is_listed(type, rules.variables)) {
    SurveyedClass* owner = class_around(node, file.classes);
    (owner != nullptr ? owner->members : file.variables).insert(name_declared_by(node));
  }
  return true;
}

}  // namespace

SurveyedFile::SurveyedFile(std::string file_path, std::string file_text, bool holds_tests)
    : path(std::move(file_path)),
      text(std::move(file_text)),
      is_test(holds_tests),
      rules(mutation_rules_for(language_of(path)->family)),
      tree(language_of(path)->grammar(), text) {
  if (tree.has_error()) return;
  std::vector<Node> above = {Node()};
  tree.root().walk(
      [&](Node node) {
        const Node parent = above.back();
        above.push_back(node);
        return survey_node(node, parent, *this);
      },
      [&] { above.pop_back(); });
  for (const std::string_view word : words_in(tree.root())) words.insert(word);
  loading_calls.erase("");
}

void Survey::add(std::string path, std::string text, bool is_test) {
  auto file = std::make_unique<SurveyedFile>(std::move(path), std::move(text), is_test);
  if (file->tree.has_error()) return;
  shared_calls_.insert(file->loading_calls.begin(), file->loading_calls.end());
  for (const SurveyedFunction& function : file->functions) {
    if (function.shows_sharing) shared_calls_.insert(function.calls.begin(), function.calls.end());
    if (!is_test) (function.owner.empty() ? functions_ : members_).insert(function.name);
  }
  for (const SurveyedClass& one : file->classes) classes_.emplace(one.name, &one);
  files_.push_back(std::move(file));
}

Names Survey::inherited_by(const SurveyedClass& heir) const {
  Names inherited;
  std::vector<const SurveyedClass*> line = {&heir};
  for (size_t i = 0; i < line.size(); ++i) {
    for (const std::string_view name : line[i]->bases) {
      for (auto [base, end] = classes_.equal_range(name); base != end; ++base) {
        if (holds(line, base->second)) continue;
        line.push_back(base->second);
        inherited.insert(base->second->members.begin(), base->second->members.end());
      }
    }
  }
  return inherited;
}

bool Survey::is_shared(const SurveyedFunction& function) const {
  const bool constructs = is_one_of(function.name, {"__init__", "constructor", "initialize"});
  return function.shows_sharing ||
         shared_calls_.contains(constructs ? function.owner : function.name);
}

}  // namespace testsift::backtest
