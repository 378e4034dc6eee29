// Spreads LCOV reports over the cores: small ones whole, and large ones in parts.
#include <fmt/format.h>

#include <cstring>

#include "formats/coverage/lcov_parser.h"
#include "formats/coverage/reader.h"
#include "formats/coverage/recognise.h"
#include "formats/coverage/report_text.h"
#include "lib/base/failure.h"
#include "lib/base/parallel.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

constexpr size_t usual_part_size = size_t{4} << 20;

bool is_lcov_report(std::string_view name, const std::string& path) {
  return name.ends_with(".info") || name.ends_with(".lcov") || name.ends_with("coverage.dat") ||
         starts_like_lcov(start_of(path));
}

std::string_view line_around(std::string_view text, size_t position) {
  std::string_view rest = text.substr(text.rfind('\n', position) + 1);
  return take_until(rest, '\n');
}

bool names_a_test(std::string_view text) {
  // string_view::find stops at every `T`.
  while (const void* tag = memmem(text.data(), text.size(), "TN:", 3)) {
    const std::string_view line = line_around(text, static_cast<const char*>(tag) - text.data());
    if (!lcov_test_name(line).value_or("").empty()) return true;
    text = {line.end(), text.end()};
  }
  return false;
}

std::optional<std::string_view> last_test_name(std::string_view text) {
  while (const void* letter = memrchr(text.data(), 'T', text.size())) {
    const std::string_view line = line_around(text, static_cast<const char*>(letter) - text.data());
    if (const std::optional<std::string_view> name = lcov_test_name(line)) return name;
    text = text.substr(0, line.data() - text.data());
  }
  return std::nullopt;
}

std::vector<LcovPart> split_report(const Report& report, std::string_view text) {
  if (contains(line_around(text, 0), "\rend_of_record")) {
    throw Failure(fmt::format("{} ends its lines with a lone CR", report.path),
                  "save it with LF or CRLF line ends");
  }
  const bool is_named = names_a_test(text);
  if (!is_named && report.test_name.empty()) {
    throw Failure(
        fmt::format("{} {}", report.path,
                    trim(text).empty() ? "is empty"
                                       : "names no test, so it is aggregate coverage or not LCOV"),
        "run each test or test file on its own, save each report as DIR/<test id>.info, and pass "
        "--from lcov:DIR; or put a line TN:<test id> before each test's records");
  }
  constexpr std::string_view boundary = "\nend_of_record";
  std::vector<LcovPart> parts;
  std::string_view name;
  for (std::string_view rest = text; !rest.empty();) {
    if (!parts.empty()) name = last_test_name(parts.back().text).value_or(name);
    const size_t last_line = rest.find(boundary, usual_part_size);
    const size_t end =
        last_line == std::string_view::npos ? last_line : rest.find('\n', last_line + 1);
    const std::string_view part = rest.substr(0, end == std::string_view::npos ? end : end + 1);
    parts.push_back({report, text, part, name, is_named ? "" : std::string_view(report.test_name)});
    rest.remove_prefix(part.size());
  }
  return parts;
}

void read_whole(const Report& report, std::string_view text, EvidenceLog& log) {
  for (const LcovPart& part : split_report(report, text)) parse_lcov(part, log);
  // A test that crashed leaves an empty report. It must keep running, as nothing is known of it.
  if (trim(text).empty()) log.results[log.test(report.test_name)].outcome = Outcome::cut_short;
}

void read_in_parts(const Report& report, std::string_view text, const ProgressListener& listener,
                   std::vector<EvidenceLog>& logs) {
  const std::vector<LcovPart> parts = split_report(report, text);
  Progress progress(listener, "reading " + report.path, parts.size());
  parallel_for(parts.size(), [&](size_t index, size_t worker) {
    parse_lcov(parts[index], logs[worker]);
    progress.advance(1);
  });
}

}  // namespace

std::vector<Evidence> read_lcov(const ReadRequest& request) {
  ReportSet set(request, {"lcov", "LCOV report", is_lcov_report});
  std::vector<EvidenceLog>& logs = set.evidence.logs;
  std::vector<char> is_left(set.reports.size());
  set.for_each([&](const Report& report, size_t worker) {
    const ReportText input(report.path);
    const size_t size = input.text().size();
    if (size > usual_part_size && set.reports.size() == 1) {
      read_in_parts(report, input.text(), request.listener, logs);
    } else if (size > 4 * usual_part_size && !input.is_converted() &&
               starts_like_lcov(input.text())) {
      is_left[&report - set.reports.data()] = 1;
    } else {
      read_whole(report, input.text(), logs[worker]);
    }
  });
  for (size_t index = 0; index < is_left.size(); ++index) {
    if (is_left[index] == 0) continue;
    const Report& report = set.reports[index];
    read_in_parts(report, ReportText(report.path).text(), request.listener, logs);
  }
  return set.finish();
}

}  // namespace testsift
