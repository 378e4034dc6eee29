#include "lib/source/outline/grammar.h"

#include <map>

#include "lib/base/text.h"

namespace testsift {
namespace {

Node child(Node node, TSFieldId field) {
  return {ts_node_child_by_field_id(node.raw(), field), node.source()};
}

// 0, which no node has, for a type that this grammar lacks: JavaScript shares TypeScript's rules.
TSSymbol symbol_named(const TSLanguage* grammar, std::string_view type) {
  return ts_language_symbol_for_name(grammar, type.data(), type.size(), true);
}

}  // namespace

Node NodeKind::first(Role role, Node node) const {
  const TSFieldId field = fields[static_cast<size_t>(role)][0];
  return field == 0 ? node.named_child(0) : child(node, field);
}

Node NodeKind::second(Role role, Node node) const {
  return child(node, fields[static_cast<size_t>(role)][1]);
}

const RuledGrammar& RuledGrammar::of(const TSLanguage* grammar, const OutlineRules& rules) {
  thread_local std::map<const TSLanguage*, RuledGrammar> resolved;
  return resolved.try_emplace(grammar, grammar, rules).first->second;
}

RuledGrammar::RuledGrammar(const TSLanguage* grammar, const OutlineRules& rules)
    : rules_(rules), kinds_(ts_language_symbol_count(grammar)) {
  for (const auto& [role, types] : rules.roles) {
    for (std::string_view path : split(types, ' ')) {
      NodeKind& kind = kinds_[symbol_named(grammar, take_until(path, '.'))];
      kind.roles |= 1U << static_cast<int>(role);
      for (TSFieldId& field : kind.fields[static_cast<size_t>(role)]) {
        const std::string_view name = take_until(path, '.');
        if (!name.empty()) field = ts_language_field_id_for_name(grammar, name.data(), name.size());
      }
    }
  }
  for (const auto& [types, visit] : rules.visits) {
    for (const std::string_view type : split(types, ' ')) {
      kinds_[symbol_named(grammar, type)].visit = visit;
    }
  }
  add_signs(rules.caching_tokens, TokenSign::Meaning::caching);
  add_signs(rules.process_tokens, TokenSign::Meaning::process);
  add_signs(rules.test_tokens, TokenSign::Meaning::test);
}

void RuledGrammar::add_signs(std::string_view tokens, TokenSign::Meaning meaning) {
  for (std::string_view token : split(tokens, ' ')) {
    const std::string_view previous_word = contains(token, ".") ? take_until(token, '.') : "";
    signs_[token].push_back({meaning, previous_word});
  }
}

const std::vector<TokenSign>* RuledGrammar::signs_of(std::string_view token) const {
  const auto found = signs_.find(token);
  return found == signs_.end() ? nullptr : &found->second;
}

}  // namespace testsift
