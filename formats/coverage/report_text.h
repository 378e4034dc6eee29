#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace testsift {

// A text report of any size, as UTF-8 without a byte order mark. Large ones are mapped, not
// copied. Gzip and UTF-16 are undone. Throws Failure.
class ReportText {
 public:
  // So many zero bytes follow the text, so that parsers can look ahead without a check.
  static constexpr size_t padding = 64;

  explicit ReportText(const std::string& path);
  ReportText(const ReportText&) = delete;
  ReportText& operator=(const ReportText&) = delete;

  [[nodiscard]] std::string_view text() const { return text_; }
  // Whether the file had to be converted, which makes it costly to open again.
  [[nodiscard]] bool is_converted() const { return is_converted_; }

 private:
  void load(int file, const std::string& path);
  void unpack(const std::string& path);
  void keep(std::string bytes);

  std::string_view text_;
  std::string copy_;
  std::shared_ptr<void> mapping_;
  bool is_converted_ = false;
};

// The first few hundred bytes of a file, converted likewise. Empty unless it is a regular file.
std::string start_of(const std::string& path);

}  // namespace testsift
