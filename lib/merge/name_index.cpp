#include "lib/model/name_index.h"

#include <map>
#include <set>

#include "lib/base/lists.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/merge/merged_evidence.h"
#include "lib/model/python_standard_modules.h"
#include "lib/model/statements.h"

namespace testsift {
namespace {

std::vector<NodeId> recorded_files(const MergedEvidence& merged) {
  // Names alone would miss the tests that reuse another's work, which the order check shows.
  std::vector<bool> lacks_order_check(merged.batches.size());
  for (const TestRecord& test : merged.table.tests) {
    if (!test.unseen && test.family == Family::python &&
        test.result.reversal == Reversal::not_tried) {
      lacks_order_check[test.batch] = true;
    }
  }
  const auto is_recorded = [&](uint32_t batch) {
    return merged.batches[batch].origin == Origin::recorded && !lacks_order_check[batch];
  };
  std::vector<NodeId> files;
  for (NodeId file = 0; file < merged.findings.nodes.size(); ++file) {
    const NodeRecord& node = merged.findings.nodes[file];
    if (((node.touched_by_tests | node.touched_outside) & Touches::lines) != 0 &&
        std::ranges::all_of(node.measured_by, is_recorded)) {
      files.push_back(file);
    }
  }
  return files;
}

bool is_installed(std::string_view package, const std::set<std::string_view>& own_modules) {
  return !own_modules.contains(package) && !is_listed(package, python_standard_modules) &&
         !is_listed(package, "pytest _pytest mock typing_extensions");
}

std::vector<std::string> keys_of(const Statements& code,
                                 const std::set<std::string_view>& own_modules) {
  std::vector<std::string> keys = code.names;
  std::vector<bool> is_outward(code.names.size());
  for (uint32_t index = 0; index < code.list.size(); ++index) {
    for (const uint32_t name : code[index].binds) {
      const bool is_member = code.class_around(index) != 0;
      if (!is_member && code[index].form == Form::import) continue;
      keys.push_back(index_key(is_member ? Indexed::member : Indexed::global, code.names.at(name)));
    }
    for (const Mention& mention : code[index].mentions) {
      if (mention.way != Way::variable) is_outward.at(mention.name) = true;
    }
    if (code[index].form != Form::import) continue;
    for (const Mention& mention : code[index].mentions) {
      if (mention.use == Use::root && is_installed(code.names.at(mention.name), own_modules)) {
        keys.push_back(index_key(Indexed::foreign, ""));
      }
    }
    const bool is_late = code.function_around(index) != 0;
    if (!is_late && !code.is_at_top(index)) continue;
    for (const Mention& mention : code[index].mentions) {
      keys.push_back(
          index_key(is_late ? Indexed::late_import : Indexed::import, code.names.at(mention.name)));
    }
  }
  for (size_t name = 0; name < is_outward.size(); ++name) {
    if (is_outward[name]) keys.push_back(index_key(Indexed::outward, code.names[name]));
  }
  return keys;
}

}  // namespace

void write_statements(const MergedEvidence& merged, ColumnSink& sink) {
  SourceIndex& source = merged.request.source;
  const std::vector<NodeId> recorded = recorded_files(merged);
  source.read_statements(recorded);

  std::set<std::string_view> own_modules;
  for (const NodeId file : recorded) {
    own_modules.insert({module_name_of(merged.path(file)), name_of(folder_of(merged.path(file)))});
  }
  std::map<std::string, std::vector<NodeId>> files_by_name;
  for (NodeId file = 0; file < merged.findings.nodes.size(); ++file) {
    const bool has_statements = std::ranges::binary_search(recorded, file);
    const std::string_view cell = has_statements ? source.statements_cell(file) : "";
    sink.append(Column::statements, cell);
    if (source.family(file) != Family::python || recorded.empty()) continue;
    // A folder is a package even without an __init__.py.
    const std::string& path = merged.path(file);
    std::vector<std::string> keys;
    if (!cell.empty()) keys = keys_of(decoded<Statements>(cell), own_modules);
    keys.push_back(index_key(Indexed::module, module_name_of(path)));
    keys.push_back(index_key(Indexed::module, name_of(folder_of(path))));
    if (!cell.empty() && holds(merged.findings.varying_files, file))
      keys.push_back(index_key(Indexed::varied, ""));
    sort_distinct(keys);
    for (std::string& key : keys) files_by_name[std::move(key)].push_back(file);
  }
  sink.append(
      Column::name_index,
      encoded(NameIndexHeader{statements_version, static_cast<uint32_t>(files_by_name.size())}));
  for (auto& [name, files] : files_by_name) {
    sink.append(Column::name_index, encoded(IndexedName{name, std::move(files)}));
  }
}

}  // namespace testsift
