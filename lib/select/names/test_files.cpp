#include "lib/select/names/test_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/base/paths.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

bool is_used(const Statements& code, std::string_view name) {
  return std::ranges::any_of(code.list, [&](const SourceStatement& statement) {
    return std::ranges::any_of(statement.mentions, [&](const Mention& mention) {
      return mention.way <= Way::local_member && code.names.at(mention.name) == name;
    });
  });
}

// `import module` brings in no test or fixture, and neither does the standard library.
bool is_plain_import(const Statements& code, uint32_t item) {
  return code[item].form == Form::import &&
         (code[code[item].parent].mentions.empty() || is_standard_import(code, item));
}

// Whether the runner is known to collect a function named so in this place.
bool is_collected(const EditedStatement& edited, const SourceFile& file, std::string_view id) {
  if (file.test_functions.contains(id)) return true;
  const Statements& code = edited.version;
  const uint32_t parent = code[edited.index].parent;
  if (parent != 0 && code[code[parent].parent].form != Form::type) return false;
  const std::string sibling = fmt::format("{}::test", id.substr(0, id.rfind("::")));
  const auto first = file.test_functions.lower_bound(sibling);
  return first != file.test_functions.end() && first->first.starts_with(sibling);
}

bool may_override(const Statements& code, uint32_t test, const SourceFile& file) {
  const uint32_t owner = code.class_around(test);
  return owner == 0 ? !file.sites_of("*").empty() : has_callee(code[owner]);
}

// `client = make_fixture(VERSION)`
bool may_be_made_fixture(const SourceFile& file, std::string_view name) {
  const auto is_made = [&](uint32_t index) {
    return file.code[index].form == Form::simple && has_callee(file.code[index]);
  };
  return std::ranges::any_of(file.definitions_of(name), is_made) && !is_used(file.code, name);
}

}  // namespace

bool may_matter_to_pytest(std::string_view name) {
  const std::string lower = lower_case(name);
  return lower.starts_with("test") || lower.starts_with("pytest") || lower == "__test__" ||
         lower.starts_with("setup") || lower.starts_with("teardown");
}

bool is_read_by_pytest(const SourceFile& file, std::string_view name) {
  if (name_of(file.path) == "conftest.py") {
    return name.starts_with("pytest_") || name.starts_with("collect_") ||
           may_be_made_fixture(file, name);
  }
  if (file.record.test_match != TestMatch::by_name) return false;
  return may_matter_to_pytest(name) || may_be_made_fixture(file, name) ||
         file.has_tests_under(fmt::format("{}::{}", file.path, name));
}

bool is_test(const EditedStatement& edited) {
  const SourceStatement& statement = edited.version[edited.index];
  return statement.form == Form::function && !statement.is(Trait::fixture) &&
         is_test_name(edited.version.name_of(edited.index));
}

std::optional<std::string> judge_in_test_file(const EditedStatement& edited, const SourceFile& file,
                                              bool is_current, Haul& haul) {
  const Statements& code = edited.version;
  const std::string id = file.test_id_of(code, edited.index);
  if (is_test(edited)) {
    if (!is_collected(edited, file, id)) return fmt::format("{} may not be collected", id);
    if (is_current && edited.is_added) haul.functions.insert(id);
    if (edited.is_added || edited.twin()) return std::nullopt;
    if (may_override(code, edited.index, file)) return fmt::format("{} may be inherited now", id);
    if (is_current) haul.gone_functions.insert(id);
    return std::nullopt;
  }
  if (code[edited.index].is(Trait::fixture) || is_plain_import(code, edited.index)) {
    return std::nullopt;
  }
  if (code[edited.index].form == Form::type && has_callee(code[edited.index])) {
    return fmt::format("{} may inherit tests", id);
  }
  // Whatever the file does not use itself is there for the runner.
  const bool is_member = code.class_around(edited.index) != 0;
  for (const uint32_t bound : code[edited.index].binds) {
    const std::string_view name = code.names.at(bound);
    if (may_matter_to_pytest(name) || file.has_tests_under(id) ||
        !(is_member || is_used(code, name))) {
      return fmt::format("pytest may use {}", name);
    }
  }
  return std::nullopt;
}

}  // namespace testsift
