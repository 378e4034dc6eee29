// libFuzzer's entry points, for the target that FUZZ_TARGET names. tests/fuzz/run starts it.
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "lib/base/files.h"
#include "tests/fuzz/targets.h"

namespace {

const testsift::FuzzTarget* chosen = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names these.

// With no target, it lists them. The seeds are written to the folder FUZZ_SEEDS.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  using namespace testsift;
  const char* name = std::getenv("FUZZ_TARGET");
  for (const FuzzTarget& target : fuzz_targets()) {
    if (name == nullptr) fmt::print("{}\n", target.name);
    if (name != nullptr && target.name == name) chosen = &target;
  }
  if (name != nullptr && chosen == nullptr) fmt::print(stderr, "there is no target {}\n", name);
  if (chosen == nullptr) std::exit(name == nullptr ? 0 : 1);
  if (const char* folder = std::getenv("FUZZ_SEEDS")) {
    for (size_t index = 0; index < chosen->seeds.size(); ++index) {
      write_file(fmt::format("{}/seed-{}", folder, index), chosen->seeds[index]);
    }
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  accepts(*chosen, {reinterpret_cast<const char*>(bytes), size});
  return 0;
}

// NOLINTEND(readability-identifier-naming)
