// A checksum shows that a cell is as it was written, and not that we wrote it: a map may come from
// anyone's CI cache. So whatever is used as an index, as a path or as an argument of git is
// checked.
#pragma once

#include <string_view>

#include "lib/model/impact_map.h"
#include "lib/model/name_index.h"
#include "lib/model/statements.h"

namespace testsift {

// In hex, and so never an option or a revision's name.
bool is_object_id(std::string_view text);

bool is_sound(const MapHeader& header);
bool is_sound(const FileVersion& version);
bool is_sound(const Outline& outline);
bool is_sound(const Statements& statements);

bool is_sound(const NodeRecord& node, const MapHeader& header);
bool is_sound(const TestRecord& test, const MapHeader& header);
bool is_sound(const LineEvidence& lines, const MapHeader& header);
bool is_sound(const SharedLines& lines, const MapHeader& header);
bool is_sound(const Sharer& sharer, const MapHeader& header);
bool is_sound(const Wildcard& wildcard, const MapHeader& header);
bool is_sound(const Standing& standing, const MapHeader& header);
bool is_sound(const ListedFolder& listed, const MapHeader& header);
bool is_sound(const IndexedName& name, const MapHeader& header);
bool is_sound(const std::vector<uint32_t>& ids, uint32_t count);

template <typename T>
bool is_sound(const std::vector<T>& items, const MapHeader& header) {
  return std::ranges::all_of(items, [&](const T& item) { return is_sound(item, header); });
}

[[noreturn]] void reject_unsound_cell();

// Throws UnusableMap.
template <typename T>
T decoded_sound(std::string_view cell, const auto&... bounds) {
  try {
    if (T value = decoded<T>(cell); is_sound(value, bounds...)) return value;
  } catch (const MalformedBytes& error) {
    throw UnusableMap(UnusableMap::Cause::damaged, error.what());
  }
  reject_unsound_cell();
}

// For a `catch (...)` around work with a map, whose cells may each be sound and yet disagree.
// Rethrows what the map cannot have caused.
UnusableMap caught_map_fault();

}  // namespace testsift
