#pragma once

#include <tsl/robin_map.h>

#include <optional>
#include <ranges>
#include <span>
#include <string_view>
#include <vector>

#include "lib/base/hash.h"
#include "lib/model/imports.h"

namespace testsift {

using NodeList = std::vector<NodeId>;

template <typename Value>
using ByText = tsl::robin_map<std::string_view, Value, TextHash>;

// Answers, without a filesystem, the questions that resolvers would ask of one.
class TreeIndex {
 public:
  using Range = std::ranges::iota_view<NodeId, NodeId>;

  explicit TreeIndex(std::span<const std::string_view> sorted_paths);

  [[nodiscard]] std::string_view path(NodeId file) const { return paths_[file]; }
  [[nodiscard]] std::optional<NodeId> find(std::string_view path) const;
  [[nodiscard]] std::optional<NodeId> find(std::string_view folder, std::string_view name) const;
  // The file of this name in `folder`, or in the closest folder above it that has one.
  [[nodiscard]] std::optional<NodeId> nearest(std::string_view folder, std::string_view name) const;
  [[nodiscard]] NodeList all_above(std::string_view folder, std::string_view name) const;

  [[nodiscard]] bool is_folder(std::string_view path) const { return children_.contains(path); }
  [[nodiscard]] std::span<const NodeId> directly_in(std::string_view folder) const;
  [[nodiscard]] Range under(std::string_view folder) const;
  [[nodiscard]] Range starting_with(std::string_view prefix) const;

  [[nodiscard]] std::span<const NodeId> named(std::string_view name) const;
  [[nodiscard]] std::span<const std::string_view> folders_named(std::string_view name) const;
  // `suffix` is one or more whole path components.
  [[nodiscard]] NodeList ending_with(std::string_view suffix) const;
  [[nodiscard]] std::vector<std::string_view> folders_ending_with(std::string_view suffix) const;

  // Where glob dialects differ it matches more: `*` crosses folders, and `{a,b}` is a `*`.
  [[nodiscard]] NodeList matching(std::string_view glob) const;

 private:
  void add_folder(std::string_view folder);

  std::span<const std::string_view> paths_;
  ByText<NodeId> by_path_;
  ByText<NodeList> by_name_;
  ByText<NodeList> children_;
  ByText<std::vector<std::string_view>> folders_by_name_;
};

// Turns `**/`, `{a,b}` and `@(a|b)` into `*`.
std::string as_fnmatch(std::string_view glob);

bool ends_with_components(std::string_view path, std::string_view suffix);

// `folder`, each folder above it, and last the root.
std::vector<std::string_view> folders_upward(std::string_view folder);

// "a/b" for "../../a/b", "./a/b" and "/a/b".
std::string_view without_leading_dots(std::string_view path);

}  // namespace testsift
