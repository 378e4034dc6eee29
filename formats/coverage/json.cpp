// {"test id": ["path", ...], ...}. In a folder, a file may also be one test's ["path", ...].
#include <fmt/format.h>
#include <simdjson.h>

#include "formats/coverage/reader.h"
#include "formats/coverage/report_text.h"
#include "formats/coverage/reports.h"
#include "lib/base/failure.h"
#include "lib/base/parallel.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

namespace json = simdjson::ondemand;

static_assert(ReportText::padding >= simdjson::SIMDJSON_PADDING);

// Unescaping copies, so doing it for every path would double the memory that a report takes.
std::string_view text_of(json::value value) {
  const std::string_view token = trim(value.raw_json_token());
  const bool is_plain =
      token.size() >= 2 && token.starts_with('"') && token.ends_with('"') && !contains(token, "\\");
  if (!is_plain) return value.get_string();
  value.get_raw_json_string().value();
  return token.substr(1, token.size() - 2);
}

void read_test(const Report& report, std::string_view id, json::array paths, EvidenceLog& log) {
  const EvidenceLog::TestKey test = log.test(id);
  for (json::value path : paths) log.add(test, report.intern_path(log, text_of(path)), Touch::ran);
}

void read_report(const Report& report, EvidenceLog& log) {
  const ReportText input(report.path);
  const std::string_view text = input.text();
  std::string place;
  try {
    json::parser parser;
    json::document document =
        parser.iterate(simdjson::padded_string_view(text, text.size() + ReportText::padding));
    if (!report.test_name.empty() && document.type() == json::json_type::array) {
      read_test(report, report.test_name, document.get_array(), log);
    } else {
      for (auto field : document.get_object()) {
        const std::string_view id = field.unescaped_key();
        place = id;
        read_test(report, id, field.value().get_array(), log);
      }
    }
    if (document.current_location().error() == simdjson::SUCCESS) {
      throw simdjson::simdjson_error(simdjson::TRAILING_CONTENT);
    }
  } catch (const simdjson::simdjson_error& error) {
    throw Failure(fmt::format("{} is not JSON coverage{}: {}", report.path.string(),
                              place.empty() ? "" : fmt::format(", near \"{}\"", printable(place)),
                              error.what()),
                  R"(write one complete UTF-8 object of the form {"test id": ["path", ...]})");
  }
}

}  // namespace

std::vector<Evidence> read_json(const ReadRequest& request) {
  ReportSet set = find_reports(request, "*.json file", is_json_report);
  Progress progress(request.listener, "reading " + set.evidence.label, set.total_size);
  parallel_for(set.reports.size(), [&](size_t index, size_t worker) {
    read_report(set.reports[index], set.evidence.logs[worker]);
    progress.advance(set.reports[index].size);
  });
  return set.finish();
}

}  // namespace testsift
