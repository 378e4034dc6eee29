#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "lib/record/checkout.h"

namespace testsift::maven {

// Finds the source files of JVM classes, which are named like `com/example/Cart$Line`.
class Sources {
 public:
  explicit Sources(const Checkout& checkout);

  // The files of its outermost class's name in its package. Two modules may each have one.
  [[nodiscard]] std::vector<std::string> named_after(std::string_view name) const;

  // The same or, since a file may hold classes of other names, all files of the package.
  [[nodiscard]] std::vector<std::string> may_define(std::string_view name) const;

  [[nodiscard]] std::vector<std::string> in_package(std::string_view package) const;

  // The class that a source file is named after.
  [[nodiscard]] std::string class_of(std::string_view file) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> files_;  // By package.
  std::map<std::string, std::string, std::less<>> packages_;            // By file.
};

// `com.example.Cart` as `com/example/Cart`.
std::string with_slashes(std::string_view name);

}  // namespace testsift::maven
