#include "lib/runners/drivers.h"

#include <algorithm>
#include <vector>

namespace testsift {

// Each is defined in its runner's folder, as `extern const Driver NAME_driver = {...}`.
extern const Driver pytest_driver;
extern const Driver go_driver;
extern const Driver jest_driver;
extern const Driver vitest_driver;
extern const Driver node_driver;
extern const Driver deno_driver;
extern const Driver bun_driver;
extern const Driver cargo_driver;
extern const Driver ctest_driver;
extern const Driver maven_driver;
extern const Driver generic_driver;

std::span<const Driver* const> all_drivers() {
  static const std::vector<const Driver*> drivers = {
      &pytest_driver, &go_driver,    &jest_driver,  &vitest_driver, &node_driver,    &deno_driver,
      &bun_driver,    &cargo_driver, &ctest_driver, &maven_driver,  &generic_driver,
  };
  return drivers;
}

const Driver* find_driver(std::string_view runner) {
  const auto found = std::ranges::find(all_drivers(), runner, &Driver::runner);
  return found == all_drivers().end() ? nullptr : *found;
}

}  // namespace testsift
