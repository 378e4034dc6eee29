#include "lib/source/outline/state.h"

#include <algorithm>

#include "lib/base/text.h"
#include "lib/source/outline/lines.h"

namespace testsift {
namespace {

// Stands for a method of something that is named like a cache. No function has this name.
constexpr std::string_view some_cache = "(cache)";

bool means_absent(std::string_view value) {
  return is_listed(value, R"(None nil null undefined false 0 -1 "" '' "undefined" 'undefined')") ||
         value == "void 0";
}

Change change_by_operator(std::string_view symbol) {
  if (symbol.empty() || symbol == "=") return Change::fills;
  return is_listed(symbol, "||= ?\?=") ? Change::fills_if_absent : Change::alters;
}

// Nothing if the line may also run without the store, as `if not x: x = f()` and `x = x or f()` do.
std::optional<uint32_t> line_of_store(Node store, Change change) {
  const bool is_unconditional = change != Change::fills_if_absent && indentation_of(store) &&
                                !contains(store.text(), " or ") && !contains(store.text(), " if ");
  return is_unconditional ? std::optional(store.lines().first) : std::nullopt;
}

}  // namespace

void StateWatch::begin_function(const FunctionParts& parts) {
  summaries_.push_back({.sharing = parts.sharing,
                        .constructs = parts.constructs,
                        .is_wrapped = parts.sharing != Sharing::none});
  self_is_shared_ = parts.self_is_shared;
  in_function_ = true;
}

void StateWatch::end_function() {
  variables_ = {};
  in_function_ = false;
}

void StateWatch::read(Node node, const NodeKind& kind) {
  if (!in_function_) return;
  if (kind.is(Role::declaration)) {
    declare(kind.first(Role::declaration, node), kind.second(Role::declaration, node));
  }
  if (kind.is(Role::assignment)) {
    read_assignment(node, kind.first(Role::assignment, node), kind.second(Role::assignment, node));
  }
  if (kind.is(Role::condition)) test(kind.first(Role::condition, node));
  if (kind.is(Role::binary)) read_binary(node);
  if (kind.is(Role::call) && kind.is(Role::access)) read_call(node);
}

void StateWatch::read_command(Node call) {
  std::vector<AccessPath> operands;
  if (const AccessPath callee = path(call); callee.steps > 0) operands.push_back(callee);
  for (const Node argument : call.field("arguments").named_children()) {
    if (const AccessPath operand = path(argument); !operand.computed) operands.push_back(operand);
  }
  for (const AccessPath& operand : operands) {
    // What a call returned is not the state itself.
    if (const Variable* variable = find(operand.root); variable && variable->is_copy) continue;
    const Place place = place_of(operand);
    if (place.owner == Owner::shared) summaries_.back().commanded_globals.insert(place.member);
  }
}

void StateWatch::note(Sharing sharing) {
  if (!in_function_ || sharing == Sharing::none) return;
  StateSummary& summary = summaries_.back();
  if (summary.sharing == Sharing::none) summary.sharing = sharing;
  summary.stores_unseen = true;
  summary.is_wrapped |= sharing != Sharing::writes_state;
  summary.writes_beyond_closure = true;
}

void StateWatch::note_write_to_closure() {
  if (!in_function_) return;
  const bool wrote_beyond = summaries_.back().writes_beyond_closure;
  note(Sharing::writes_state);
  summaries_.back().writes_beyond_closure = wrote_beyond;
}

void StateWatch::note_store(Node at, Change change) {
  StateSummary& summary = summaries_.back();
  if (summary.sharing == Sharing::none) summary.sharing = Sharing::writes_state;
  const std::optional<uint32_t> line = line_of_store(at, change);
  if (line) summary.storing_lines.push_back(*line);
  summary.stores_unseen |= !line;
}

void StateWatch::note_given_call() {
  if (in_function_) summaries_.back().calls_given_code = true;
}

void StateWatch::add_field(std::string_view name, Owner owner) {
  // Classes are not told apart, so a name that is shared in one of them is shared in all.
  Owner& known = fields_.try_emplace(name, owner).first->second;
  known = std::max(known, owner);
}

void StateWatch::declare(std::string_view name, Owner owner) {
  if (in_function_) variables_[name].push_back({.place = {owner}, .scope = scope_});
}

void StateWatch::declare(Node pattern, Node value) {
  if (!in_function_) return;
  const Variable variable = holding(value);
  for (const Node target : targets_of(pattern, grammar_)) {
    variables_[target.text()].push_back(variable);
  }
}

void StateWatch::declare_parameters(Node parameters) {
  if (!in_function_) return;
  for (const Node target : targets_of(parameters, grammar_)) {
    if (target.text() == "self") continue;
    variables_[target.text()].push_back({.is_given = true, .scope = scope_});
  }
}

StateWatch::Variable* StateWatch::find(std::string_view name) {
  const auto found = variables_.find(name);
  if (found == variables_.end()) return nullptr;
  std::vector<Variable>& shadows = found->second;
  while (!shadows.empty() && shadows.back().scope.end <= offset_) shadows.pop_back();
  return shadows.empty() ? nullptr : &shadows.back();
}

StateWatch::Place StateWatch::place_of(const AccessPath& path) {
  Place place;
  if (path.root.empty()) return place;
  if (const Variable* variable = find(path.root)) {
    place = variable->place;
  } else if (is_listed(path.root, "self this super")) {
    place.owner = Owner::instance;
  } else {
    const auto owner_of = grammar_.rules().owner_of_free_name;
    const auto field = fields_.find(path.root);
    const Owner owner = owner_of ? owner_of(path.root) : Owner::shared;
    place = {field == fields_.end() ? owner : field->second, path.root, 1};
  }
  if (place.steps == 0) place.member = path.member;
  place.steps += path.steps;
  return place;
}

StateWatch::Variable StateWatch::holding(Node value) {
  const AccessPath source = path(value);
  const Variable* origin = find(source.root);
  return {.place = place_of(source),
          .is_copy = source.computed || (origin && origin->is_copy),
          .is_given = origin && origin->is_given,
          .scope = scope_};
}

void StateWatch::read_assignment(Node node, Node target, Node value) {
  const Change change = value ? change_by_operator(node.field("operator").text()) : Change::alters;
  const Binding binding = grammar_.rules().assignment_binds;
  for (const Node each : targets_of(target, grammar_)) {
    const AccessPath written = path(each);
    Variable* variable = written.steps == 0 ? find(written.root) : nullptr;
    if (variable && variable->scope.depth == scope_.depth) {
      if (change == Change::alters) continue;
      const Scope scope = variable->scope;
      *variable = holding(value);
      variable->scope = scope;
    } else if (each.type() == "identifier" && (binding == Binding::in_each_function ||
                                               (binding == Binding::unless_visible && !variable))) {
      declare(each, value);
    } else {
      const bool empties = is_listed(value.text(), "None nil null undefined");
      write(written, empties ? Change::alters : change, node);
    }
  }
}

void StateWatch::read_binary(Node node) {
  const Node left = node.named_child(0);
  const Node right = node.named_child(1);
  if (!right) return;
  const std::string_view symbol =
      trim(node.source().substr(left.end(), right.start() - left.end()));
  const bool compares = is_listed(symbol, "== != === !==");
  const bool joins = is_listed(symbol, "&& || ?? and or");
  if (joins || symbol == "is" || symbol == "is not" || (compares && means_absent(right.text()))) {
    test(left);
  }
  if (joins || symbol == "in" || symbol == "not in" || (compares && means_absent(left.text()))) {
    test(right);
  }
}

void StateWatch::read_call(Node node) {
  const AccessPath callee = path(node);
  const OutlineRules& rules = grammar_.rules();
  read_callee(callee);
  if (is_listed(callee.last, rules.mutating_functions)) {
    const AccessPath argument = path(node.field("arguments").named_child(0));
    if (!argument.computed) change_inside(argument, Change::alters, node);
  }
  if (callee.steps == 0) return;
  const Change change = is_listed(callee.last, rules.mutating_methods)
                            ? Change::alters
                            : change_by_method(callee.last);
  AccessPath receiver = callee;
  if (--receiver.steps == 0) receiver.member = {};
  if (change != Change::none) change_inside(receiver, change, node);
  if (is_listed(callee.last, "computeIfAbsent Do call_once get_or_init or_insert_with")) {
    const std::vector<Node> arguments = node.field("arguments").named_children();
    if (!arguments.empty() && find(arguments.back().text())) note_given_call();
  }
}

void StateWatch::read_callee(const AccessPath& callee) {
  constexpr std::string_view invoking = "call apply accept run invoke";
  const Variable* variable = find(callee.root);
  const Place place = place_of(callee);
  if (place.owner == Owner::instance && place.steps == 1) {
    summaries_.back().called_members.insert(place.member);
  } else if (callee.last.empty() || is_listed(callee.last, invoking) ||
             (variable && callee.steps == 0)) {
    if (!callee.root.empty()) note_given_call();
  }
  const bool is_of_member = place.owner == Owner::instance && place.steps > 1;
  if ((is_of_member || (variable && variable->is_given)) && !is_builtin_method(callee.last) &&
      !names_cache(place.member)) {
    summaries_.back().calls_given_method = true;
  }
  if (place.owner != Owner::local && (names_cache(place.member) || names_cache(callee.member)) &&
      callee.steps > 0) {
    summaries_.back().called_caches.insert(some_cache);
  } else if (names_cache(callee.last)) {
    summaries_.back().called_caches.insert(callee.last);
  }
}

void StateWatch::test(const AccessPath& path) {
  if (!in_function_) return;
  const Place place = place_of(path);
  if (place.owner == Owner::instance && !place.member.empty()) {
    summaries_.back().first_tests.try_emplace(place.member, offset_);
  }
  const Variable* variable = find(path.root);
  summaries_.back().tests_captured |= variable != nullptr && variable->scope.depth < scope_.depth;
  const bool reads_state =
      !path.computed || is_listed(path.last, "containsKey empty? has isEmpty is_empty key? nil?");
  if (place.owner == Owner::shared && reads_state)
    summaries_.back().tested_globals.insert(place.member);
}

void StateWatch::change_inside(AccessPath path, Change change, Node at) {
  ++path.steps;
  if (in_function_) write(path, change, at);
}

void StateWatch::write(const AccessPath& path, Change change, Node at) {
  const Variable* variable = find(path.root);
  const Place place = place_of(path);
  if (variable && (path.steps == 0 || variable->is_copy || place.owner == Owner::local)) {
    if (variable->scope.depth < scope_.depth) note_store(at, change);
    return;
  }
  if (place.owner == Owner::local) return;
  const auto field = fields_.find(place.member);
  const bool through_class = is_listed(place.member, "__class__ constructor class") ||
                             (field != fields_.end() && field->second == Owner::shared);
  if (place.owner == Owner::shared || self_is_shared_ || (through_class && place.steps > 1)) {
    note_store(at, change);
    summaries_.back().writes_beyond_closure = true;
  } else if (change != Change::alters && !place.member.empty()) {
    if (change == Change::fills_if_absent || (place.steps > 1 && names_cache(place.member))) {
      test(path);
    }
    summaries_.back().last_fills[place.member] = at.end();
    summaries_.back().member_stores.emplace(place.member, line_of_store(at, change));
  }
}

}  // namespace testsift
