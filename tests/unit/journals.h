// Evidence as text, for tests to state and compare.
#pragma once

#include <fmt/ranges.h>

#include <array>
#include <set>
#include <string>

#include "lib/base/text.h"
#include "lib/record/journal.h"

namespace testsift {

using Texts = std::set<std::string>;

inline EvidenceLog log_of(std::string_view journal) {
  const ScratchFolder folder;
  write_file(folder.path() / "journal", journal);
  return read_journals(folder.path());
}

// Such as "test_a ran a.py 1 2".
inline Texts touches_in(const EvidenceLog& log) {
  constexpr std::array names = {"ran", "prepared", "loaded", "opened", "listed", "varied"};
  Texts texts;
  log.for_each([&](const EvidenceLog::Entry& entry) {
    const LineSet lines = LineSet::unpacked(entry.packed_lines);
    const std::string& test = log.tests()[entry.test];
    texts.emplace(trim(fmt::format("{} {} {} {}", test.empty() ? "outside" : test,
                                   names[static_cast<size_t>(entry.touch)], log.paths()[entry.path],
                                   fmt::join(lines.list(), " "))));
  });
  return texts;
}

}  // namespace testsift
