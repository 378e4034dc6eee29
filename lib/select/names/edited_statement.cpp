#include "lib/select/names/edited_statement.h"

#include "lib/select/names/sources.h"

namespace testsift {

std::optional<uint32_t> EditedStatement::twin() const {
  const std::string_view name = version.name_of(index);
  const std::string_view owner = version.name_of(version.class_around(index));
  for (const uint32_t other : loading_definitions_of(counterpart, name)) {
    if (counterpart.name_of(counterpart.class_around(other)) == owner) return other;
  }
  return std::nullopt;
}

}  // namespace testsift
