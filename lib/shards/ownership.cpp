#include "lib/shards/ownership.h"

#include <algorithm>

namespace testsift {
namespace {

// From the file down, each once.
std::vector<std::string> steps_of(Lineage lineage) {
  return {lineage.begin(), std::ranges::unique(lineage).begin()};
}

std::optional<Part> unless_empty(Part part) {
  if (part.only && part.only->empty()) return std::nullopt;
  return part;
}

}  // namespace

Ownership::Ownership(const std::vector<Task>& tasks, const Deal& dealt, uint32_t suite) {
  for (size_t task = 0; task < tasks.size(); ++task) {
    if (tasks[task].suite != suite) continue;
    Node* node = &root_;
    node->shards.insert(dealt.shards[task]);
    for (const std::string& step : steps_of(tasks[task].lineage)) {
      node = &node->children[step];
      node->shards.insert(dealt.shards[task]);
    }
  }
  if (!root_.shards.empty()) name_keepers(root_, *root_.shards.rbegin());
}

// A shard is then never given a test inside something that it must leave out.
void Ownership::name_keepers(Node& node, uint32_t parents_keeper) {
  node.keeper = node.shards.contains(parents_keeper) ? parents_keeper : *node.shards.rbegin();
  for (auto& [id, child] : node.children) name_keepers(child, node.keeper);
}

std::pair<const Ownership::Node*, bool> Ownership::find(const Lineage& test) const {
  const Node* node = &root_;
  for (const std::string& step : steps_of(test)) {
    const auto child = node->children.find(step);
    if (child == node->children.end()) return {node, false};
    node = &child->second;
  }
  return {node, true};
}

uint32_t Ownership::keeper_of(const Lineage& test) const {
  return find(test).first->keeper;
}

void Ownership::claim_below(const Node& node, uint32_t shard, Part& part) {
  for (const auto& [id, child] : node.children) {
    if (node.keeper == shard && child.keeper != shard) part.except.insert(id);
    if (node.keeper != shard && child.keeper == shard && part.only->insert(id).second) {
      part.unchecked.insert(id);
    }
    if (child.shards.contains(shard)) claim_below(child, shard, part);
  }
}

std::optional<Part> Ownership::share_of(const std::vector<Lineage>& tests, uint32_t shard) const {
  Part part{.only = Part::Ids()};
  for (const Lineage& test : tests) {
    const auto [node, is_its_own] = find(test);
    if (node->keeper == shard) {
      part.only->insert(test.back());
      part.unchecked.erase(test.back());
    }
    if (is_its_own) claim_below(*node, shard, part);
  }
  return unless_empty(std::move(part));
}

std::optional<Part> Ownership::share_of_all(Shard shard) const {
  if (root_.shards.empty()) return Part{.shard = shard};
  Part part{.only = Part::Ids()};
  claim_below(root_, shard.index, part);
  if (root_.keeper == shard.index) return Part{.except = std::move(part.except)};
  return unless_empty(std::move(part));
}

}  // namespace testsift
