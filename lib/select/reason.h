#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace testsift {

// Why something runs, or does not. reason.cpp has each one's name, meaning and cure.
enum class Code : uint8_t {
  // A suite, or everything, runs whole.
  map_missing,
  map_damaged,
  map_schema,
  map_partial,
  map_too_old,
  map_commit_absent,
  map_not_ancestor,
  history_unusable,
  always_run,
  unexplained_source,
  unexplained_file,
  new_source,
  new_file,
  unmeasured_lines,
  reach_unknown,
  too_many_names,
  link_matches_nothing,
  suite_not_mapped,
  cannot_format,
  // The rule that judged a change.
  ignored,
  drift_left_out,
  test_file,
  new_file_reached,
  trusted,
  linked,
  touched,
  comments,
  function_bodies,
  edited_lines,
  names,
  names_end,
  reused_work,
  shared_code,
  reach,
  // Tests that join whatever changed.
  did_not_pass,
  still_failing,
  unseen_test_file,
  starts_processes,
  always_select,
  load_check,
  // Remarks.
  drift,
  generated,
  always_select_matches_nothing,
};

struct CodeInfo {
  Code code;
  std::string_view name;
  std::string_view meaning;
  std::string_view cure;
};

const CodeInfo& info_of(Code code);
std::optional<Code> code_named(std::string_view name);

inline bool runs_whole(Code code) {
  return code <= Code::cannot_format;
}

struct Reason {
  Code code;
  std::string path;    // Empty if it is not about one path.
  std::string detail;  // What the code's meaning leaves out.
  std::string cure;    // Empty for the code's own.

  [[nodiscard]] std::string message() const;
  [[nodiscard]] std::string_view advice() const { return cure.empty() ? info_of(code).cure : cure; }
};

}  // namespace testsift
