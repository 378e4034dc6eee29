#pragma once

#include <tsl/robin_map.h>

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "lib/base/hash.h"
#include "lib/source/outline/rules.h"

namespace testsift {

// What the rules say of one type of node.
struct NodeKind {
  uint32_t roles = 0;
  std::array<std::array<TSFieldId, 2>, static_cast<size_t>(Role::count)> fields{};
  OutlineRules::Visit visit = nullptr;

  [[nodiscard]] bool is(Role role) const { return (roles >> static_cast<int>(role) & 1) != 0; }
  // The children that `role` reads.
  [[nodiscard]] Node first(Role role, Node node) const;
  [[nodiscard]] Node second(Role role, Node node) const;
};

struct TokenSign {
  enum class Meaning : uint8_t { caching, process, test };

  Meaning meaning = Meaning::caching;
  std::string_view previous_word;  // Empty if any will do.
};

// A language's rules, resolved to one grammar's symbols so that no type is compared by name.
class RuledGrammar {
 public:
  // Each thread resolves a grammar once.
  static const RuledGrammar& of(const TSLanguage* grammar, const OutlineRules& rules);
  RuledGrammar(const TSLanguage* grammar, const OutlineRules& rules);

  [[nodiscard]] const OutlineRules& rules() const { return rules_; }
  [[nodiscard]] const NodeKind& kind_of(Node node) const {
    return kinds_[ts_node_symbol(node.raw())];
  }
  [[nodiscard]] const std::vector<TokenSign>* signs_of(std::string_view token) const;

 private:
  void add_signs(std::string_view tokens, TokenSign::Meaning meaning);

  const OutlineRules& rules_;
  std::vector<NodeKind> kinds_;
  tsl::robin_map<std::string_view, std::vector<TokenSign>, TextHash> signs_;
};

}  // namespace testsift
