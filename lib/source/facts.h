#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "lib/model/family.h"
#include "lib/model/imports.h"
#include "lib/model/outline.h"
#include "lib/model/statements.h"

namespace testsift {

// Raise this whenever the same text would give other facts, so that stored ones are not reused.
inline constexpr uint32_t facts_version = 5;

struct SourceFacts {
  Outline outline;
  std::vector<Import> imports;
  Statements statements;
};

// Which facts are wanted, beside the outline.
struct WantedFacts {
  bool imports = true;
  bool statements = false;
};

Family family_of(std::string_view path);
bool has_statements(std::string_view path);

// The result depends on the text and on the path's extension alone, so it can be kept by blob id.
// Safe to call from many threads, on any bytes.
SourceFacts read_facts(std::string_view path, std::string_view text, WantedFacts wanted = {});

}  // namespace testsift
