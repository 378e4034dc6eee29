#include "lib/select/names/sources.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/base/lists.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/model/python_standard_modules.h"

namespace testsift {
namespace {

// About half a second and 250 MB, or the statements of 300,000 lines.
constexpr size_t budget = 50'000'000;
constexpr size_t units_per_byte_of_statements = 3;

}  // namespace

bool is_dunder(std::string_view name) {
  return name.starts_with("__") && name.ends_with("__");
}

bool is_test_name(std::string_view name) {
  return name.starts_with("test");
}

bool writes_state(const Function& function) {
  return function.sharing == Sharing::writes_state && !function.writes_to_closure_only;
}

bool calls_something(const SourceStatement& statement) {
  return std::ranges::count(statement.mentions, Use::called, &Mention::use) != 0;
}

bool has_callee(const SourceStatement& statement) {
  return std::ranges::count(statement.mentions, Way::callee, &Mention::way) != 0;
}

bool is_standard_import(const Statements& code, uint32_t index) {
  std::vector<Mention> mentions = code[index].mentions;
  append(mentions, code[code[index].parent].mentions);
  return code[index].form == Form::import && std::ranges::any_of(mentions, [&](Mention mention) {
           return mention.way == Way::module && mention.use == Use::root &&
                  is_listed(code.names.at(mention.name), python_standard_modules);
         });
}

std::vector<uint32_t> loading_statements_in(const Statements& code, uint32_t index) {
  std::vector<uint32_t> found;
  for (uint32_t at = index; !code.list.empty() && at < code[index].end;) {
    found.push_back(at);
    at = code[at].form == Form::function ? code[at].end : at + 1;
  }
  return found;
}

uint32_t outermost_compound_around(const Statements& code, uint32_t index) {
  for (uint32_t at = index; at != 0; at = code[at].parent) {
    if (code[at].form == Form::compound) index = at;
  }
  return index;
}

std::vector<uint32_t> loading_definitions_of(const Statements& code, std::string_view name) {
  std::vector<uint32_t> found = loading_statements_in(code, 0);
  std::erase_if(found, [&](uint32_t index) {
    return std::ranges::none_of(code[index].binds,
                                [&](uint32_t bound) { return code.names.at(bound) == name; });
  });
  return found;
}

std::string_view module_imported_by(const Statements& code, uint32_t index, std::string_view path) {
  for (const uint32_t at : {index, code[index].parent}) {
    for (const Mention& mention : code[at].mentions) {
      if (mention.way != Way::module || mention.use != Use::whole) continue;
      const std::string_view name = code.names.at(mention.name);
      if (!name.ends_with('.')) return name;
      for (size_t level = 0; level < name.size(); ++level) path = folder_of(path);
      return name_of(path);
    }
  }
  return {};
}

std::string_view name_imported_at(const Statements& code, uint32_t item) {
  const std::vector<Mention>& mentions = code[item].mentions;
  const auto found = std::ranges::find(mentions, Use::whole, &Mention::use);
  return found == mentions.end() ? std::string_view() : code.names.at(found->name);
}

SourceFile::SourceFile(const ImpactMap& map, NodeId file)
    : id(file),
      path(map.path(file)),
      record(map.node(file)),
      code(map.statements(file)),
      outline(map.outline(file)),
      evidence(map.lines(file)),
      functions(code.functions()),
      occurrences_(code.names.size()) {
  const SharedLines shared = map.shared_lines(file);
  outside.add_packed(shared.outside);
  LineEvidence{.by_test = shared.varied}.for_each_test(
      [&](TestId test, std::string_view lines) { varied[test].add_packed(lines); });
  evidence.for_each_test([&](TestId test, std::string_view lines) {
    tested.add_packed(lines);
    lines_by_test_.emplace_back(test, lines);
  });
  for (const std::string& name : code.names) numbers_.emplace(name, numbers_.size());
  for (uint32_t index = 0; index < code.list.size(); ++index) {
    for (const Mention& mention : code[index].mentions) {
      occurrences_.at(mention.name).sites.push_back({index, mention.way, mention.use});
    }
    for (const uint32_t name : code[index].binds)
      occurrences_.at(name).definitions.push_back(index);
  }
  for (size_t index = 0; index < functions.size(); ++index) {
    outline.functions.at(index).writes_to_closure_only =
        code[functions[index]].is(Trait::writes_to_closure_only);
  }
  for (const uint32_t index : loading_statements_in(code, 0)) {
    if (code[index].form == Form::simple && calls_something(code[index]) && ran(index)) {
      loading_calls.push_back(index);
    }
  }
  for (TestId test = record.own_tests.first; test < record.own_tests.end(); ++test) {
    test_functions[without_parameters(map.test(test).id)].push_back(test);
  }
}

std::span<const Site> SourceFile::sites_of(std::string_view name) const {
  const auto found = numbers_.find(name);
  if (found == numbers_.end()) return {};
  return occurrences_[found->second].sites;
}

std::span<const uint32_t> SourceFile::definitions_of(std::string_view name) const {
  const auto found = numbers_.find(name);
  if (found == numbers_.end()) return {};
  return occurrences_[found->second].definitions;
}

std::string_view SourceFile::lines_of(TestId test) const {
  static const std::string none = LineSet().packed();
  const auto found = std::ranges::lower_bound(lines_by_test_, std::pair(test, std::string_view()));
  return found != lines_by_test_.end() && found->first == test ? found->second : none;
}

const Function& SourceFile::outline_of(uint32_t function) const {
  return outline.functions.at(std::ranges::lower_bound(functions, function) - functions.begin());
}

bool SourceFile::may_outlive_test(uint32_t function) const {
  const Function& outer = outline_of(function);
  return outer.entry.first == 0 || evidence.tests_that_ran(LineSet(outer.entry)) !=
                                       evidence.tests_that_ran(LineSet(outer.body));
}

std::string SourceFile::test_id_of(const Statements& version, uint32_t statement) const {
  std::string name(version.name_of(statement));
  while ((statement = version.class_around(statement)) != 0) {
    name = fmt::format("{}::{}", version.name_of(statement), name);
  }
  return fmt::format("{}::{}", path, name);
}

bool SourceFile::has_tests_under(const std::string& test_id) const {
  const auto first = test_functions.lower_bound(test_id + "::");
  return test_functions.contains(test_id) ||
         (first != test_functions.end() && first->first.starts_with(test_id + "::"));
}

bool Sources::can_follow(NodeId node, const NodeRecord& record) const {
  const auto is_exact = [&](uint32_t index) {
    const Batch& batch = map_->header().batches.at(index);
    return batch.origin == Origin::recorded && batch.runner == "pytest";
  };
  return record.family == Family::python && map_->is_file(node) &&
         ((record.touched_by_tests | record.touched_outside) & Touches::lines) != 0 &&
         (record.touched_outside & (Touches::opened | Touches::lineless)) == 0 &&
         std::ranges::all_of(record.measured_by, is_exact) && !map_->statements_cell(node).empty();
}

void Sources::spend(size_t units) {
  spent_ += units;
  if (spent_ > budget) throw OverBudget();
}

const SourceFile& Sources::operator[](NodeId file) {
  spend(1);
  std::unique_ptr<SourceFile>& slot = files_[file];
  if (!slot) {
    spend(units_per_byte_of_statements * map_->statements_cell(file).size());
    slot = std::make_unique<SourceFile>(*map_, file);
  }
  return *slot;
}

const std::vector<NodeId>& Sources::files_naming(std::string_view name) {
  return files_by_name_.get(name, [&] { return map_->files_naming(name); });
}

bool Sources::is_foreign(const SourceFile& file, std::string_view variable) {
  return are_foreign_imports(file.code, file.path, file.definitions_of(variable));
}

bool Sources::are_foreign_imports(const Statements& code, std::string_view path,
                                  std::span<const uint32_t> definitions) {
  return !definitions.empty() && std::ranges::all_of(definitions, [&](uint32_t index) {
    return code[index].form == Form::import && !has_module(module_imported_by(code, index, path));
  });
}

bool Sources::has_foreign_roots_only(const SourceFile& file, uint32_t statement) {
  return std::ranges::all_of(file.code[statement].mentions, [&](const Mention& mention) {
    return mention.way != Way::variable || mention.use != Use::operand ||
           is_foreign(file, file.code.names.at(mention.name));
  });
}

bool names_module(const SourceFile& file, uint32_t statement, std::string_view module) {
  const auto imports_it = [&](uint32_t index) {
    return file.code[index].form == Form::import && name_imported_at(file.code, index) == module;
  };
  return std::ranges::any_of(file.code[statement].mentions, [&](const Mention& mention) {
    const std::string_view name = file.code.names.at(mention.name);
    return name == module || (mention.way == Way::variable &&
                              std::ranges::any_of(file.definitions_of(name), imports_it));
  });
}

bool Sources::may_name_through_module(const SourceFile& file, uint32_t statement) {
  const auto imports_module = [&](uint32_t index) {
    return file.code[index].form == Form::import && has_module(name_imported_at(file.code, index));
  };
  return std::ranges::any_of(file.code[statement].mentions, [&](const Mention& mention) {
    if (mention.way != Way::variable || mention.use == Use::called) return false;
    // With no definition, it may come from a star import.
    const auto definitions = file.definitions_of(file.code.names.at(mention.name));
    return definitions.empty() ? !file.sites_of("*").empty()
                               : std::ranges::any_of(definitions, imports_module);
  });
}

bool Sources::imports(NodeId importer, NodeId file) {
  const auto [known, is_new] = importers_.try_emplace(file);
  std::vector<NodeId> pending;
  if (is_new) {
    pending = map_->importers(file);
    append(pending, map_->wildcard(Family::python).importers);
  }
  while (!pending.empty()) {
    const NodeId node = pending.back();
    pending.pop_back();
    if (known->second.insert(node).second && !map_->is_file(node)) {
      append(pending, map_->importers(node));
    }
  }
  return known->second.contains(importer);
}

const std::vector<NodeId>& Sources::star_importers_of(NodeId file) {
  const auto [known, is_new] = star_importers_.try_emplace(file);
  std::vector<NodeId>& importers = known->second;
  if (!is_new) return importers;
  const std::string_view path = map_->path(file);
  importers = files_naming("*");
  std::erase_if(importers, [&](NodeId id) {
    const SourceFile& importer = (*this)[id];
    return std::ranges::none_of(importer.sites_of("*"), [&](Site site) {
      const auto module = module_imported_by(importer.code, site.statement, importer.path);
      return module == module_name_of(path) || module == name_of(folder_of(path));
    });
  });
  return importers;
}

const std::vector<Place>& Sources::definitions_of(std::string_view name, Indexed where) {
  const std::string key = index_key(where, name);
  return definitions_.get(key, [&] {
    std::vector<Place> places;
    for (const NodeId id : files_naming(key)) {
      const SourceFile& file = (*this)[id];
      for (const uint32_t statement : file.definitions_of(name)) {
        const bool is_member = file.code.class_around(statement) != 0;
        if (where == Indexed::member ? is_member
                                     : !is_member && file.code[statement].form != Form::import) {
          places.push_back({id, statement});
        }
      }
    }
    return places;
  });
}

}  // namespace testsift
