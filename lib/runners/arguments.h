#pragma once

#include <string>

namespace testsift {

// A relative path, spelt so that it starts neither an option nor a file of arguments.
inline std::string as_argument(const std::string& path) {
  return path.starts_with('-') || path.starts_with('+') || path.starts_with('@') ? "./" + path
                                                                                 : path;
}

}  // namespace testsift
