#pragma once

#include <fmt/format.h>

#include <span>
#include <string>
#include <utility>

#include "lib/base/log_text.h"
#include "lib/base/text.h"

namespace testsift {

// Text for a terminal, in which no name can forge a line.
class Page {
 public:
  template <typename... Values>
  void line(fmt::format_string<Values...> format, Values&&... values) {
    text_ += inert_line(fmt::format(format, std::forward<Values>(values)...)) + '\n';
  }

  void heading(std::string_view title) {
    if (!text_.empty()) text_ += '\n';
    line("{}", title);
  }

  void wrapped(std::string_view title, std::span<const std::string> words) {
    if (words.empty()) return;
    heading(title);
    std::string row;
    for (const std::string& word : words) {
      if (!row.empty() && row.size() + word.size() + 2 > line_width)
        line("{}", std::exchange(row, ""));
      row += "  " + word;
    }
    line("{}", row);
  }

  std::string finish() { return std::move(text_); }

 private:
  static constexpr size_t line_width = 100;

  std::string text_;
};

}  // namespace testsift
