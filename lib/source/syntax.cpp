#include "lib/source/syntax.h"

#include <algorithm>
#include <array>
#include <memory>

namespace {

thread_local bool scanner_state_was_lost = false;

// Python's and Ruby's scanners can write a byte past tree-sitter's 1,024, and Ruby's keeps the
// length of a heredoc's name in one byte. Real code needs far less than either limit.
unsigned serialize_if_small(unsigned (*serialize)(void*, char*), void* scanner, char* buffer) {
  constexpr unsigned largest_state = 255;
  std::array<char, 2048> state;
  const unsigned length = serialize(scanner, state.data());
  if (length > largest_state) {
    scanner_state_was_lost = true;
    return 0;
  }
  std::copy_n(state.data(), length, buffer);
  return length;
}

}  // namespace

// cmake/Grammars.cmake renames the originals.
extern "C" {
unsigned unchecked_python_serialize(void* scanner, char* buffer);
unsigned unchecked_ruby_serialize(void* scanner, char* buffer);

unsigned tree_sitter_python_external_scanner_serialize(void* scanner, char* buffer) {
  return serialize_if_small(unchecked_python_serialize, scanner, buffer);
}

unsigned tree_sitter_ruby_external_scanner_serialize(void* scanner, char* buffer) {
  return serialize_if_small(unchecked_ruby_serialize, scanner, buffer);
}
}

namespace testsift {

std::string_view Node::text() const {
  if (!*this) return {};
  const uint32_t start = ts_node_start_byte(node_);
  return source_.substr(start, ts_node_end_byte(node_) - start);
}

LineRange Node::lines() const {
  if (!*this) return {};
  return {ts_node_start_point(node_).row + 1, ts_node_end_point(node_).row + 1};
}

Node Node::field(std::string_view name) const {
  if (!*this) return *this;
  return {ts_node_child_by_field_name(node_, name.data(), name.size()), source_};
}

std::vector<Node> Node::named_children() const {
  std::vector<Node> children;
  walk([&](Node node) {
    if (ts_node_eq(node.node_, node_)) return true;
    if (ts_node_is_named(node.node_) && !ts_node_is_extra(node.node_)) children.push_back(node);
    return false;
  });
  return children;
}

Node Node::named_child(uint32_t index) const {
  const uint32_t count = *this ? ts_node_named_child_count(node_) : 0;
  for (uint32_t position = 0; position < count; ++position) {
    const TSNode child = ts_node_named_child(node_, position);
    if (!ts_node_is_extra(child) && index-- == 0) return {child, source_};
  }
  return {};
}

SyntaxTree::SyntaxTree(const TSLanguage* grammar, std::string_view source) : source_(source) {
  thread_local const std::unique_ptr<TSParser, void (*)(TSParser*)> parser(ts_parser_new(),
                                                                           ts_parser_delete);
  ts_parser_set_language(parser.get(), grammar);
  scanner_state_was_lost = false;
  tree_ = ts_parser_parse_string(parser.get(), nullptr, source.data(), source.size());
  has_error_ = scanner_state_was_lost || ts_node_has_error(ts_tree_root_node(tree_));
}

}  // namespace testsift
