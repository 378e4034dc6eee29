#include "lib/source/syntax.h"

#include <memory>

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
  tree_ = ts_parser_parse_string(parser.get(), nullptr, source.data(), source.size());
}

}  // namespace testsift
