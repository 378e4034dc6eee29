// Whether an edited statement changes which modules load, or stops one from loading.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "lib/select/change.h"
#include "lib/select/names/edited_statement.h"
#include "lib/select/names/sources.h"

namespace testsift {

class LoadingCheck {
 public:
  LoadingCheck(Sources& sources, std::span<const Change> changes, const SourceFile& file)
      : sources_(&sources), changes_(changes), file_(&file) {}

  // Why the file's whole reach must run, or nothing.
  std::optional<std::string> find_doubt(const EditedStatement& edited);

 private:
  // What the tests would run of another file. Null if that cannot be had.
  const Statements* current_version_of(NodeId file);
  bool is_loaded_anyway(std::string_view module, const EditedStatement& edited);
  std::vector<NodeId> files_of(std::string_view module);
  bool offers(std::string_view module, std::string_view name);
  bool is_still_needed(std::string_view name, const EditedStatement& edited);

  Sources* sources_;
  std::span<const Change> changes_;
  const SourceFile* file_;
};

}  // namespace testsift
