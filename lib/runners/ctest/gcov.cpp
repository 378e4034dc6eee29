#include "lib/runners/ctest/gcov.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "lib/base/text.h"

namespace testsift::ctest {
namespace {

using Json = nlohmann::json;

uint32_t line_at(const Json& record, const char* key) {
  return std::clamp(record.at(key).get<uint32_t>(), 1U, highest_line);
}

void add_file(const Json& file, FileCoverage& coverage) {
  for (const Json& line : file.at("lines")) {
    if (line.at("count") != 0) coverage.ran.add(line_at(line, "line_number"));
  }
  for (const Json& function : file.at("functions")) {
    const uint32_t first = line_at(function, "start_line");
    coverage.functions.insert({first, std::max(first, line_at(function, "end_line"))});
  }
}

}  // namespace

bool add_gcov_report(std::string_view report, const Checkout& checkout,
                     std::map<std::string, FileCoverage>& files) {
  try {
    for (const std::string_view line : split_lines(report)) {
      const Json document = Json::parse(line);
      const fs::path folder = document.value("current_working_directory", "");
      for (const Json& file : document.at("files")) {
        if (const auto path = checkout.file_at(folder / file.at("file")))
          add_file(file, files[*path]);
      }
    }
  } catch (const Json::exception&) {
    return false;
  }
  return !report.empty();
}

LineSet constant_functions(std::string_view source, const std::set<LineRange>& functions) {
  const std::vector<std::string_view> lines = split_lines(source);
  LineSet constant;
  for (const LineRange& function : functions) {
    // gcov starts a function at its name, which may be on the line after the keyword.
    for (const uint32_t line : {function.first - 1, function.first}) {
      if (line == 0 || line > lines.size()) continue;
      const std::string head = lower_case(lines[line - 1]);  // Macros spell it LIB_CONSTEXPR.
      if (contains(head, "constexpr") && (line == function.first || !head.ends_with(';'))) {
        constant.add(function);
      }
    }
  }
  return constant;
}

}  // namespace testsift::ctest
