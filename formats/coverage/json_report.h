// What the readers of JSON reports share.
#pragma once

#include <simdjson.h>

#include <functional>
#include <string>
#include <string_view>

namespace testsift {

namespace json = simdjson::ondemand;

bool is_json_report(std::string_view name, const std::string& path);

// A string's value, which lasts as long as the document.
std::string_view text_of(json::value value);

struct JsonFormat {
  std::string_view noun;
  std::string_view cure;
};

// `read` must take the whole document, and may throw std::invalid_argument. Throws Failure, naming
// the line.
void read_json_report(const std::string& path, const JsonFormat& format,
                      const std::function<void(json::document&)>& read);

}  // namespace testsift
