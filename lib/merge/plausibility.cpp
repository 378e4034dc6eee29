#include "lib/merge/plausibility.h"

#include <fmt/ranges.h>
#include <md5.h>

#include <algorithm>
#include <array>

#include "lib/base/encoding.h"
#include "lib/base/failure.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

constexpr size_t calls_to_sample = 20'000;
// Closures and threads make a few honest calls look as if they had skipped their first line.
constexpr size_t calls_per_tolerated_oddity = 20;

[[noreturn]] void refuse(std::string_view label, std::string_view path, std::string_view finding) {
  throw Failure(fmt::format("{} is coverage of another commit: in {}, {}", label, path, finding),
                "run the tests again here, or pass --commit with the commit that they ran on; if "
                "the file is measured in a compiled form, list it under \"trust_coverage\"");
}

std::string md5_base64(std::string_view text) {
  std::array<uint8_t, MD5_DIGEST_LENGTH> digest{};
  MD5_CTX context;
  MD5Init(&context);
  MD5Update(&context, reinterpret_cast<const uint8_t*>(text.data()), text.size());
  MD5Final(digest.data(), &context);
  const std::string spelt = base64(digest);
  return spelt.substr(0, spelt.find('='));
}

}  // namespace

void check_line_count(std::span<const std::string_view> labels, std::string_view path,
                      uint32_t last_line_run, uint32_t line_count) {
  // V8 counts the empty line after the final newline.
  if (last_line_run <= line_count + 1) return;
  refuse(
      fmt::to_string(fmt::join(labels, " or ")), path,
      fmt::format("line {} ran, but the file has {}", last_line_run, counted(line_count, "line")));
}

void check_python_blank_lines(std::string_view label, std::string_view path,
                              const LineSet& lines_run, const ParseCache& cache) {
  const LineSet blanks = LineSet::unpacked(cache.blank_lines);
  if (!blanks.overlaps(lines_run)) return;
  for (const uint32_t line : blanks.list()) {
    // Python runs line 1 of a module with no statement.
    if (line > 1 && lines_run.holds(line)) {
      refuse(label, path, fmt::format("line {} ran, but it is blank", line));
    }
  }
}

void check_line_checksums(std::string_view label, std::string_view path, std::string_view text,
                          std::span<const EvidenceLog::LineChecksum> checksums) {
  const std::vector<std::string_view> lines = split_lines(text);
  for (const auto& [number, checksum] : checksums) {
    const std::string_view line = number <= lines.size() ? lines[number - 1] : "";
    // Writers hash other characters in different encodings.
    const bool is_ascii = std::ranges::all_of(line, [](char c) { return (c & 0x80) == 0; });
    if (is_ascii && md5_base64(line) != checksum) {
      refuse(label, path, fmt::format("line {} had other text when it ran", number));
    }
  }
}

void FirstTestOnlyDetector::examine(const MergedFile& file, const Outline& outline) {
  if (file.tests_share_a_line) line_has_two_owners_ = true;
  if (line_has_two_owners_ && calls_ > calls_to_sample) return;
  for (const MergedFile::Toucher& toucher : file.touchers) {
    const LineSet lines = LineSet::unpacked(toucher.packed_lines);
    for (const Function& function : outline.functions) {
      // A function that ran outside tests may have left closures for them to call.
      if (function.entry.first == 0 || !lines.overlaps(function.body) ||
          file.shared_lines.overlaps(function.entry)) {
        continue;
      }
      ++calls_;
      if (!lines.overlaps(function.entry)) ++calls_without_entry_;
    }
  }
}

FirstTestOnlyDetector::Finding FirstTestOnlyDetector::finding() const {
  if (!line_has_two_owners_) {
    return calls_without_entry_ > 0 ? Finding::first_test_only : Finding::unsure;
  }
  // Each of several `sysmon` workers credits its own first test, so lines do have two owners.
  return calls_without_entry_ * calls_per_tolerated_oddity > calls_ ? Finding::unsure
                                                                    : Finding::complete;
}

}  // namespace testsift
