#include "lib/backtest/faults/mutations.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/base/lists.h"
#include "lib/base/text.h"

namespace testsift::backtest {
namespace {

using Sink = std::function<void(Mutation)>;

std::string_view indent_at(std::string_view text, uint32_t offset) {
  const std::string_view line = text.substr(text.substr(0, offset).rfind('\n') + 1);
  return line.substr(0, line.find_first_not_of(" \t"));
}

TrialKind kind_at(Node node, const SurveyedFile& file, const Survey& survey) {
  const auto function = std::ranges::upper_bound(
      file.functions, node.start(), {}, [](const SurveyedFunction& one) { return one.body.end(); });
  if (function == file.functions.end() || node.start() < function->body.start()) {
    return TrialKind::declaration;
  }
  return survey.is_shared(*function) ? TrialKind::shared : TrialKind::body;
}

bool is_docstring(Node node) {
  return node.type() == "expression_statement" && node.named_child(0).type() == "string";
}

bool takes_operands(Node node) {
  return contains(node.type(), "binary") || contains(node.type(), "_operator") ||
         contains(node.type(), "assignment");
}

// Calls `offer(name, node, replacement)`.
void rewrite(Node node, Node parent, const SurveyedFile& file, const auto& offer) {
  const std::string_view type = node.type();
  const bool is_boolean = is_one_of(type, {"true", "false"});
  const std::string_view other = swap_for(is_boolean ? node.text() : type);
  if (!other.empty() && (is_boolean || takes_operands(parent))) {
    offer(is_boolean ? "boolean" : "operator", node, std::string(other));
  }
  if (!ts_node_is_named(node.raw())) return;
  for (const Rewrite& rule : file.rules->rewrites) {
    if (!is_listed(type, rule.types)) continue;
    if (!rule.parents.empty() && !is_listed(parent.type(), rule.parents)) continue;
    const Node target = rule.field.empty() ? node : node.field(rule.field);
    if (!target) continue;
    offer(rule.name, target,
          fmt::format(fmt::runtime(rule.replacement), target.text(),
                      indent_at(file.text, target.start()), target.named_child(0).text()));
  }
}

void find_rewrites(const SurveyedFile& file, const Survey& survey, const Sink& take) {
  const auto offer = [&](std::string_view name, Node node, std::string replacement) {
    if (replacement == node.text()) return;
    take({kind_at(node, file, survey), name, &file, node.start(), node.end(),
          std::move(replacement)});
  };
  std::vector<Node> above = {Node()};
  file.tree.root().walk(
      [&](Node node) {
        const Node parent = above.back();
        above.push_back(node);
        if (is_docstring(node)) {
          // It sits in a body, but is read without the body running.
          take({TrialKind::declaration, "docstring", &file, node.start(), node.end(), "\"X\""});
          return false;
        }
        rewrite(node, parent, file, offer);
        return true;
      },
      [&] { above.pop_back(); });
}

// "visit" for `visit_Name` and for `visitName`. Empty if the name is one word.
std::string_view stem_of(std::string_view name) {
  const size_t start = name.find_first_not_of('_');
  if (start == std::string_view::npos || name.starts_with("__")) return "";
  const size_t end = name.find_first_of("_ABCDEFGHIJKLMNOPQRSTUVWXYZ", start + 1);
  return end == std::string_view::npos ? "" : name.substr(0, end);
}

Names siblings_of(const SurveyedClass& owner, const Survey& survey) {
  std::map<std::string_view, int> stems;
  for (const std::string_view member : owner.members) ++stems[stem_of(member)];
  Names siblings;
  for (const std::string_view member : survey.members()) {
    const std::string_view stem = stem_of(member);
    if (!stem.empty() && stems[stem] > 1) siblings.insert(member);
  }
  return siblings;
}

Names names_for_class(const Addition& rule, const SurveyedClass& owner, const Survey& survey) {
  if (rule.source == NameSource::own_members) return owner.members;
  Names names;
  if (rule.source == NameSource::inherited) names = survey.inherited_by(owner);
  if (rule.source == NameSource::siblings) names = siblings_of(owner, survey);
  if (rule.source == NameSource::missing) {
    for (const std::string_view name : split(rule.names, ' ')) names.insert(name);
  }
  std::erase_if(names, [&](std::string_view name) { return owner.members.contains(name); });
  return names;
}

Names names_for_file(const Addition& rule, const SurveyedFile& file, const Survey& survey) {
  if (rule.source == NameSource::variables) return file.variables;
  if (rule.source == NameSource::exported) return survey.functions();
  Names names;
  for (const std::string_view word : file.words) {
    if ((rule.source == NameSource::mentioned && is_listed(word, rule.names)) ||
        (rule.source == NameSource::in_scope && survey.functions().contains(word))) {
      names.insert(word);
    }
  }
  return names;
}

void find_additions(const Addition& rule, const SurveyedFile& file, const Survey& survey,
                    const Sink& take) {
  const auto offer = [&](const Names& names, const SurveyedClass& owner) {
    // After a class's last member, and at its indent.
    const std::vector<Node> members = owner.node.field("body").named_children();
    const bool is_inside = rule.place == Place::end_of_class;
    if (is_inside && members.empty()) return;
    const uint32_t offset = is_inside ? members.back().end() : file.text.size();
    const std::string_view indent = is_inside ? indent_at(file.text, members.back().start()) : "";
    for (const std::string_view name : names) {
      if (name.empty()) continue;
      const std::string text = fmt::format(fmt::runtime(rule.text), name, owner.name);
      take({TrialKind::added, rule.name, &file, offset, offset,
            fmt::format("\n{}{}\n", indent, text)});
    }
  };
  offer(names_for_file(rule, file, survey), {});
  for (const SurveyedClass& owner : file.classes)
    offer(names_for_class(rule, owner, survey), owner);
}

}  // namespace

std::string Mutation::mutated_text() const {
  return std::string(file->text).replace(start, end - start, replacement);
}

void find_mutations(const SurveyedFile& file, const Survey& survey, const Sink& take) {
  find_rewrites(file, survey, take);
  for (const Addition& rule : file.rules->additions) {
    if (contains(file.text, rule.needs)) find_additions(rule, file, survey, take);
  }
}

}  // namespace testsift::backtest
