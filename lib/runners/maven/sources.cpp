#include "lib/runners/maven/sources.h"

#include <algorithm>

#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/model/family.h"

namespace testsift::maven {
namespace {

std::string package_in(std::string_view source) {
  for (std::string_view line : split_lines(source)) {
    line = trim(line);
    if (take_until(line, ' ') != "package") continue;
    const std::string_view name = trim(take_until(line, ';'));
    if (!contains(name, " ")) return with_slashes(name);  // Otherwise it is prose in a comment.
  }
  return {};
}

}  // namespace

Sources::Sources(const Checkout& checkout) {
  for (const std::string& file : checkout.files) {
    if (is_jvm_source(file)) {
      const std::string& package = packages_[file] = package_in(checkout.text_of(file));
      files_[package].push_back(file);
    }
  }
}

std::vector<std::string> Sources::in_package(std::string_view package) const {
  const auto found = files_.find(package);
  return found == files_.end() ? std::vector<std::string>{} : found->second;
}

std::vector<std::string> Sources::named_after(std::string_view name) const {
  std::string_view simple = name_of(name);
  const std::string_view outermost = take_until(simple, '$');
  std::vector<std::string> files = in_package(folder_of(name));
  std::erase_if(files, [&](const std::string& file) {
    return without_extension(name_of(file)) != outermost;
  });
  return files;
}

std::vector<std::string> Sources::may_define(std::string_view name) const {
  std::vector<std::string> files = named_after(name);
  return files.empty() ? in_package(folder_of(name)) : files;
}

std::string Sources::class_of(std::string_view file) const {
  const auto package = packages_.find(file);
  return join_path(package == packages_.end() ? "" : package->second,
                   without_extension(name_of(file)));
}

std::string with_slashes(std::string_view name) {
  std::string path(name);
  std::ranges::replace(path, '.', '/');
  return path;
}

}  // namespace testsift::maven
