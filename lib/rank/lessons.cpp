#include "lib/rank/lessons.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "lib/base/hash.h"
#include "lib/base/lists.h"

namespace testsift::rank {
namespace {

constexpr std::string_view heading = "testsift lesson 1";
constexpr size_t most_lessons = 1000;
constexpr size_t most_bytes = size_t{16} << 20;

// The most recently written, as far as the limits go. The rest are in `surplus`.
struct Listing {
  std::vector<fs::path> kept;
  std::vector<fs::path> surplus;
};

Listing list_lessons(const Shelf& shelf) {
  std::error_code gone;  // Another run may be dropping the oldest.
  std::multimap<fs::file_time_type, fs::path, std::greater<>> by_age;
  for (const fs::directory_entry& entry : fs::directory_iterator(shelf.lessons(), gone)) {
    if (entry.path().extension() == ".lesson" && entry.is_regular_file(gone)) {
      by_age.emplace(entry.last_write_time(gone), entry.path());
    }
  }
  Listing listing;
  size_t bytes = 0;
  for (const auto& [time, path] : by_age) {
    const bool has_room = listing.kept.size() < most_lessons && bytes < most_bytes;
    (has_room ? listing.kept : listing.surplus).push_back(path);
    bytes += fs::file_size(path, gone);
  }
  return listing;
}

Lesson read_lesson(const fs::path& path) {
  auto lesson = decoded<Lesson>(load_from_shelf(path, heading));
  bool is_sound = !lesson.failed.empty() && std::ranges::is_sorted(lesson.failed) &&
                  lesson.failed.back() < lesson.rows.size() &&
                  lesson.spent.size() == lesson.rows.size();
  for (Row& row : lesson.rows) {
    row.signals.resize(signal_count);
    is_sound &= std::ranges::all_of(row.signals, [](float value) { return std::abs(value) < 1e6; });
  }
  if (!is_sound) throw MalformedBytes("its numbers are out of range");
  return lesson;
}

// The id of a case may hold the time of day, so any case answers for its function.
bool was_reached(std::string_view id, const TestResults& results) {
  const std::string function(without_parameters(id));
  const auto next_case = results.lower_bound(function + '[');
  return results.contains(function) || results.contains(std::string(container_of(id))) ||
         (next_case != results.end() && next_case->first.starts_with(function + '['));
}

}  // namespace

bool fill_lesson(Lesson& lesson, const Candidates& candidates, std::span<const std::string> failed,
                 const TestResults& results) {
  std::map<std::string_view, std::optional<uint32_t>> positions;
  std::set<std::string_view> containers;  // Of several tests.
  for (size_t index = 0; index < candidates.size(); ++index) {
    const Row& row = candidates.rows[index];
    const Candidate& test = candidates.tests[index];
    const std::string& id = test.id;
    std::optional<uint32_t>& position = positions[id];
    if (container_of(id) != id) containers.insert(container_of(id));
    if (row[Signal::failing] > 0 || row[Signal::flaky] > 0) continue;
    position = lesson.rows.size();
    lesson.rows.push_back(row);
    const auto result = results.find(id);
    if (test.is_known() && !test.file_has_changed && !was_reached(id, results)) return false;
    lesson.spent.push_back(result == results.end()
                               ? row.microseconds
                               : result->second.microseconds.value_or(row.microseconds));
  }
  for (const std::string& id : failed) {
    if (containers.contains(id)) return false;
    for (const std::string_view name : names_for(id)) {
      const auto found = positions.find(name);
      if (found == positions.end()) continue;
      if (found->second) lesson.failed.push_back(*found->second);
      break;
    }
  }
  sort_distinct(lesson.failed);
  return !lesson.failed.empty();
}

void keep_lesson(const Shelf& shelf, std::string_view key, const Lesson& lesson) {
  shelf.store(shelf.lessons() / fmt::format("{:016x}.lesson", hash_bytes(key)), heading,
              encoded(lesson));
  for (const fs::path& path : list_lessons(shelf).surplus) fs::remove(path);
}

Lessons read_lessons(const Shelf& shelf, size_t most) {
  std::vector<fs::path> paths = list_lessons(shelf).kept;
  paths.resize(std::min(paths.size(), most));
  std::ranges::sort(paths);
  Lessons lessons;
  std::map<std::string, uint64_t> first_times;  // By group.
  for (const fs::path& path : paths) {
    try {
      const Lesson& lesson = lessons.list.emplace_back(read_lesson(path));
      uint64_t& first = first_times.try_emplace(lesson.group, lesson.time).first->second;
      first = std::min(first, lesson.time);
    } catch (const MalformedBytes&) {
      ++lessons.unreadable;
    }
  }
  std::ranges::stable_sort(lessons.list, {}, [&](const Lesson& lesson) {
    return std::tie(first_times.at(lesson.group), lesson.group, lesson.time);
  });
  return lessons;
}

}  // namespace testsift::rank
