#include "lib/record/journal.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>

#include "lib/base/failure.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

// In the order of Touch and of Outcome.
constexpr auto touch_names =
    std::to_array<std::string_view>({"ran", "prepared", "loaded", "opened", "listed"});
constexpr auto outcome_names =
    std::to_array<std::string_view>({"unknown", "passed", "skipped", "cut_short", "failed"});

template <typename Enum>
Enum named(const auto& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw std::invalid_argument("an unknown word");
  return static_cast<Enum>(found - names.begin());
}

uint64_t number_in(std::string_view text) {
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) throw std::invalid_argument("a bad number");
  return number;
}

LineRange take_range(std::string_view& ranges) {
  std::string_view range = take_until(ranges, ',');
  const uint64_t first = number_in(take_until(range, '-'));
  const uint64_t last = range.empty() ? first : number_in(range);
  if (first > last || last > highest_line) throw std::invalid_argument("a bad range of lines");
  return {static_cast<uint32_t>(first), static_cast<uint32_t>(last)};
}

std::string take_field(std::string_view& line) {
  std::string_view escaped = take_until(line, '\t');
  std::string field(take_until(escaped, '\\'));
  while (!escaped.empty()) {
    field += escaped[0] == 't' ? '\t' : escaped[0] == 'n' ? '\n' : escaped[0];
    escaped.remove_prefix(1);
    field += take_until(escaped, '\\');
  }
  return field;
}

class JournalReader {
 public:
  void read_line(std::string_view line) {
    const std::string_view kind = take_until(line, '\t');
    if (kind == "function") {
      auto& ranges = log_.function_ranges[log_.path(take_field(line))];
      while (!line.empty()) ranges.push_back(take_range(line));
      return;
    }
    const EvidenceLog::TestKey test = log_.test(take_field(line));
    if (kind == "start") {
      ++unfinished_[test];
    } else if (kind == "child") {
      log_.results[test].unmeasured_children = true;
    } else if (kind == "result") {
      read_result(test, line);
    } else {
      read_touch(test, named<Touch>(touch_names, kind), line);
    }
  }

  EvidenceLog finish() && {
    for (const auto& [test, count] : unfinished_) {
      Outcome& outcome = log_.results[test].outcome;
      if (count > 0) outcome = std::max(outcome, Outcome::cut_short);
    }
    // What a process started outside the tests did may matter to any of them.
    if (const auto outside = log_.results.extract(EvidenceLog::outside_tests);
        outside && outside.mapped().unmeasured_children) {
      for (auto& [test, result] : log_.results) result.unmeasured_children = true;
    }
    return std::move(log_);
  }

 private:
  void read_result(EvidenceLog::TestKey test, std::string_view line) {
    --unfinished_[test];
    TestResult& result = log_.results[test];
    result.outcome =
        std::max(result.outcome, named<Outcome>(outcome_names, take_until(line, '\t')));
    if (!line.empty()) result.microseconds = result.microseconds.value_or(0) + number_in(line);
  }

  void read_touch(EvidenceLog::TestKey test, Touch touch, std::string_view line) {
    const EvidenceLog::PathKey path = log_.path(take_field(line));
    lines_.clear();
    while (!line.empty()) lines_.add(take_range(line));
    log_.add(test, path, touch, lines_);
  }

  EvidenceLog log_;
  std::map<EvidenceLog::TestKey, int> unfinished_;
  LineSet lines_;
};

}  // namespace

EvidenceLog read_journals(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  std::ranges::sort(files);

  JournalReader reader;
  for (const fs::path& file : files) {
    const std::string text = read_file(file);
    for (const std::string_view line : split({text.data(), text.rfind('\n') + 1}, '\n')) {
      try {
        reader.read_line(line);
      } catch (const std::invalid_argument& error) {
        throw Failure(fmt::format("the recorder wrote a line with {}: {}", error.what(),
                                  printable(line.substr(0, 200))),
                      "check that TMPDIR has free space, and record again");
      }
    }
  }
  return std::move(reader).finish();
}

std::map<std::string, Outcome> outcomes_of(const EvidenceLog& log) {
  std::map<std::string, Outcome> outcomes;
  for (const auto& [test, result] : log.results) {
    if (result.outcome != Outcome::unknown) outcomes[log.tests()[test]] = result.outcome;
  }
  return outcomes;
}

}  // namespace testsift
