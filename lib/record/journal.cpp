#include "lib/record/journal.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>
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
  // The first of two passes, so that a set-up is never taken for a test.
  void read_use(std::string_view line) {
    if (take_until(line, '\t') != "uses") return;
    const EvidenceLog::TestKey test = log_.test(take_field(line));
    users_[take_field(line)].insert(test);
  }

  void read_work(std::string_view line) {
    const std::string_view kind = take_until(line, '\t');
    if (kind == "uses") return;
    if (kind == "function") {
      auto& ranges = log_.function_ranges[log_.path(take_field(line))];
      while (!line.empty()) ranges.push_back(take_range(line));
      return;
    }
    const std::string owner = take_field(line);
    if (const auto setup = users_.find(owner); setup != users_.end()) {
      read_setup_work(setup->second, kind, line);
      return;
    }
    const EvidenceLog::TestKey test = log_.test(owner);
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
  using Users = std::set<EvidenceLog::TestKey>;

  void read_result(EvidenceLog::TestKey test, std::string_view line) {
    TestResult result;
    result.outcome = named<Outcome>(outcome_names, take_until(line, '\t'));
    // An unknown outcome announces a test, and ends none.
    if (result.outcome != Outcome::unknown) --unfinished_[test];
    if (!line.empty()) result.microseconds = number_in(line);
    log_.results[test].add(result);
  }

  void read_setup_work(const Users& users, std::string_view kind, std::string_view line) {
    if (kind == "child") {
      for (const auto user : users) log_.results[user].unmeasured_children = true;
      return;
    }
    const auto touch = named<Touch>(touch_names, kind);
    const EvidenceLog::PathKey path = read_touch(EvidenceLog::outside_tests, touch, line);
    for (const auto user : users) {
      log_.add(user, path, touch == Touch::ran ? Touch::prepared : touch, lines_);
    }
  }

  // Leaves the lines in `lines_`.
  EvidenceLog::PathKey read_touch(EvidenceLog::TestKey test, Touch touch, std::string_view line) {
    const EvidenceLog::PathKey path = log_.path(take_field(line));
    lines_.clear();
    while (!line.empty()) lines_.add(take_range(line));
    log_.add(test, path, touch, lines_);
    return path;
  }

  EvidenceLog log_;
  std::map<EvidenceLog::TestKey, int> unfinished_;
  std::map<std::string, Users> users_;
  LineSet lines_;
};

void for_each_line(const std::map<fs::path, std::string>& journals, const auto& read) {
  for (const auto& [file, text] : journals) {
    for (const std::string_view line : split({text.data(), text.rfind('\n') + 1}, '\n')) {
      try {
        read(line);
      } catch (const std::invalid_argument& error) {
        throw Failure(fmt::format("the recorder wrote a line with {}: {}", error.what(),
                                  printable(line.substr(0, 200))),
                      "check that TMPDIR has free space, and record again");
      }
    }
  }
}

}  // namespace

EvidenceLog read_journals(const fs::path& folder) {
  std::map<fs::path, std::string> journals;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.is_regular_file()) journals[entry.path()] = read_file(entry.path());
  }
  JournalReader reader;
  for_each_line(journals, [&](std::string_view line) { reader.read_use(line); });
  for_each_line(journals, [&](std::string_view line) { reader.read_work(line); });
  return std::move(reader).finish();
}

TestResults results_of(const EvidenceLog& log) {
  TestResults results;
  for (const auto& [test, result] : log.results) {
    if (result.outcome != Outcome::unknown) results[log.tests()[test]] = result;
  }
  return results;
}

}  // namespace testsift
