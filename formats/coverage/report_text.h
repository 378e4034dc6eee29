#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "lib/base/files.h"

namespace testsift {

// A text report of any size, as UTF-8 without a byte order mark. Large ones are mapped, not
// copied. Gzip and UTF-16 are undone. Throws Failure.
class ReportText {
 public:
  // So many zero bytes follow the text, so that parsers can look ahead without a check.
  static constexpr size_t padding = 64;

  explicit ReportText(const fs::path& path);
  ReportText(const ReportText&) = delete;
  ReportText& operator=(const ReportText&) = delete;
  ~ReportText();

  [[nodiscard]] std::string_view text() const { return text_; }

 private:
  void load(const fs::path& path);
  void keep(std::string bytes);

  std::string_view text_;
  std::string copy_;
  void* mapping_ = nullptr;
  size_t mapping_size_ = 0;
};

}  // namespace testsift
