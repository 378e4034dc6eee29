// From each name to the recorded files whose statements bind or mention it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "lib/model/imports.h"

namespace testsift {

struct NameIndexHeader {
  uint32_t statements_version = 0;
  uint32_t name_count = 0;

  static auto fields(auto& self) { return std::tie(self.statements_version, self.name_count); }
};

struct IndexedName {
  std::string_view name;
  std::vector<NodeId> files;

  static auto fields(auto& self) { return std::tie(self.name, self.files); }
};

// What else the index lists, for the name of a module. Maps store the numbers.
enum class Indexed : uint8_t {
  module,       // The files that are such a module, or are in such a folder.
  import,       // Those that import it whenever they load.
  late_import,  // Those that import it in a function.
  varied,       // For no name: those with lines that vary with the order of the tests.
  foreign,      // For no name: those that import an installed package, other than to test.
  global,       // For any name: those that bind it in the module, other than by importing it.
  member,       // For any name: those that bind it in a class.
  outward,      // For any name: those that mention it other than as a variable of their own.
};

// No name starts with a digit.
inline std::string index_key(Indexed what, std::string_view module) {
  return std::to_string(static_cast<int>(what)).append(module);
}

}  // namespace testsift
