#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/imports.h"
#include "lib/source/syntax.h"

namespace testsift {

inline bool is_any_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, word) != choices.end();
}

// Whether `word` is in a list that starts and ends with a space and has one between its words.
bool is_listed(std::string_view word, std::string_view spaced_list);

// True for "a" and "a.b_c", where `extra` is ".". Bytes beyond ASCII count as letters.
bool is_name(std::string_view text, std::string_view extra = "");

// The named child at `position`, comments aside, or a null node.
Node named_child(Node parent, size_t position);

// Collects the imports of one file.
class ImportList {
 public:
  // Later additions are on this line.
  void move_to(uint32_t line) { line_ = line; }
  void move_to(Node node) { line_ = ts_node_start_point(node.raw()).row + 1; }

  void add(Import::Kind kind, std::string_view specifier = "");
  // Notes the content of any string literal if it names prose or an image, which are ignored
  // unless something depends on them.
  void add_literal(std::string_view content);

  [[nodiscard]] bool holds(Import::Kind kind) const;
  // Without repeats, in source order.
  std::vector<Import> take();

 private:
  std::vector<Import> imports_;
  uint32_t line_ = 0;
};

}  // namespace testsift
