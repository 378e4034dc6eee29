// The files behind one `--from`, and the names and folders that their places give them.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/coverage/reader.h"

namespace testsift {

struct Report {
  std::filesystem::path path;  // For opening, and for messages.
  uint64_t size = 0;
  std::string test_name;         // For a report that names no test. Empty if its place gives none.
  std::filesystem::path folder;  // Absolute.
  std::filesystem::path project_folder;  // The nearest tracked folder, if below the source's own.

  // Interns a path that this report mentions.
  EvidenceLog::PathKey intern_path(EvidenceLog& log, std::string_view spelling) const;
};

struct ReportSet {
  std::vector<Report> reports;  // Sorted by path, and not empty.
  uint64_t total_size = 0;
  Evidence evidence;  // Labelled, with one empty log per worker.

  // The evidence, as a reader returns it.
  std::vector<Evidence> finish();
};

// A file, or what `is_report` accepts at any depth of a folder. `wanted` describes such files.
ReportSet find_reports(const ReadRequest& request, std::string_view wanted,
                       const std::function<bool(const std::filesystem::path&)>& is_report);

bool is_json_report(const std::filesystem::path& path);

// At most `count` bytes from the start of a file.
std::string first_bytes(const std::filesystem::path& path, size_t count);

}  // namespace testsift
