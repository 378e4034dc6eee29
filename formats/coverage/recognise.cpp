#include "formats/coverage/recognise.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/coverage/report_text.h"
#include "lib/base/failure.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/store/map_reader.h"

namespace testsift {
namespace {

using namespace std::string_view_literals;

struct OtherFormat {
  std::string_view name;
  std::string_view beginning;
  std::string_view mark;  // Somewhere in its start.
  std::string_view cure;
};

constexpr std::string_view unpack = "unpack it, and pass the file or folder that it holds";
constexpr std::string_view use_lcov =
    "run each test or test file on its own with LCOV output, save each report as "
    "DIR/<test id>.info, and pass --from lcov:DIR";
constexpr std::string_view use_testwise =
    "write testwise coverage with Teamscale's JaCoCo agent or its `convert` tool, and pass "
    "--from testwise:FILE; or, for Maven, run `testsift record`";
constexpr std::string_view use_contexts =
    "pass --from coverage:.coverage, the data file that `pytest --cov --cov-context=test` writes "
    "with coverage.py 5 or later";
constexpr std::string_view use_json =
    R"(turn its <covered by> elements into {"test id": ["path", ...]}, and pass --from json:FILE)";
constexpr std::string_view use_textfmt =
    "convert each test's folder with `go tool covdata textfmt`, and pass --from go:DIR";

// The first that fits counts.
constexpr auto other_formats = std::to_array<OtherFormat>({
    {"a zip archive", "PK\3\4", "", unpack},
    {"a tar archive", "", "\0ustar"sv, unpack},
    {"a Zstandard file", "\x28\xB5\x2F\xFD", "", unpack},
    {"an xz file", "\3757zXZ", "", unpack},
    {"a bzip2 file", "BZh", "", unpack},
    {"a 7-Zip archive", "7z\xBC\xAF", "", unpack},
    {"a Git LFS pointer", "version ", "git-lfs", "run `git lfs pull`"},
    {"JaCoCo execution data", "\x01\xC0\xC0", "", use_testwise},
    {"a JaCoCo XML report", "<", "<report", use_testwise},
    {"a PHPUnit coverage report", "<", "<phpunit", use_json},
    {"a JUnit report", "<", "<testsuite",
     "it holds no coverage; `testsift history import` reads it"},
    {"an OpenCover report", "<", "<CoverageSession", use_lcov},
    {"a coverage.py XML report", "<", "coverage.py", use_contexts},
    {"a Clover report", "<", "<coverage generated", use_lcov},
    {"a Cobertura report", "<", "<coverage", use_lcov},
    {"a web page", "<", "<html",
     "pass the coverage data itself; if you downloaded it, check the address"},
    {"a coverage.py JSON report", "{", "\"show_contexts\"", use_contexts},
    {"a data file of coverage.py 4", "!coverage.py", "", use_contexts},
    {"Istanbul's JSON coverage", "{", "\"statementMap\"", use_lcov},
    {"V8's JSON coverage", "{", "\"scriptId\"", use_lcov},
    {"llvm-cov's JSON export", R"({"data":[{"files")", "", use_lcov},
    {"a raw LLVM profile", "\x81rforpl", "", use_lcov},
    {"an LLVM profile", "\xFFlprofi", "", use_lcov},
    {"gcov's data", "adcg", "", use_lcov},
    {"Go's binary coverage data", "\0cvm"sv, "", use_textfmt},
    {"Go's binary coverage data", "\0cwm"sv, "", use_textfmt},
});

// {"test id": ["path"
bool starts_like_json_map(std::string_view start) {
  for (const std::string_view expected : {"{", ":["}) {
    std::string between(take_until(start, '"'));
    std::erase_if(between, [](char c) { return trim({&c, 1}).empty(); });
    if (between != expected || start.empty()) return false;
    take_until(start, '"');
  }
  return true;
}

struct ReadableFormat {
  std::string_view name;
  std::string_view kind;
};

ReadableFormat readable_format_of(const std::string& path, std::string_view start) {
  if (starts_like_lcov(start)) return {"an LCOV report", "lcov"};
  if (starts_like_go_profile(start)) return {"a Go cover profile", "go"};
  if (starts_like_json_map(start)) return {"a JSON map of tests to files", "json"};
  if (contains(start, "\"uniformPath\"")) return {"testwise coverage", "testwise"};
  if (!starts_like_sqlite(start)) return {};
  if (looks_like_map(path)) return {"a testsift map", "map"};
  if (contains(name_of(path), "cov")) return {"a coverage.py data file", "coverage"};
  return {};
}

}  // namespace

bool starts_like_lcov(std::string_view start) {
  for (start = trim(start); start.starts_with('#'); start = trim(start)) take_until(start, '\n');
  return start.starts_with("TN:") || start.starts_with("SF:") || start.starts_with("KF:") ||
         contains(start.substr(0, 256), "\nSF:");
}

bool starts_like_go_profile(std::string_view start) {
  return trim(start).starts_with("mode: ");
}

bool starts_like_sqlite(std::string_view start) {
  return start.starts_with("SQLite format 3");
}

void refuse_if_other_format(const std::string& path, std::string_view kind) {
  const std::string start = start_of(path);
  const auto refuse = [&](std::string_view name, std::string_view cure) {
    throw Failure(fmt::format("{} is {}, which --from {} does not read", path, name, kind),
                  std::string(cure));
  };
  if (starts_like_sqlite(start) && path.ends_with(".gz")) refuse("a gzipped database", unpack);
  const auto other = std::ranges::find_if(other_formats, [&](const OtherFormat& format) {
    return trim(start).starts_with(format.beginning) && contains(start, format.mark);
  });
  if (other != other_formats.end()) refuse(other->name, other->cure);
  const ReadableFormat readable = readable_format_of(path, start);
  if (!readable.kind.empty() && readable.kind != kind) {
    refuse(readable.name, fmt::format("pass it as --from {}:PATH", readable.kind));
  }
}

}  // namespace testsift
