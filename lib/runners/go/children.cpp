#include "lib/runners/go/children.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/base/paths.h"
#include "lib/base/text.h"

namespace testsift::go {
namespace {

enum class Role : uint8_t { program, toolchain, version_stamp };

Role role_of(const Trace::Program& program, Role parent) {
  const std::string_view name = name_of(program.path);
  // `go build` runs `git status`, which looks at every file in the repository.
  if (parent == Role::version_stamp || (parent == Role::toolchain && name == "git")) {
    return Role::version_stamp;
  }
  const bool compiles = name == "compile" || name == "cover" || name == "cgo" || name == "link";
  return name == "go" || (parent == Role::toolchain && compiles) ? Role::toolchain : Role::program;
}

// A tracked script and a system's program are described by the files that they open. A binary
// that was made from the repository is not. One that is gone by now may have been.
bool may_hold_our_code(const std::string& path, const Checkout& checkout, const GoModules& known) {
  if (path.starts_with("/usr/bin/") || path.starts_with("/usr/lib/") || path.starts_with("/bin/")) {
    return false;
  }
  const std::optional<std::string> bytes = try_read_file(path);
  if (!bytes) return true;
  if (bytes->starts_with("#!")) return false;
  return is_under(path, checkout.root.native()) ||
         std::ranges::any_of(known.list(), [&](const auto& module) {
           return contains(*bytes, fmt::format("\nmod\t{}\t", module.second));
         });
}

void add_toolchain_files(FileUses files, const Checkout& checkout, Children& children) {
  files.checked.clear();  // It stats every file in a package's folder.
  std::erase_if(files.opened, [&](const std::string& path) {
    const auto source = path.ends_with(".go") ? checkout.file_at(path) : std::nullopt;
    if (source) children.compiled.insert(*source);
    return source.has_value();
  });
  children.files.add(files);
}

}  // namespace

Children judge_children(const Trace& trace, const std::set<long>& counted, const Checkout& checkout,
                        const GoModules& known) {
  Children children;
  std::vector<Role> roles;
  std::set<std::string> uncounted;
  for (const Trace::Program& program : trace.programs) {
    const bool is_test = roles.empty();
    roles.push_back(is_test ? Role::program : role_of(program, roles[program.parent]));
    if (roles.back() == Role::toolchain) add_toolchain_files(program.files, checkout, children);
    if (roles.back() != Role::program) continue;
    children.files.add(program.files);
    if (!is_test && !counted.contains(program.process)) uncounted.insert(program.path);
  }
  for (const std::string& path : uncounted) {
    const bool is_self = path == trace.programs[0].path || path.starts_with("/proc/");
    if (!is_self && !may_hold_our_code(path, checkout, known)) continue;
    children.all_counted = false;
    children.unmeasured |= is_self || children.compiled.empty();
  }
  return children;
}

}  // namespace testsift::go
