#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/text.h"
#include "lib/model/imports.h"
#include "lib/source/syntax.h"

namespace testsift {

inline bool is_any_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, word) != choices.end();
}

// True for "a" and "a.b_c", where `extra` is ".". Bytes beyond ASCII count as letters.
bool is_name(std::string_view text, std::string_view extra = "");

// Prose and images, which are ignored unless something depends on them.
bool names_prose(std::string_view path);

// The runs of characters between any of `separators`.
std::vector<std::string_view> words_of(std::string_view text, std::string_view separators);

// Collects the imports of one file.
class ImportList {
 public:
  // Later additions are on this line.
  void move_to(uint32_t line) { line_ = line; }
  void move_to(Node node) { line_ = ts_node_start_point(node.raw()).row + 1; }

  void add(Import::Kind kind, std::string_view specifier = "");
  // Notes the content of any string literal if it names prose, an image or a data file.
  void add_literal(std::string_view content);

  [[nodiscard]] bool holds(Import::Kind kind) const;
  // Without repeats, in source order.
  std::vector<Import> take();

 private:
  std::vector<Import> imports_;
  uint32_t line_ = 0;
};

}  // namespace testsift
