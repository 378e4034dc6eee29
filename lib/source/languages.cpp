#include "lib/source/languages.h"

#include <algorithm>

#include "lib/base/lists.h"
#include "lib/base/paths.h"
#include "lib/source/c/imports.h"
#include "lib/source/go/imports.h"
#include "lib/source/java/imports.h"
#include "lib/source/javascript/imports.h"
#include "lib/source/outline/rules.h"
#include "lib/source/python/imports.h"
#include "lib/source/python/statements.h"
#include "lib/source/ruby/imports.h"
#include "lib/source/rust/imports.h"
#include "lib/source/statements/reader.h"

extern "C" {
const TSLanguage* tree_sitter_go();
const TSLanguage* tree_sitter_java();
const TSLanguage* tree_sitter_javascript();
const TSLanguage* tree_sitter_python();
const TSLanguage* tree_sitter_ruby();
const TSLanguage* tree_sitter_rust();
const TSLanguage* tree_sitter_tsx();
const TSLanguage* tree_sitter_typescript();
}

namespace testsift {
namespace {

const std::vector<Language> languages = {
    {.name = "Python",
     .family = Family::python,
     .extensions = {".py", ".pyi"},
     .imports = python_imports,
     .grammar = tree_sitter_python,
     .outline_rules = python_outline_rules,
     .statements = python_statements},
    {.name = "JavaScript",
     .family = Family::javascript,
     .extensions = {".js", ".jsx", ".mjs", ".cjs"},
     .imports = javascript_imports,
     .grammar = tree_sitter_javascript,
     .outline_rules = javascript_outline_rules,
     .statements = read_blocks},
    {.name = "TypeScript",
     .family = Family::javascript,
     .extensions = {".ts", ".mts", ".cts"},
     .imports = javascript_imports,
     .grammar = tree_sitter_typescript,
     .outline_rules = javascript_outline_rules,
     .statements = read_blocks},
    {.name = "TSX",
     .family = Family::javascript,
     .extensions = {".tsx"},
     .imports = javascript_imports,
     .grammar = tree_sitter_tsx,
     .outline_rules = javascript_outline_rules,
     .statements = read_blocks},
    {.name = "Web component",
     .family = Family::javascript,
     .extensions = {".vue", ".svelte", ".astro"},
     .imports = javascript_imports},
    {.name = "Go",
     .family = Family::go,
     .extensions = {".go"},
     .imports = go_imports,
     .imports_come_first = true,
     .grammar = tree_sitter_go,
     .outline_rules = go_outline_rules,
     .statements = read_blocks},
    {.name = "Ruby",
     .family = Family::ruby,
     .extensions = {".rb", ".rake"},
     .imports = ruby_imports,
     .grammar = tree_sitter_ruby,
     .outline_rules = ruby_outline_rules},
    {.name = "Java",
     .family = Family::java,
     .extensions = {".java"},
     .imports = java_imports,
     .imports_come_first = true,
     .grammar = tree_sitter_java,
     .outline_rules = java_outline_rules},
    {.name = "Kotlin", .family = Family::java, .extensions = {".kt"}, .imports = java_imports},
    {.name = "Rust",
     .family = Family::rust,
     .extensions = {".rs"},
     .imports = rust_imports,
     .grammar = tree_sitter_rust,
     .outline_rules = rust_outline_rules},
    {.name = "C/C++",
     .family = Family::c,
     .extensions = {".c", ".cc", ".cpp", ".cxx", ".c++", ".h", ".hh", ".hpp", ".hxx", ".h++",
                    ".inl", ".ipp", ".tpp"},
     .imports = c_imports},
};

}  // namespace

const Language* language_of(std::string_view path) {
  const std::string_view extension = extension_of(path);
  const auto found = std::ranges::find_if(
      languages, [&](const Language& language) { return holds(language.extensions, extension); });
  return found == languages.end() ? nullptr : &*found;
}

}  // namespace testsift
