// Table-driven checks of outlines. A case writes its edit in place, as `x = «1|2»`.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "lib/model/outline.h"

namespace testsift {

// What a comparison of two outlines says of the change between them.
enum class Edited : uint8_t { layout, body, declaration, unparsed };

Edited compare_outlines(const Outline& before, const Outline& after);

class OutlineCases {
 public:
  using Texts = std::initializer_list<std::string_view>;

  explicit OutlineCases(std::string_view path) : path_(path) {}

  // Fails the test if `text` does not parse.
  [[nodiscard]] Outline outline(std::string_view text) const;
  // "Cart.total 3-5 from 3-3; ...", or "f -" for a function with no line of its own.
  [[nodiscard]] std::string functions(std::string_view text) const;
  [[nodiscard]] std::string loading_calls(std::string_view text) const;  // "1-1 4-6"

  void expect_edits(Edited expected, Texts edits) const;
  // These look at the last function of each text.
  void expect_sharing(Sharing expected, Texts texts) const;
  void expect_given_calls(bool expected, Texts texts) const;
  void expect_flag(bool Outline::* flag, bool expected, Texts texts) const;

 private:
  [[nodiscard]] Function last_function(std::string_view text) const;

  std::string_view path_;
};

}  // namespace testsift
