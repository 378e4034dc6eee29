#include "formats/results/junit.h"

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <pugixml.hpp>

#include "lib/base/failure.h"

namespace testsift {
namespace {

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
  // Old versions of Surefire group thousands: 1,234.5.
  if (seconds.find('.') != std::string::npos) std::erase(seconds, ',');
  char* end = nullptr;
  const double value = std::strtod(seconds.c_str(), &end);
  return end == seconds.c_str() ? std::nullopt : to_microseconds(value);
}

JunitCase case_of(const pugi::xml_node& test) {
  JunitCase found{.name = test.attribute("name").value(),
                  .class_name = test.attribute("classname").value(),
                  .result = {outcome_of(test), duration_of(test)}};
  for (pugi::xml_node node = test; node; node = node.parent()) {
    if (found.file.empty()) found.file = node.attribute("file").value();
    if (node.name() == std::string_view("testsuite")) found.suite = node.attribute("name").value();
  }
  return found;
}

bool has_junit_root(const pugi::xml_document& document) {
  return document.child("testsuites") || document.child("testsuite");
}

}  // namespace

bool is_junit_report(const fs::path& path) {
  if (path.extension() != ".xml" || !fs::is_regular_file(path)) return false;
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
  for (const pugi::xpath_node& test : document.select_nodes("//testcase")) {
    cases.push_back(case_of(test.node()));
  }
  return cases;
}

std::vector<JunitCase> read_junit(const fs::path& path) {
  return parse_junit(read_file(path), path.native());
}

}  // namespace testsift
