// A changed path, as the decision sees it. Everything is relative to the measured version.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/family.h"
#include "lib/model/imports.h"
#include "lib/model/outline.h"
#include "lib/select/statement_diff.h"

namespace testsift {

// From narrowest to widest, so that two edits of one file combine to the greater.
enum class EditKind : uint8_t {
  mode,  // The content is the same.
  comments,
  bodies,
  lines,  // In a language with no grammar.
  declaration,
  parse_error,
  throughout,
  added,
  deleted,
};

std::string_view name_of(EditKind kind);

struct EditedLines {
  LineSet replaced;                      // Without blank lines.
  std::vector<uint32_t> inserted_after;  // 0 is the top of the file.
  bool has_directive = false;            // An old or new line starts with `#`.
};

// One version of a file whose measured statements the map has.
struct Revision {
  Statements statements;
  std::vector<Difference> differences;
  std::vector<Function> newly_sharing;  // They did not share their work, or did so in another way.
  bool is_current = false;              // It is what the tests would run.
};

struct Edit {
  EditKind kind = EditKind::mode;
  bool mode_changed = false;
  bool holds_tests = false;          // Some version does.
  std::vector<uint32_t> functions;   // For bodies: positions in the measured outline.
  std::optional<EditedLines> lines;  // With no grammar, if the measured text can be had.
  std::vector<Revision> revisions;   // For bodies and declarations: each other version, or none.
};

// Widens `edit` by the differences between two versions.
void add_outline_differences(Edit& edit, const Outline& measured, const Outline& other);
std::vector<Function> newly_sharing_functions(const Outline& measured, const Outline& other);
void add_line_differences(EditedLines& lines, std::string_view measured, std::string_view other);

// Who imports a new file, directly or through other new files.
struct Arrival {
  std::vector<NodeId> mapped_importers;
  bool reached_by_new_test = false;
  bool is_go_package_file = false;
};

struct Change {
  std::string path;
  Family family = Family::none;
  std::optional<NodeId> file;  // If the map has it.
  bool is_drift = false;       // It changed between the map and the base, not on this branch.
  Edit edit;
  Arrival arrival;

  [[nodiscard]] bool exists() const { return edit.kind != EditKind::deleted; }
};

}  // namespace testsift
