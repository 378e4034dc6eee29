// Surefire names the suite after the test class. A case's own class may be a display name.

#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/runners/junit_ids.h"
#include "lib/runners/maven/sources.h"

namespace testsift {

CaseNamer maven_namer(const ReportPlace& place) {
  return [root = place.suite.root.value_or(""), sources = maven::Sources(place.checkout)](
             const JunitCase& test) -> std::optional<NamedCase> {
    for (const std::string& name : {test.suite, test.class_name}) {
      std::vector<std::string> files = sources.named_after(maven::with_slashes(name));
      std::erase_if(files, [&](const std::string& file) {
        return !is_under(file, root) || contains("/" + file, "/src/main/");
      });
      if (files.size() == 1) return NamedCase{files.front()};
    }
    return std::nullopt;
  };
}

}  // namespace testsift
