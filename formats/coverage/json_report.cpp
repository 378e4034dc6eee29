#include "formats/coverage/json_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "formats/coverage/report_text.h"
#include "lib/base/failure.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

static_assert(ReportText::padding >= simdjson::SIMDJSON_PADDING);

constexpr size_t longest_quote = 40;

// Empty where the parser does not know.
std::string place_in(std::string_view text, json::document& document) {
  const char* at = nullptr;
  if (document.current_location().get(at) != simdjson::SUCCESS || at >= text.end()) return "";
  std::string_view rest = text.substr(at - text.begin(), longest_quote);
  return fmt::format(", on line {} near `{}`", 1 + std::count(text.begin(), at, '\n'),
                     printable(trim(take_until(rest, '\n'))));
}

}  // namespace

bool is_json_report(std::string_view name, const std::string& /*path*/) {
  return name.ends_with(".json");
}

// Unescaping copies, so doing it for every string would double the memory that a report takes.
std::string_view text_of(json::value value) {
  std::string_view token = value.raw_json_token();
  if (!token.ends_with('"')) token = trim(token);
  const bool is_plain =
      token.size() >= 2 && token.starts_with('"') && token.ends_with('"') && !contains(token, "\\");
  if (!is_plain) return value.get_string();
  value.get_raw_json_string().value();
  return token.substr(1, token.size() - 2);
}

void read_json_report(const std::string& path, const JsonFormat& format,
                      const std::function<void(json::document&)>& read) {
  const ReportText input(path);
  const std::string_view text = input.text();
  const auto refusal = [&](std::string_view place, std::string_view problem) {
    return Failure(fmt::format("{} is not {}{}: {}", path, format.noun, place, problem),
                   std::string(format.cure));
  };
  if (text.size() > simdjson::SIMDJSON_MAXSIZE_BYTES) {
    throw Failure(fmt::format("{} is over 4 GB", path), "split it into a folder of smaller files");
  }
  json::parser parser;
  json::document document;
  const simdjson::padded_string_view padded(text, text.size() + ReportText::padding);
  if (const auto error = parser.iterate(padded).get(document); error != simdjson::SUCCESS) {
    throw refusal("", simdjson::error_message(error));
  }
  try {
    read(document);
    if (document.current_location().error() == simdjson::SUCCESS) {
      throw std::invalid_argument("more text follows its end");
    }
  } catch (const simdjson::simdjson_error& error) {
    if (error.error() == simdjson::INCOMPLETE_ARRAY_OR_OBJECT) throw refusal("", "it is cut short");
    throw refusal(place_in(text, document), error.what());
  } catch (const std::invalid_argument& error) {
    throw refusal(place_in(text, document), error.what());
  }
}

}  // namespace testsift
