#include "lib/merge/merged_file.h"

#include <algorithm>
#include <map>

#include "lib/base/lists.h"

namespace testsift {
namespace {

using Toucher = MergedFile::Toucher;

uint8_t touches_of(const EvidenceLog::Entry& entry) {
  switch (entry.touch) {
    case Touch::ran:
    case Touch::prepared:
      return entry.packed_lines.size() > 1 ? Touches::lines : Touches::lineless;
    case Touch::loaded:
      return Touches::loaded;
    case Touch::opened:
      return Touches::opened;
    case Touch::listed:
    case Touch::varied:
      break;
  }
  return 0;
}

void gather(const ResolvedLog& log, EvidenceLog::PathKey path, std::span<const TestId> ids,
            MergedFile& file, std::map<TestId, LineSet>& varied) {
  log.log->for_each_of(path, [&](const EvidenceLog::Entry& entry) {
    if (entry.touch == Touch::varied) varied[ids[entry.test]].add_packed(entry.packed_lines);
    const uint8_t touches = touches_of(entry);
    if (touches == 0) return;
    const bool is_outside = entry.test == EvidenceLog::outside_tests;
    if (is_outside || entry.touch == Touch::prepared) {
      file.touched_outside |= touches;
      file.shared_lines.add_packed(entry.packed_lines);
    }
    if (is_outside) return;
    file.tests_share_a_line =
        file.tests_share_a_line || file.tested_lines.overlaps_packed(entry.packed_lines);
    file.tested_lines.add_packed(entry.packed_lines);
    file.touched_by_tests |= touches;
    file.touchers.push_back({ids[entry.test], touches, entry.packed_lines});
  });
}

void unite_repeats(MergedFile& file) {
  std::vector<Toucher>& touchers = file.touchers;
  std::ranges::sort(touchers, {}, &Toucher::test);
  size_t kept = 0;
  for (size_t first = 0, end = 0; first < touchers.size(); first = end) {
    Toucher united = touchers[first];
    while (end < touchers.size() && touchers[end].test == united.test) ++end;
    if (end - first > 1) {
      LineSet lines;
      for (const Toucher& repeat : std::span(touchers).subspan(first, end - first)) {
        united.touches |= repeat.touches;
        lines.add_packed(repeat.packed_lines);
      }
      united.packed_lines = file.united_lines.emplace_back(lines.packed());
    }
    touchers[kept++] = united;
  }
  touchers.resize(kept);
}

// Builds a list in the form of LineEvidence::by_test.
class LinesByTest {
 public:
  void add(TestId test, std::string_view packed_lines) {
    put_varint(bytes_, test - std::exchange(previous_, test));
    bytes_ += packed_lines;
  }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }

 private:
  std::string bytes_;
  TestId previous_ = 0;
};

void share_varied_lines(const std::map<TestId, LineSet>& varied, MergedFile& file) {
  const std::string outside = file.shared_lines.packed();
  LinesByTest by_test;
  for (const auto& [test, lines] : varied) {
    by_test.add(test, lines.packed());
    file.shared_lines.add(lines);
  }
  file.touched_outside |= Touches::lines;
  file.shared_lines_cell = encoded(SharedLines{outside, by_test.bytes()});
}

}  // namespace

MergedFile merge_file(std::span<const FileMention> mentions, std::span<const ResolvedLog> logs,
                      const TestTable& table) {
  MergedFile file;
  std::map<TestId, LineSet> varied;
  for (const FileMention& mention : mentions) {
    const ResolvedLog& log = logs[mention.log];
    gather(log, mention.path, table.ids_by_log[mention.log], file, varied);
    file.batches.push_back(log.batch);
    const auto ranges = log.log->function_ranges.find(mention.path);
    if (ranges == log.log->function_ranges.end()) continue;
    append(file.function_ranges, ranges->second);
  }
  unite_repeats(file);
  if (!varied.empty()) share_varied_lines(varied, file);
  file.all_lines = file.tested_lines;
  file.all_lines.add(file.shared_lines);
  sort_distinct(file.batches);
  sort_distinct(file.function_ranges);
  return file;
}

std::vector<TestId> MergedFile::tests_that_ran(const LineSet& lines) const {
  std::vector<TestId> tests;
  if (!all_lines.overlaps(lines)) return tests;
  for (const Toucher& toucher : touchers) {
    if (lines.overlaps_packed(toucher.packed_lines)) tests.push_back(toucher.test);
  }
  return tests;
}

std::string MergedFile::touches_cell() const {
  std::string cell;
  TestId previous = 0;
  for (const Toucher& toucher : touchers) {
    const uint64_t distance = toucher.test - std::exchange(previous, toucher.test);
    put_varint(cell, distance << Touches::width | toucher.touches);
  }
  return cell;
}

std::string MergedFile::lines_cell() const {
  LinesByTest by_test;
  for (const Toucher& toucher : touchers) {
    if ((toucher.touches & Touches::lines) != 0) by_test.add(toucher.test, toucher.packed_lines);
  }
  return encoded(LineEvidence{shared_lines.packed(), by_test.bytes(), function_ranges});
}

}  // namespace testsift
