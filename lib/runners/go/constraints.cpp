#include "lib/runners/go/constraints.h"

#include "lib/base/text.h"

namespace testsift::go {
namespace {

// Those that `go tool dist list` gives.
constexpr std::string_view systems_and_processors =
    "aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris wasip1 "
    "windows 386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x "
    "wasm";

bool is_constrained(const fs::path& file) {
  std::string stem = file.stem();
  if (stem.ends_with("_test")) stem.resize(stem.rfind('_'));
  const size_t last_word = stem.rfind('_') + 1;
  if (last_word > 0 && is_listed(stem.substr(last_word), systems_and_processors)) return true;
  const std::string text = "\n" + try_read_file(file).value_or("");
  return text.find("\n//go:build ") < text.find("\npackage ");
}

}  // namespace

bool may_be_excluded(const fs::path& folder) {
  bool has_source = false;
  std::error_code absent;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, absent)) {
    if (file.path().extension() != ".go" || !file.is_regular_file(absent)) continue;
    if (!is_constrained(file)) return false;
    has_source = true;
  }
  return has_source;
}

}  // namespace testsift::go
