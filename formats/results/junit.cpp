#include "formats/results/junit.h"

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <pugixml.hpp>

#include "lib/base/failure.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

constexpr int deepest_nesting = 256;

Outcome outcome_of(const pugi::xml_node& test) {
  const std::string_view status = test.attribute("status").value();
  if (test.child("failure") || test.child("error") || status == "fail") return Outcome::failed;
  // An expected failure has run its code.
  if (test.child("skipped").attribute("type").value() == std::string_view("pytest.xfail")) {
    return Outcome::passed;
  }
  // CTest and GoogleTest mark a disabled test by its status alone.
  if (test.child("skipped") || status == "disabled" || status == "notrun") return Outcome::skipped;
  return Outcome::passed;
}

std::optional<uint64_t> duration_of(const pugi::xml_node& test) {
  std::string seconds = test.attribute("time").value();
  // Surefire has grouped thousands, and some writers follow the locale: 1,234.5 and 1.234,5.
  if (const size_t point = seconds.find_last_of(".,"); point != std::string::npos) {
    const std::string fraction = seconds.substr(point + 1);
    seconds.resize(point);
    std::erase_if(seconds, [](char c) { return c == '.' || c == ','; });
    seconds += '.' + fraction;
  }
  char* end = nullptr;
  const double value = std::strtod(seconds.c_str(), &end);
  return end == seconds.c_str() ? std::nullopt : to_microseconds(value);
}

// What the elements around a case say of it.
struct Place {
  std::string_view file;
  std::optional<std::string_view> suite;
};

void add_cases(const pugi::xml_node& parent, Place place, int depth, std::string_view label,
               std::vector<JunitCase>& cases) {
  if (depth > deepest_nesting) {
    throw Failure(fmt::format("{} is nested over {} levels deep", label, deepest_nesting),
                  "is it the right file?");
  }
  const std::string_view element = parent.name();
  if (const std::string_view file = parent.attribute("file").value(); !file.empty())
    place.file = file;
  if (element == "testsuite" && !place.suite) place.suite = parent.attribute("name").value();
  if (element == "testcase") {
    cases.push_back({parent.attribute("name").value(),
                     parent.attribute("classname").value(),
                     std::string(place.file),
                     std::string(place.suite.value_or("")),
                     {outcome_of(parent), duration_of(parent)}});
  }
  for (const pugi::xml_node& child : parent) add_cases(child, place, depth + 1, label, cases);
}

bool has_junit_root(const pugi::xml_document& document) {
  return document.child("testsuites") || document.child("testsuite");
}

}  // namespace

bool is_junit_report(const fs::path& path) {
  if (lower_case(path.extension().native()) != ".xml" || !fs::is_regular_file(path)) return false;
  std::string start(4096, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  pugi::xml_document document;  // It keeps what came before the cut.
  document.load_buffer(start.data(), start.size());
  return has_junit_root(document);
}

std::vector<JunitCase> parse_junit(std::string_view xml, std::string_view label) {
  pugi::xml_document document;
  if (const pugi::xml_parse_result parsed = document.load_buffer(xml.data(), xml.size()); !parsed) {
    throw Failure(fmt::format("{} is not complete XML: {} at byte {}", label, parsed.description(),
                              parsed.offset),
                  "run the tests again, and let the runner finish its report");
  }
  if (!has_junit_root(document)) {
    throw Failure(fmt::format("{} is not a JUnit report: its root is <{}>", label,
                              document.document_element().name()),
                  "give a file whose root is <testsuites> or <testsuite>");
  }
  std::vector<JunitCase> cases;
  add_cases(document, {}, 0, label, cases);
  return cases;
}

std::vector<JunitCase> read_junit(const fs::path& path) {
  return parse_junit(read_file(path), path.native());
}

}  // namespace testsift
