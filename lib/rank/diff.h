// The change as text. Selection compares hashes; ranking also wants the words.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/git/repository.h"
#include "lib/model/impact_map.h"
#include "lib/select/verdict.h"

namespace testsift::rank {

// One run of edited lines. Line numbers are those of the measured version.
struct EditedPlace {
  LineRange lines;   // For an insertion, its two neighbours.
  std::string text;  // The old lines after `-`, and the new ones after `+`.
  // What it and the less indented lines above it declare, innermost first: `total`, `Cart`.
  std::vector<std::string> scopes;
};

struct FileDiff {
  std::string path;
  std::optional<NodeId> file;  // If the map has it.
  bool is_drift = false;
  std::string measured_text;
  std::vector<EditedPlace> places;  // Empty if the file is binary, huge or only named.
};

std::vector<EditedPlace> edited_places(std::string_view before, std::string_view after);

// From the map's versions to `head`, or to the working tree if that is empty. The branch's own
// changes come first, and a sweeping change is cut short.
std::vector<FileDiff> read_diff(const Verdict& verdict, const ImpactMap& map,
                                const Repository& repository, const std::string& head);

// The text of each file as it was measured. Empty if git no longer has it, or it is not source.
std::vector<std::string> measured_texts(std::span<const NodeId> files, const ImpactMap& map,
                                        const Repository& repository);

}  // namespace testsift::rank
