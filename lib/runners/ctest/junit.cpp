// CTest gives a test's name as its class too, and GoogleTest splits it between the two. Neither
// names the target that an id starts with, so that comes from the map.

#include "lib/runners/junit_ids.h"

namespace testsift {

CaseNamer ctest_namer(const ReportPlace& place) {
  return [place](const JunitCase& test) -> std::optional<NamedCase> {
    const std::string name =
        test.class_name == test.name ? test.name : test.class_name + "." + test.name;
    const std::optional<std::string> id =
        place.mapped_id(name, [&](std::string_view target) { return !place.checkout.has(target); });
    return id ? std::optional(NamedCase{*id}) : std::nullopt;
  };
}

}  // namespace testsift
