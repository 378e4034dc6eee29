#include "lib/source/javascript/settings.h"

#include <fmt/format.h>

#include <optional>
#include <string>

#include "lib/base/text.h"

namespace testsift {
namespace {

constexpr std::string_view setup_keys =
    " dependencyExtractor environment file globalSetup globalTeardown import preload preset require"
    " resolver runner setupFiles setupFilesAfterEnv snapshotResolver snapshotSerializers"
    " testEnvironment testRunner testSequencer transform ";
constexpr std::string_view root_keys = " moduleDirectories modulePaths ";
constexpr std::string_view alias_keys = " alias moduleNameMapper ";

// "@app/*" for `^@app/(.*)$`. Nothing if the expression says more than one `*` can.
std::optional<std::string> as_star_pattern(std::string_view expression) {
  if (expression.starts_with('^')) expression.remove_prefix(1);
  if (expression.ends_with('$')) expression.remove_suffix(1);
  std::string pattern(expression);
  std::erase(pattern, '\\');
  size_t group = pattern.find("(.*)");
  if (group == std::string::npos) group = pattern.find("(.+)");
  if (group != std::string::npos) pattern.erase(group, 4);
  if (pattern.find_first_of("()[]{}|*+?^") != std::string::npos) return std::nullopt;
  if (group != std::string::npos) pattern.insert(group, "*");
  return pattern;
}

void add_name_mapping(std::string_view expression, std::string_view target, ImportList& list) {
  const std::optional<std::string> pattern = as_star_pattern(expression);
  std::string starred(target);
  if (const size_t group = starred.find('$'); group != std::string::npos)
    starred.replace(group, 2, "*");
  if (pattern) add_alias(*pattern, starred, list);
  // Where it is not certain which imports are mapped, every test depends on the target.
  const bool exact = pattern && expression.starts_with('^') &&
                     (expression.ends_with('$') || pattern->ends_with('*'));
  if (!exact && !starred.starts_with('*')) list.add(Import::Kind::setup, starred);
}

}  // namespace

bool is_path_setting(std::string_view key) {
  return is_listed(key, setup_keys) || is_listed(key, root_keys) || is_listed(key, alias_keys);
}

void add_path_setting(std::string_view key, std::string_view inner_key, std::string_view value,
                      ImportList& list) {
  if (value.starts_with("<rootDir>")) value.remove_prefix(std::string_view("<rootDir>").size());
  if (key == "moduleNameMapper") {
    add_name_mapping(inner_key, value, list);
  } else if (key == "alias") {
    add_folder_alias(inner_key, value, list);
  } else if (is_listed(key, root_keys)) {
    add_alias("*", std::string(value) + "/*", list);
  } else if (is_name(value, "./@-")) {
    list.add(Import::Kind::setup, value);
  }
}

void add_alias(std::string_view from, std::string_view to, ImportList& list) {
  list.add(Import::Kind::alias, fmt::format("{}\n{}", from, to));
}

void add_folder_alias(std::string_view from, std::string_view to, ImportList& list) {
  if (from.ends_with('/')) from.remove_suffix(1);
  add_alias(from, to, list);
  add_alias(std::string(from) + "/*", std::string(to) + "/*", list);
}

}  // namespace testsift
