// Spreads LCOV reports over the cores: small ones whole, and large ones in parts.
#include <fmt/format.h>

#include <cstring>

#include "formats/coverage/lcov_parser.h"
#include "formats/coverage/reader.h"
#include "formats/coverage/report_text.h"
#include "lib/base/encoding.h"
#include "lib/base/failure.h"
#include "lib/base/parallel.h"
#include "lib/base/patterns.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

constexpr size_t usual_part_size = size_t{4} << 20;

bool is_lcov_report(const fs::path& path) {
  static const Patterns usual_names = {"*.info",    "*.lcov",    "*coverage.dat",
                                       "*.info.gz", "*.lcov.gz", "*.dat.gz"};
  if (usual_names.matches(path.filename().native())) return true;
  const std::string start = first_bytes(path, 256);
  const std::string_view text = trim(without_utf8_mark(start));
  return text.starts_with("TN:") || text.starts_with("SF:") || contains(text, "\nSF:");
}

std::string_view line_around(std::string_view text, size_t position) {
  std::string_view rest = text.substr(text.rfind('\n', position) + 1);
  return take_until(rest, '\n');
}

bool names_a_test(std::string_view text) {
  for (size_t at = text.find("TN:"); at != std::string_view::npos; at = text.find("TN:", at + 1)) {
    if (!lcov_test_name(line_around(text, at)).value_or("").empty()) return true;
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
    throw Failure(fmt::format("{} ends its lines with a lone CR", report.path.string()),
                  "save it with LF or CRLF line ends");
  }
  const bool is_named = names_a_test(text);
  if (!is_named && report.test_name.empty()) {
    throw Failure(
        fmt::format("{} {}", report.path.string(),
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

// A test that crashed leaves an empty report. It must keep running, as nothing is known of it.
void note_if_empty(const Report& report, std::string_view text, EvidenceLog& log) {
  if (trim(text).empty()) log.results[log.test(report.test_name)].outcome = Outcome::cut_short;
}

}  // namespace

std::vector<Evidence> read_lcov(const ReadRequest& request) {
  ReportSet set = find_reports(request, "LCOV report", is_lcov_report);
  std::vector<EvidenceLog>& logs = set.evidence.logs;
  Progress progress(request.listener, "reading " + set.evidence.label, set.total_size);
  const auto is_large = [&](const Report& report) {
    return set.reports.size() == 1 || report.size > 4 * usual_part_size;
  };

  parallel_for(set.reports.size(), [&](size_t index, size_t worker) {
    const Report& report = set.reports[index];
    if (is_large(report)) return;
    const ReportText input(report.path);
    for (const LcovPart& part : split_report(report, input.text())) parse_lcov(part, logs[worker]);
    note_if_empty(report, input.text(), logs[worker]);
    progress.advance(report.size);
  });
  for (const Report& report : set.reports) {
    if (!is_large(report)) continue;
    const ReportText input(report.path);
    const std::vector<LcovPart> parts = split_report(report, input.text());
    parallel_for(parts.size(), [&](size_t index, size_t worker) {
      parse_lcov(parts[index], logs[worker]);
      progress.advance(report.size / parts.size());
    });
  }
  return set.finish();
}

}  // namespace testsift
