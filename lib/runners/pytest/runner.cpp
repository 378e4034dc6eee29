#include "lib/runners/runner.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/model/test_record.h"
#include "lib/runners/arguments.h"

namespace testsift {
namespace {

constexpr size_t longest_parameters = 200;

// What survives both xargs and an unquoted $(...), and pytest then finds again.
bool is_plain(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || contains("_-.:+=,@/", std::string(1, static_cast<char>(c)));
  });
}

bool can_pass(std::string_view parameters) {
  return parameters.size() <= longest_parameters && parameters.ends_with(']') &&
         is_plain(parameters.substr(1, parameters.size() - 2)) && !contains(parameters, "::");
}

// "a.py::f[x y]" widens to "a.py::f", and a function that cannot be named to "a.py".
std::string passable_id(std::string_view id, const ArgumentRequest& request) {
  const std::string_view file = container_of(id);
  const std::string_view name = id.substr(file.size());
  const std::string_view function = name.substr(0, name.find('['));
  const std::string_view parameters = name.substr(function.size());

  std::string passable = as_argument(path_from(request.folder, file));
  if (!is_plain(function)) return passable;
  passable += function;
  if (!request.ids_may_have_changed && can_pass(parameters)) passable += parameters;
  return passable;
}

bool is_covered(const std::string& id, const std::set<std::string>& ids) {
  const auto has_prefix = [&](size_t end) {
    return end < id.size() && ids.contains(id.substr(0, end));
  };
  return has_prefix(id.find("::")) || has_prefix(id.find('['));
}

PassableIds pytest_arguments(const ArgumentRequest& request) {
  std::set<std::string> ids;
  for (const std::string& id : request.ids) {
    // pytest reads a bracket in a path as the start of parameters.
    if (contains(container_of(id), "[")) return std::nullopt;
    ids.insert(passable_id(id, request));
  }
  std::vector<std::string> words;
  std::ranges::copy_if(ids, std::back_inserter(words),
                       [&](const std::string& id) { return !is_covered(id, ids); });
  return words;
}

}  // namespace

Runner pytest_runner() {
  return {
      .convention = {.runner = "pytest",
                     .family = Family::python,
                     .names = {"**/test_*.py", "*_test.py"},
                     .never = {"**/.*/*", "**/node_modules/*", "**/venv/*", "**/site-packages/*"}},
      .format = "pytest",
      .arguments = pytest_arguments};
}

}  // namespace testsift
