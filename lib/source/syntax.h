#pragma once

#include <tree_sitter/api.h>

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "lib/model/lines.h"

namespace testsift {

// A tree-sitter node that knows its text. It may be null, and then has no type, text or children.
class Node {
 public:
  Node() = default;
  Node(TSNode node, std::string_view source) : node_(node), source_(source) {}

  explicit operator bool() const { return !ts_node_is_null(node_); }
  bool operator==(const Node& other) const { return node_.id == other.node_.id; }
  [[nodiscard]] TSNode raw() const { return node_; }
  [[nodiscard]] std::string_view source() const { return source_; }

  [[nodiscard]] std::string_view type() const { return *this ? ts_node_type(node_) : ""; }
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] uint32_t start() const { return ts_node_start_byte(node_); }
  [[nodiscard]] uint32_t end() const { return *this ? ts_node_end_byte(node_) : 0; }
  [[nodiscard]] LineRange lines() const;
  [[nodiscard]] Node field(std::string_view name) const;
  [[nodiscard]] std::vector<Node> named_children() const;  // Without comments.
  [[nodiscard]] Node named_child(uint32_t index) const;    // Without comments.

  // Calls `enter(Node)` on this node and its descendants, in source order, and goes into those
  // for which it returns true. `leave()` follows each `enter`, after the node's descendants.
  // It does not recurse, so deep nesting cannot overflow the stack.
  void walk(const auto& enter, const auto& leave) const {
    if (!*this) return;
    TSTreeCursor cursor = ts_tree_cursor_new(node_);
    for (bool more = true; more;) {
      if (enter(Node(ts_tree_cursor_current_node(&cursor), source_)) &&
          ts_tree_cursor_goto_first_child(&cursor)) {
        continue;
      }
      do {
        leave();
      } while (!ts_tree_cursor_goto_next_sibling(&cursor) &&
               (more = ts_tree_cursor_goto_parent(&cursor)));
    }
    ts_tree_cursor_delete(&cursor);
  }
  void walk(const auto& enter) const {
    walk(enter, [] {});
  }

 private:
  TSNode node_{};
  std::string_view source_;
};

class ParserHeap;

// `source` must outlive the tree. A text that nests too deeply, or takes the parser far more work
// than code of its size would, has an error and a null root.
class SyntaxTree {
 public:
  SyntaxTree(const TSLanguage* grammar, std::string_view source);
  SyntaxTree(const SyntaxTree&) = delete;
  SyntaxTree& operator=(const SyntaxTree&) = delete;
  ~SyntaxTree();

  [[nodiscard]] Node root() const { return root_; }
  [[nodiscard]] bool has_error() const { return has_error_; }

 private:
  std::unique_ptr<ParserHeap> heap_;  // Holds the tree.
  Node root_;
  bool has_error_ = true;
};

}  // namespace testsift
