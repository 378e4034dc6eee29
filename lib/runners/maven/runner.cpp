#include "lib/runners/runner.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <set>

#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/model/test_record.h"

namespace testsift {
namespace {

constexpr size_t longest_list = 100'000;  // Below the limit on one argument.

// Ids are test files, or Teamscale's `com/example/CartTest/method`. Either widens to its class.
std::string_view class_of(std::string_view id) {
  std::string_view path = container_of(id);
  if (path.ends_with(".java")) return without_extension(name_of(path));
  for (std::string_view part : split(path, '/')) {
    if (!part.empty() && std::isupper(static_cast<unsigned char>(part[0])) != 0) {
      return take_until(part, '$');
    }
  }
  return {};
}

PassableIds maven_arguments(const ArgumentRequest& request) {
  std::set<std::string> patterns;
  for (const std::string_view id : request.ids) {
    const std::string_view name = class_of(id);
    // Surefire gives these characters a meaning, and has no escape.
    if (name.empty() || name.find_first_of(",#!%*?.[ ") != std::string_view::npos)
      return std::nullopt;
    patterns.insert(fmt::format("{0},{0}$*", name));  // With its nested classes.
  }
  std::string list = fmt::format("-Dtest={}", fmt::join(patterns, ","));
  if (list.size() > longest_list) return std::nullopt;
  // Most modules of a build hold none of the classes.
  return std::vector<std::string>{std::move(list), "-Dsurefire.failIfNoSpecifiedTests=false",
                                  "-DfailIfNoTests=false"};
}

}  // namespace

Runner maven_runner() {
  return {.convention = {.runner = "maven",
                         .family = Family::java,
                         .names = {"**/src/test/*Test.java", "**/src/test/*Tests.java",
                                   "**/src/test/*TestCase.java", "**/src/test/*/Test*.java"}},
          .format = "maven",
          .arguments = maven_arguments,
          .takes_free_names = true};
}

}  // namespace testsift
