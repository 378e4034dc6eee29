// Gives every test of a suite one shard, whether or not it was dealt.
//
// Dealt tests form a tree: the suite, its files, their functions, their cases. Each node has a
// keeper, which runs whatever is found under it and was not dealt, such as a new test in a known
// file. The keeper is always a shard that has to open that node anyway.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lib/record/part.h"
#include "lib/shards/deal.h"

namespace testsift {

class Ownership {
 public:
  Ownership(const std::vector<Task>& tasks, const Deal& dealt, uint32_t suite);

  [[nodiscard]] uint32_t keeper_of(const Lineage& test) const;

  // One shard's share of these tests, or of the whole suite. Nothing if it has none.
  [[nodiscard]] std::optional<Part> share_of(const std::vector<Lineage>& tests,
                                             uint32_t shard) const;
  [[nodiscard]] std::optional<Part> share_of_all(Shard shard) const;

 private:
  struct Node {
    std::set<uint32_t> shards;  // Those with a task under it.
    uint32_t keeper = 0;
    std::map<std::string, Node> children;
  };

  static void name_keepers(Node& node, uint32_t parents_keeper);
  static void claim_below(const Node& node, uint32_t shard, Part& part);

  // The deepest node on the way to the test, and whether it is the test's own.
  [[nodiscard]] std::pair<const Node*, bool> find(const Lineage& test) const;

  Node root_;
};

}  // namespace testsift
