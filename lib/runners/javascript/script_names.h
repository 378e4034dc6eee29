#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "lib/base/patterns.h"

namespace testsift {

// Each pattern with every extension of JavaScript and TypeScript, so that "*.test" fits
// a.test.ts but neither a.test.ts.snap nor a.test.utils.ts.
inline Patterns script_names(std::initializer_list<std::string_view> stems) {
  Patterns patterns;
  for (const std::string_view stem : stems) {
    for (const char* extension : {".[jt]s", ".[jt]sx", ".[cm][jt]s"}) {
      patterns.add(std::string(stem) + extension);
    }
  }
  return patterns;
}

}  // namespace testsift
