#include "lib/source/syntax.h"

#include <algorithm>
#include <array>

#include "lib/source/parser_heap.h"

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
namespace {

// Work is counted and not timed, so that a text gives the same facts on every machine. A unit is a
// byte allocated, and takes about a nanosecond. Code costs under 1,000 a byte, but for long runs of
// comments in Python, which are read again at each line.
constexpr int64_t base_budget = 400'000'000;
constexpr int64_t budget_per_byte = 2'000;
constexpr int64_t largest_budget = 4'000'000'000;
constexpr int64_t cost_per_byte_read = 8;
constexpr int64_t cost_per_progress_report = 10'000;  // It comes every 100 steps.

// Only generated code nests deeper. The limit bounds the cost of following paths from each level.
constexpr uint32_t deepest_nesting = 1000;

struct Reading {
  std::string_view source;
  ParserHeap& heap;
};

// Small pieces show how often the lexer goes back.
const char* read_piece(void* payload, uint32_t start, TSPoint /*position*/, uint32_t* size) {
  const auto& [source, heap] = *static_cast<const Reading*>(payload);
  const std::string_view piece = source.substr(std::min<size_t>(start, source.size()), 1024);
  *size = piece.size();
  heap.charge(cost_per_byte_read * *size);
  return piece.data();
}

bool note_progress(TSParseState* state) {
  auto& heap = *static_cast<ParserHeap*>(state->payload);
  heap.charge(cost_per_progress_report);
  heap.check_budget();
  return false;
}

bool is_too_deep(Node root) {
  uint32_t depth = 0;
  bool is_found = false;
  root.walk(
      [&](Node node) {
        is_found |= ++depth > deepest_nesting;
        return !is_found && depth + ts_node_descendant_count(node.raw()) > deepest_nesting;
      },
      [&] { --depth; });
  return is_found;
}

}  // namespace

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

SyntaxTree::SyntaxTree(const TSLanguage* grammar, std::string_view source)
    : heap_(std::make_unique<ParserHeap>(
          std::min(base_budget + budget_per_byte * std::ssize(source), largest_budget))) {
  const ParserHeap::Use use(*heap_);
  Reading reading{source, *heap_};
  scanner_state_was_lost = false;
  try {
    TSParser* parser = ts_parser_new();
    ts_parser_set_language(parser, grammar);
    const TSTree* tree = ts_parser_parse_with_options(
        parser, nullptr, {&reading, read_piece, TSInputEncodingUTF8}, {heap_.get(), note_progress});
    root_ = {ts_tree_root_node(tree), source};
  } catch (const ParserHeap::OverBudget&) {
    return;
  }
  if (is_too_deep(root_)) {
    root_ = {};
    return;
  }
  has_error_ = scanner_state_was_lost || ts_node_has_error(root_.raw());
}

SyntaxTree::~SyntaxTree() = default;

}  // namespace testsift
