#include "formats/coverage/lcov_parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "lib/base/encoding.h"
#include "lib/base/failure.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

constexpr std::string_view record_end = "end_of_record";
constexpr size_t md5_base64_size = 22;
constexpr size_t longest_quote = 60;

bool is_digit(char c) {
  return static_cast<unsigned char>(c - '0') < 10;
}

std::optional<uint32_t> line_number(std::string_view text) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc::result_out_of_range) return highest_line + 1;
  if (error != std::errc() || end != text.end() || number == 0) return std::nullopt;
  return number;
}

// Only a plain zero means "not run": a negative count is a counter that overflowed or raced.
std::optional<bool> is_hit(std::string_view count) {
  double value = 1;
  const auto [end, error] = std::from_chars(count.begin(), count.end(), value);
  if (error == std::errc::invalid_argument || end != count.end() || std::isnan(value)) {
    return std::nullopt;
  }
  return value != 0;
}

bool is_tag(std::string_view word) {
  return !word.empty() &&
         std::ranges::all_of(word, [](unsigned char c) { return std::isupper(c); });
}

class Parser {
 public:
  Parser(const LcovPart& part, EvidenceLog& log) : part_(part), log_(log) {
    name_test(part.name_in_force);
  }

  void parse() {
    std::string_view rest = part_.text;
    while (!rest.empty()) {
      if (record_.is_open) rest.remove_prefix(take_plain_counts(rest));
      line_ = take_until(rest, '\n');
      parse_line(trim(line_));
    }
    if (record_.is_open) fail("the last record has no end_of_record, so the file is truncated");
    if (name_awaits_record_ && contains(part_.whole_text, record_end)) {
      fail("no record follows the last test's name, so the file is truncated");
    }
  }

 private:
  struct Record {
    bool is_open = false;
    EvidenceLog::PathKey path = 0;
    bool is_first_of_path = false;
    bool ran_somewhere = false;
    bool ran_unnumbered_line = false;
  };

  // Nearly all input is "DA:12,3\n". This takes a run of such lines, and returns their length.
  size_t take_plain_counts(std::string_view text) {
    const char* line = text.begin();
    size_t word_index = 0;
    uint64_t word = 0;
    while (line < text.end() && line[0] == 'D' && line[1] == 'A' && line[2] == ':') {
      const char* at = line + 3;
      uint64_t number = 0;
      while (is_digit(*at) && number <= highest_line) number = number * 10 + (*at++ - '0');
      if (at[0] != ',' || !is_digit(at[1]) || number - 1 >= highest_line) break;
      char count_bits = 0;
      while (is_digit(*++at)) count_bits |= *at;
      if (*at == '\r') ++at;
      if (*at != '\n') break;
      if (number / 64 != word_index) {
        if (word != 0) lines_.add_word(word_index, std::exchange(word, 0));
        word_index = number / 64;
      }
      word |= static_cast<uint64_t>(count_bits != '0') << (number % 64);
      line = at + 1;
    }
    if (word != 0) lines_.add_word(word_index, word);
    return line - text.begin();
  }

  void parse_line(std::string_view line) {
    if (line.starts_with(record_end)) {
      close_record();
      line.remove_prefix(record_end.size());  // Files joined by `cat` may run on.
    }
    line = without_utf8_mark(line);
    if (line.empty() || line.starts_with('#')) return;
    std::string_view value = line;
    const std::string_view tag = take_until(value, ':');
    if (tag.size() == line.size() || !is_tag(tag)) fail("this is not an LCOV line");

    if (tag == "TN") {
      if (record_.is_open && !lines_.empty()) fail("the record before has no end_of_record");
      name_test(*lcov_test_name(line));
      name_awaits_record_ = true;
    } else if (tag == "SF" || tag == "KF") {
      open_record(trim(value));
    } else if (tag == "DA") {
      parse_count(value);
    } else if (tag == "FN" || tag == "FNL") {
      if (tag == "FNL") take_until(value, ',');
      parse_function_range(value);
    } else if (tag == "FNDA" || tag == "FNA" || tag == "LH") {
      if (tag == "FNA") take_until(value, ',');
      record_.ran_somewhere |= take_until(value, ',') != "0";
    } else if (tag == "BRDA") {
      record_.ran_somewhere |= !value.ends_with(",0") && !value.ends_with(",-");
    }
  }

