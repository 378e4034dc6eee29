#include "lib/select/names/loading.h"

#include <fmt/format.h>

#include <algorithm>

namespace testsift {
namespace {

// Calls `is_such(index, mention)` on the mentions outside functions, until one is.
bool has_loading_mention(const Statements& code, std::string_view name, const auto& is_such) {
  return std::ranges::any_of(loading_statements_in(code, 0), [&](uint32_t index) {
    return std::ranges::any_of(code[index].mentions, [&](const Mention& mention) {
      return code.names.at(mention.name) == name && is_such(index, mention);
    });
  });
}

bool always_imports(const Statements& code, std::string_view module) {
  return has_loading_mention(code, module, [&](uint32_t index, const Mention& mention) {
    return code.is_at_top(index) && (mention.way == Way::module || mention.way == Way::imported);
  });
}

// Both versions have this very import, so modules may now load in another order.
bool has_moved(const EditedStatement& edited) {
  const auto hashes_of = [](const Statements& code, uint32_t index) {
    std::vector<uint64_t> hashes = {code[code[index].parent].hash};
    for (uint32_t at = index; at < code[index].end; ++at) hashes.push_back(code[at].hash);
    return hashes;
  };
  return std::ranges::any_of(loading_statements_in(edited.counterpart, 0), [&](uint32_t other) {
    return edited.counterpart[other].hash == edited.version[edited.index].hash &&
           hashes_of(edited.counterpart, other) == hashes_of(edited.version, edited.index);
  });
}

}  // namespace

const Statements* LoadingCheck::current_version_of(NodeId file) {
  const auto change = std::ranges::find(changes_, std::optional(file), &Change::file);
  if (change == changes_.end() || change->edit.kind <= EditKind::bodies) {
    return &(*sources_)[file].code;
  }
  const auto current = std::ranges::find(change->edit.revisions, true, &Revision::is_current);
  return current == change->edit.revisions.end() ? nullptr : &current->statements;
}

// By this file in both versions, or by another that loads before the tests and still imports it.
bool LoadingCheck::is_loaded_anyway(std::string_view module, const EditedStatement& edited) {
  if (files_of(module).size() > 1 || has_moved(edited)) return false;
  if (always_imports(edited.counterpart, module)) return true;
  return std::ranges::any_of(sources_->files_naming(module), [&](NodeId id) {
    const SourceFile& other = (*sources_)[id];
    const Statements* current = id == file_->id ? nullptr : current_version_of(id);
    // A test file is not loaded unless one of its tests is selected.
    const bool is_always_loaded =
        !other.outside.empty() && other.record.test_match != TestMatch::by_name;
    return current != nullptr && is_always_loaded && always_imports(other.code, module) &&
           always_imports(*current, module);
  });
}

// Some file would still import or read the name when it loads, and so fail.
bool LoadingCheck::is_still_needed(std::string_view name, const EditedStatement& edited) {
  const auto reads_it = [&](uint32_t, const Mention& mention) {
    return mention.way == Way::variable && (mention.use != Use::noted || file_->evaluates_notes());
  };
  if (has_loading_mention(edited.counterpart, name, reads_it) ||
      !sources_->star_importers_of(file_->id).empty()) {
    return true;
  }
  const std::string_view module = module_name_of(file_->path);
  return std::ranges::any_of(sources_->files_naming(name), [&](NodeId id) {
    const Statements* current = id == file_->id ? nullptr : current_version_of(id);
    return current != nullptr &&
           has_loading_mention(*current, name, [&](uint32_t index, const Mention& mention) {
             if (mention.way == Way::global_member) return current->mentions(index, module);
             return mention.way == Way::imported &&
                    module_imported_by(*current, index, (*sources_)[id].path) == module;
           });
  });
}

std::vector<NodeId> LoadingCheck::files_of(std::string_view module) {
  std::vector<NodeId> files = sources_->files_naming(index_key(Indexed::module, module));
  std::erase_if(files,
                [&](NodeId id) { return module_name_of(sources_->map().path(id)) != module; });
  return files;
}

bool LoadingCheck::offers(std::string_view module, std::string_view name) {
  return std::ranges::any_of(files_of(module), [&](NodeId id) {
    const Statements* current = current_version_of(id);
    return current != nullptr && !loading_definitions_of(*current, name).empty();
  });
}

std::optional<std::string> LoadingCheck::find_doubt(const EditedStatement& edited) {
  const Statements& code = edited.version;
  const SourceStatement& statement = code[edited.index];
  const std::string_view name = code.name_of(edited.index);
  const bool is_gone =
      !edited.is_added && !name.empty() && code.class_around(edited.index) == 0 && !edited.twin();
  if (is_gone && is_still_needed(name, edited)) {
    return fmt::format("{} is gone, though a module needs it to load", name);
  }
  if (statement.form != Form::import) return std::nullopt;

  if (is_standard_import(code, edited.index) &&
      files_of(module_imported_by(code, edited.index, file_->path)).empty()) {
    return std::nullopt;
  }
  for (const Mention& mention : statement.mentions) {
    const std::string_view module = code.names.at(mention.name);
    const bool is_module =
        mention.way == Way::module ? !module.ends_with('.') : sources_->has_module(module);
    if (is_module && mention.use == Use::whole && !is_loaded_anyway(module, edited)) {
      return fmt::format("importing {} may have effects of its own", module);
    }
    if (is_module || mention.way != Way::imported || !edited.is_added) continue;
    const std::string_view source = module_imported_by(code, edited.index, file_->path);
    if (sources_->has_module(source) && !offers(source, module)) {
      return fmt::format("{} may lack {}", source, module);
    }
  }
  return std::nullopt;
}

}  // namespace testsift
