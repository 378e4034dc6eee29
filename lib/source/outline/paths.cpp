#include "lib/source/outline/paths.h"

#include "lib/base/text.h"

namespace testsift {
namespace {

// These return a part of their receiver, so a write to the result is a write to the receiver.
constexpr std::string_view look_ups =
    "get Get fetch setdefault computeIfAbsent getOrDefault getInstance instance current unwrap "
    "lock borrow borrow_mut";

// These return something new, which no one else holds.
constexpr std::string_view makers = "new New now Now builder of copy clone dup list dict";

}  // namespace

AccessPath path_of(Node expression, const RuledGrammar& grammar) {
  AccessPath path;
  bool called = false;
  bool is_new = false;
  const auto pass = [&](std::string_view name) {
    if (path.steps == 0) path.last = name;
    is_new |= called && path.steps > 0 && is_listed(name, makers);
    path.computed |= called && !is_listed(name, look_ups);
    called = false;
  };
  for (Node node = expression; node;) {
    const NodeKind& kind = grammar.kind_of(node);
    if (kind.is(Role::name)) {
      path.root = node.text();
      pass(path.root);
      break;
    }
    if (kind.is(Role::wrapper)) {
      node = kind.first(Role::wrapper, node);
      continue;
    }
    if (!kind.is(Role::access)) break;
    called |= kind.is(Role::call);
    const Node operand = kind.first(Role::access, node);
    const Node member = kind.second(Role::access, node);
    if (operand && (member || !kind.is(Role::call))) {
      path.member = member.text();
      pass(path.member);
      ++path.steps;
    }
    node = operand ? operand : member;  // A method call with no receiver starts at its name.
  }
  if (is_new) path.root = {};
  return path;
}

std::vector<Node> targets_of(Node pattern, const RuledGrammar& grammar) {
  std::vector<Node> targets;
  std::vector<Node> pending;
  if (pattern) pending.push_back(pattern);
  while (!pending.empty()) {
    const Node node = pending.back();
    pending.pop_back();
    const NodeKind& kind = grammar.kind_of(node);
    if (kind.is(Role::name) || kind.is(Role::access)) {
      targets.push_back(node);
      continue;
    }
    const Node type = node.field("type");
    Node fallback = node.field("right");
    if (!fallback && !node.field("key")) fallback = node.field("value");
    for (const Node child : node.named_children()) {
      if (child != type && child != fallback) pending.push_back(child);
    }
  }
  return targets;
}

}  // namespace testsift
