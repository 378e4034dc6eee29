#pragma once

#include <tree_sitter/api.h>

#include <string_view>
#include <vector>

#include "lib/model/family.h"
#include "lib/model/imports.h"
#include "lib/model/statements.h"
#include "lib/source/syntax.h"

namespace testsift {

struct OutlineRules;

struct Language {
  std::string_view name;
  Family family = Family::none;
  std::vector<std::string_view> extensions;
  // The root may hold syntax errors, and is null if there is no grammar or the parser gave up.
  std::vector<Import> (*imports)(std::string_view text, Node root) = nullptr;
  bool imports_come_first = false;  // None follows a declaration.
  const TSLanguage* (*grammar)() = nullptr;
  const OutlineRules& (*outline_rules)() = nullptr;
  // Only where a recording's lines are exact enough to select by blocks.
  Statements (*statements)(Node root, const OutlineRules& rules) = nullptr;
};

// By the path's extension. Null if it is of no known language.
const Language* language_of(std::string_view path);

}  // namespace testsift
