#include "lib/model/statements.h"

#include <algorithm>

#include "lib/base/paths.h"

namespace testsift {

std::vector<uint32_t> Statements::children(uint32_t index) const {
  std::vector<uint32_t> found;
  for (uint32_t child = index + 1; child < list.at(index).end; child = list.at(child).end) {
    found.push_back(child);
  }
  return found;
}

uint32_t Statements::function_around(uint32_t index) const {
  uint32_t outermost = 0;
  while ((index = list.at(index).parent) != 0) {
    if (list.at(index).form == Form::function) outermost = index;
  }
  return outermost;
}

uint32_t Statements::class_around(uint32_t index) const {
  while ((index = list.at(index).parent) != 0 && list.at(index).form != Form::type) {
  }
  return index;
}

std::string_view Statements::name_of(uint32_t index) const {
  const std::vector<uint32_t>& binds = list.at(index).binds;
  return binds.empty() ? std::string_view() : names.at(binds.front());
}

bool Statements::is_at_top(uint32_t index) const {
  const uint32_t parent = list.at(index).parent;
  return parent == 0 || (list.at(parent).form == Form::import && list.at(parent).parent == 0);
}

std::vector<uint32_t> Statements::functions() const {
  std::vector<uint32_t> found;
  for (uint32_t index = 0; index < list.size();) {
    const bool is_function = list[index].form == Form::function;
    if (is_function) found.push_back(index);
    index = is_function ? list[index].end : index + 1;
  }
  return found;
}

bool Statements::mentions(uint32_t index, std::string_view name) const {
  return std::ranges::any_of(list.at(index).mentions, [&](const Mention& mention) {
    return names.at(mention.name) == name;
  });
}

std::string_view module_name_of(std::string_view path) {
  const std::string_view stem = name_of(without_extension(path));
  return stem == "__init__" ? name_of(folder_of(path)) : stem;
}

}  // namespace testsift
