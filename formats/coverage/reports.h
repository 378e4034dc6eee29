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
  std::string path;       // For opening, and for messages.
  std::string test_name;  // For a report that names no test. Empty if its place gives none.
  std::string folder;     // Absolute.
  std::filesystem::path project_folder;  // The nearest tracked folder, if below the source's own.

  // Interns a path that this report mentions.
  EvidenceLog::PathKey intern_path(EvidenceLog& log, std::string_view spelling) const;
};

// How a reader knows its reports among the files of a folder.
struct ReportKind {
  std::string_view kind;  // As in `--from`.
  std::string_view noun;
  // The name is in lower case, and without an extension such as `.gz`.
  bool (*is_report)(std::string_view name, const std::string& path);
};

// A file, or the reports at any depth of a folder.
class ReportSet {
 public:
  // Throws Failure if there is none.
  ReportSet(const ReadRequest& request, const ReportKind& kind);

  // Calls `read(report, worker)` from many threads. Where that throws Failure for a file of some
  // other format, this throws one that names the format.
  void for_each(const std::function<void(const Report&, size_t worker)>& read) const;

  // The evidence, as a reader returns it.
  std::vector<Evidence> finish();

  std::vector<Report> reports;  // Sorted by path.
  Evidence evidence;            // Labelled, with one empty log per worker.

 private:
  void add_folder(const std::string& folder, const Snapshot& snapshot);

  ReportKind kind_;
  const ProgressListener* listener_;
};

}  // namespace testsift
