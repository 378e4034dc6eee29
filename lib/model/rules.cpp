#include "lib/model/rules.h"

#include <algorithm>

namespace testsift {

const std::string* Rules::ignoring(std::string_view path) const {
  if (const std::string* pattern = ignore.find(path)) return pattern;
  return fixture_folders.matches(path) ? nullptr : default_ignore.find(path);
}

bool Rules::is_litter(std::string_view path) const {
  return litter.matches(path) || (report_litter.matches(path) && !fixture_folders.matches(path));
}

bool Rules::is_generated(std::string_view path) const {
  return std::ranges::any_of(generated,
                             [&](const std::string& prefix) { return path.starts_with(prefix); });
}

}  // namespace testsift