  void name_test(std::string_view name) {
    test_ = log_.test(name.empty() ? part_.unnamed_test : name);
  }

  void open_record(std::string_view path) {
    if (record_.is_open) fail("the record before has no end_of_record");
    if (path.empty()) fail("the record names no file");
    const uint32_t known_paths = log_.paths().size();
    const EvidenceLog::PathKey key = part_.report.intern_path(log_, path);
    record_ = {.is_open = true, .path = key, .is_first_of_path = key == known_paths};
    name_awaits_record_ = false;
    lines_.clear();
  }

  void parse_count(std::string_view value) {
    if (!record_.is_open) fail("a count stands outside any record");
    const std::optional<uint32_t> number = line_number(trim(take_until(value, ',')));
    const std::optional<bool> hit = is_hit(trim(take_until(value, ',')));
    if (!hit) fail("the count is not a number");
    if (number > highest_line) fail(fmt::format("line numbers end at {}", highest_line));
    if (!number) {
      record_.ran_unnumbered_line |= *hit;
      return;
    }
    if (*hit) lines_.add(*number);
    if (value.size() == md5_base64_size) add_checksum({*number, std::string(value)});
  }

  // Every record counts, since one stale report may lie among fresh ones.
  void add_checksum(EvidenceLog::LineChecksum checksum) {
    std::vector<EvidenceLog::LineChecksum>& known = log_.checksums[record_.path];
    const auto same_line =
        std::ranges::equal_range(known, checksum.line, {}, &EvidenceLog::LineChecksum::line);
    if (std::ranges::count(same_line, checksum.md5_base64,
                           &EvidenceLog::LineChecksum::md5_base64) == 0) {
      known.insert(same_line.end(), std::move(checksum));
    }
  }

  void parse_function_range(std::string_view value) {
    if (!record_.is_open || !record_.is_first_of_path) return;
    const std::optional<uint32_t> first = line_number(take_until(value, ','));
    const std::optional<uint32_t> last = line_number(take_until(value, ','));
    if (first && last >= first) log_.function_ranges[record_.path].push_back({*first, *last});
  }

  void close_record() {
    if (!std::exchange(record_.is_open, false)) return;
    const bool has_lines = !lines_.empty();
    if (has_lines) log_.add(test_, record_.path, Touch::ran, lines_);
    if (record_.ran_unnumbered_line || (!has_lines && record_.ran_somewhere)) {
      log_.add(test_, record_.path, Touch::ran);
    } else if (!has_lines) {
      log_.add(test_, record_.path, Touch::loaded);
    }
  }

  [[noreturn]] void fail(std::string_view problem) const {
    const auto number = 1 + std::count(part_.whole_text.begin(), line_.begin(), '\n');
    throw Failure(
        fmt::format("{}:{}: {}: \"{}\"", part_.report.path, number, problem,
                    printable(trim(line_).substr(0, longest_quote))),
        "pass a complete LCOV tracefile; if its writer was cut short, run the tests again");
  }

  const LcovPart& part_;
  EvidenceLog& log_;
  std::string_view line_;
  EvidenceLog::TestKey test_ = EvidenceLog::outside_tests;
  bool name_awaits_record_ = false;
  Record record_;
  LineSet lines_;
};

}  // namespace

std::optional<std::string_view> lcov_test_name(std::string_view line) {
  line = trim(line);
  if (line.starts_with(record_end)) line.remove_prefix(record_end.size());
  line = without_utf8_mark(line);
  if (!line.starts_with("TN:")) return std::nullopt;
  constexpr std::string_view carried_over_patch = ",diff";
  if (line.ends_with(carried_over_patch)) line.remove_suffix(carried_over_patch.size());
  return trim(line.substr(3));
}

void parse_lcov(const LcovPart& part, EvidenceLog& log) {
  Parser(part, log).parse();
}

}  // namespace testsift
