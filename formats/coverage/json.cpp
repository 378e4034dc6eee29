// {"test id": ["path", ...], ...}. In a folder, a file may also be one test's ["path", ...].
#include "formats/coverage/json_report.h"
#include "formats/coverage/reader.h"
#include "formats/coverage/reports.h"

namespace testsift {
namespace {

constexpr JsonFormat json_map = {
    "JSON coverage", R"(write one complete UTF-8 object of the form {"test id": ["path", ...]}, )"
                     "with no comment or trailing comma"};

void read_test(const Report& report, std::string_view id, json::array paths, EvidenceLog& log) {
  const EvidenceLog::TestKey test = log.test(id);
  for (json::value path : paths) log.add(test, report.intern_path(log, text_of(path)), Touch::ran);
}

void read_document(const Report& report, json::document& document, EvidenceLog& log) {
  if (!report.test_name.empty() && document.type() == json::json_type::array) {
    return read_test(report, report.test_name, document.get_array(), log);
  }
  for (auto field : document.get_object()) {
    const std::string_view id = field.unescaped_key();
    read_test(report, id, field.value().get_array(), log);
  }
}

}  // namespace

std::vector<Evidence> read_json(const ReadRequest& request) {
  ReportSet set(request, {"json", "*.json file", is_json_report});
  set.for_each([&](const Report& report, size_t worker) {
    read_json_report(report.path, json_map, [&](json::document& document) {
      read_document(report, document, set.evidence.logs[worker]);
    });
  });
  return set.finish();
}

}  // namespace testsift
