// The table of coverage formats. A new one is a module in this folder and a row in reader.cpp.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "lib/base/progress.h"
#include "lib/model/evidence.h"
#include "lib/model/snapshot.h"

namespace testsift {

struct ReadRequest {
  std::filesystem::path path;  // A file or a folder, as the user typed it. It exists.
  const Snapshot& snapshot;
  const ProgressListener& listener;
};

struct CoverageReader {
  std::string_view kind;
  // Throws Failure, naming the file, on anything that it cannot read whole.
  std::vector<Evidence> (*read)(const ReadRequest&);
};

std::span<const CoverageReader> coverage_readers();

// One `--from KIND:PATH`.
struct CoverageSource {
  const CoverageReader* reader;
  std::filesystem::path path;
};

// Throws Failure if the kind is unknown or the path is absent.
CoverageSource parse_source(std::string_view kind_and_path);

std::vector<Evidence> read_coverage_py(const ReadRequest& request);
std::vector<Evidence> read_lcov(const ReadRequest& request);
std::vector<Evidence> read_json(const ReadRequest& request);
std::vector<Evidence> read_go(const ReadRequest& request);
std::vector<Evidence> read_testwise(const ReadRequest& request);
std::vector<Evidence> read_maps(const ReadRequest& request);
std::vector<Evidence> read_imports(const ReadRequest& request);

}  // namespace testsift
