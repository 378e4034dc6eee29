#include "lib/source/languages.h"

#include <algorithm>

#include "lib/base/paths.h"
#include "lib/source/go/imports.h"
#include "lib/source/python/imports.h"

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
     .outline_rules = nullptr},
    {.name = "JavaScript",
     .family = Family::javascript,
     .extensions = {".js", ".jsx", ".mjs", ".cjs"},
     .imports = nullptr,
     .grammar = tree_sitter_javascript,
     .outline_rules = nullptr},
    {.name = "TypeScript",
     .family = Family::javascript,
     .extensions = {".ts", ".mts", ".cts"},
     .imports = nullptr,
     .grammar = tree_sitter_typescript,
     .outline_rules = nullptr},
    {.name = "TSX",
     .family = Family::javascript,
     .extensions = {".tsx"},
     .imports = nullptr,
     .grammar = tree_sitter_tsx,
     .outline_rules = nullptr},
    {.name = "Go",
     .family = Family::go,
     .extensions = {".go"},
     .imports = go_imports,
     .grammar = tree_sitter_go,
     .outline_rules = nullptr},
    {.name = "Ruby",
     .family = Family::ruby,
     .extensions = {".rb", ".rake"},
     .imports = nullptr,
     .grammar = tree_sitter_ruby,
     .outline_rules = nullptr},
    {.name = "Java",
     .family = Family::java,
     .extensions = {".java"},
     .imports = nullptr,
     .grammar = tree_sitter_java,
     .outline_rules = nullptr},
    {.name = "Rust",
     .family = Family::rust,
     .extensions = {".rs"},
     .imports = nullptr,
     .grammar = tree_sitter_rust,
     .outline_rules = nullptr},
    {.name = "C/C++",
     .family = Family::c,
     .extensions = {".c", ".cc", ".cpp", ".cxx", ".c++", ".h", ".hh", ".hpp", ".hxx", ".h++",
                    ".inl", ".ipp", ".tpp"},
     .imports = nullptr},
};

}  // namespace

const Language* language_of(std::string_view path) {
  const std::string_view extension = extension_of(path);
  const auto found = std::ranges::find_if(languages, [&](const Language& language) {
    return std::ranges::count(language.extensions, extension) > 0;
  });
  return found == languages.end() ? nullptr : &*found;
}

}  // namespace testsift
