#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "lib/record/checkout.h"

namespace testsift {

using Scripts = std::map<std::string, std::string, std::less<>>;

// What a folder's package.json and deno.json say. One that is missing or malformed says nothing.
struct Package {
  std::string name;
  std::string version;
  Scripts scripts;                              // Deno's tasks too.
  std::set<std::string, std::less<>> sections;  // The top-level keys of package.json.
  std::set<std::string, std::less<>> dependencies;
};

Package read_package(const Checkout& checkout, std::string_view folder);

}  // namespace testsift
