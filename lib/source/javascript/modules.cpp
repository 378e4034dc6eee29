#include "lib/source/javascript/modules.h"

#include <algorithm>

#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/source/facts.h"
#include "lib/source/link/import_list.h"
#include "lib/source/link/linker.h"

namespace testsift {

bool is_relative(std::string_view specifier) {
  return is_any_of(take_until(specifier, '/'), {".", ".."});
}

bool is_script(std::string_view path) {
  return family_of(path) == Family::javascript;
}

bool is_test_script(std::string_view path) {
  const std::string_view stem = name_of(without_extension(path));
  const std::string_view last_word = stem.substr(stem.find_last_of("._-") + 1);
  if (is_any_of(last_word, {"test", "spec", "cy", "e2e", "bench"}) || stem.starts_with("test-") ||
      contains(stem, ".test") || contains(stem, ".spec")) {
    return true;
  }
  for (std::string_view folders = folder_of(path); !folders.empty();) {
    if (is_any_of(take_until(folders, '/'), {"__tests__", "test", "tests", "spec", "specs", "e2e"}))
      return true;
  }
  return false;
}

ModuleIndex::ModuleIndex(const TreeIndex& index) : index_(index) {
  for (const NodeId file : index.under("")) {
    std::string_view stem = without_extension(index.path(file));
    add_stem(stem, file);
    while (is_any_of(extension_of(stem),
                     {".d", ".android", ".ios", ".native", ".web", ".macos", ".windows"})) {
      stem = without_extension(stem);
      add_stem(stem, file);
    }
  }
}

void ModuleIndex::add_stem(std::string_view stem, NodeId file) {
  NodeList& files = by_stem_[stem];
  if (files.empty()) stems_by_name_[name_of(stem)].push_back(stem);
  files.push_back(file);
}

void ModuleIndex::append_stem(NodeList& files, std::string_view stem, bool scripts_only) const {
  const auto found = by_stem_.find(stem);
  if (found == by_stem_.end()) return;
  for (const NodeId file : found->second) {
    const std::string_view path = index_.path(file);
    if (!scripts_only || is_script(path) || path.ends_with(".json")) files.push_back(file);
  }
}

NodeList ModuleIndex::at(const std::string& path) const {
  NodeList files;
  append(files, index_.find(path));
  append_stem(files, path, true);
  if (is_script(path)) {
    const std::string_view stem = without_extension(path);
    append_stem(files, stem.ends_with(".d") ? without_extension(stem) : stem, true);
  }
  if (index_.is_folder(path)) append_stem(files, join_path(path, "index"), true);
  // A config can add extensions of its own, such as ".coffee".
  if (files.empty()) append_stem(files, path, false);
  return files;
}

NodeList ModuleIndex::ending_with(std::string_view suffix) const {
  NodeList files = index_.ending_with(suffix);
  const std::string_view wanted = is_script(suffix) ? without_extension(suffix) : suffix;
  if (const auto found = stems_by_name_.find(name_of(wanted)); found != stems_by_name_.end()) {
    for (const std::string_view stem : found->second) {
      if (ends_with_components(stem, wanted)) append_stem(files, stem, true);
    }
  }
  for (const std::string_view folder : index_.folders_ending_with(suffix)) {
    append_stem(files, join_path(folder, "index"), true);
  }
  return files;
}

}  // namespace testsift
