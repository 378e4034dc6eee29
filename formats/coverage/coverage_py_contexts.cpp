#include "formats/coverage/coverage_py_contexts.h"

#include <algorithm>
#include <set>
#include <string_view>

#include "lib/base/text.h"

namespace testsift {
namespace {

bool has_phase(std::string_view name) {
  return name.ends_with("|run") || name.ends_with("|setup") || name.ends_with("|teardown");
}

ContextMeaning interpret_pytest_context(std::string_view name) {
  if (!has_phase(name)) return {};
  std::string_view id = name.substr(0, name.rfind('|'));
  // A bar before the first "::" ends a static context. Later ones belong to parameters.
  id.remove_prefix(container_of(id).rfind('|') + 1);
  return {std::string(id), name.ends_with("|setup") ? Touch::prepared : Touch::ran};
}

}  // namespace

std::vector<ContextMeaning> interpret_contexts(std::span<const std::string> names) {
  std::vector<ContextMeaning> meanings;
  meanings.reserve(names.size());
  if (std::ranges::any_of(names, has_phase)) {
    for (const std::string& name : names) meanings.push_back(interpret_pytest_context(name));
    return meanings;
  }
  std::set<std::string_view> static_names;
  for (const std::string_view name : names) {
    const size_t bar = container_of(name).find('|');
    if (bar != std::string_view::npos) static_names.insert(name.substr(0, bar));
  }
  for (std::string_view name : names) {
    if (static_names.contains(name.substr(0, name.find('|')))) take_until(name, '|');
    meanings.push_back({std::string(name)});
  }
  return meanings;
}

}  // namespace testsift
