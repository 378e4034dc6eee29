#pragma once

#include <filesystem>
#include <functional>

#include "lib/base/locked_file.h"
#include "lib/model/columns.h"

namespace testsift {

// Gives `fill` a new map, and then puts it at `path` in one step. Until then, and if anything
// fails, the previous map stays whole. Throws Failure.
void write_map(const std::filesystem::path& path, const std::function<void(ColumnSink&)>& fill);

// For a writer that keeps part of the previous map, to hold from before it reads that until it has
// written the new one. Otherwise, of two such writers, the later would drop what the earlier added.
LockedFile take_turn_with_map(const std::filesystem::path& path);

// Whether `candidate` is the map, or what a killed write of it left behind.
bool is_part_of_map(const std::filesystem::path& map, const std::filesystem::path& candidate);

}  // namespace testsift
