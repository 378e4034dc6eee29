#include "formats/coverage/reports.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "lib/base/failure.h"
#include "lib/base/files.h"
#include "lib/base/lists.h"
#include "lib/base/parallel.h"
#include "lib/base/paths.h"

namespace testsift {
namespace {

constexpr auto generic_names =
    std::to_array<std::string_view>({"lcov", "coverage", ".coverage", "cover", "cov"});

std::string test_name_of(std::string_view path) {
  if (path.ends_with(".gz")) path = without_extension(path);
  path = without_extension(path);
  const bool is_generic = holds(generic_names, name_of(path));
  return std::string(is_generic ? folder_of(path) : path);
}

fs::path project_folder_of(const fs::path& folder, const fs::path& top, const Snapshot& snapshot) {
  for (fs::path above = folder; above != top; above = above.parent_path()) {
    const std::optional<std::string> inside = snapshot.locate(above);
    if (!inside) break;
    if (snapshot.has_folder(*inside)) return above;
  }
  return {};
}

std::vector<fs::path> list_reports(const fs::path& folder, const auto& is_report) {
  std::vector<fs::path> paths;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const fs::path name = entry->path().filename();
    if (name == ".git" || name == "node_modules") entry.disable_recursion_pending();
    if (entry->is_regular_file() && is_report(entry->path())) paths.push_back(entry->path());
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

EvidenceLog::PathKey Report::intern_path(EvidenceLog& log, std::string_view spelling) const {
  // Most reports share their spellings, which keeps a folder of thousands cheap.
  if (spelling.starts_with("..")) return log.path(spelt_from(folder, spelling));
  if (project_folder.empty() || spelling.starts_with('/')) return log.path(spelling);
  return log.path(spelt_from(project_folder, spelling));
}

std::vector<Evidence> ReportSet::finish() {
  std::vector<Evidence> sources;
  sources.push_back(std::move(evidence));
  return sources;
}

ReportSet find_reports(const ReadRequest& request, std::string_view wanted,
                       const std::function<bool(const fs::path&)>& is_report) {
  ReportSet set{.evidence = {.label = request.path.string()}};
  Evidence& evidence = set.evidence;
  evidence.logs.resize(worker_count());

  if (!fs::is_directory(request.path)) {
    evidence.folder = fs::canonical(fs::absolute(request.path).parent_path());
    evidence.input_files.push_back(evidence.folder / request.path.filename());
    set.total_size = fs::is_regular_file(request.path) ? fs::file_size(request.path) : 0;
    set.reports.push_back(
        {.path = request.path, .size = set.total_size, .folder = evidence.folder});
    return set;
  }

  evidence.folder = fs::canonical(request.path);
  for (const fs::path& path : list_reports(request.path, is_report)) {
    const fs::path inside = path.lexically_relative(request.path);
    const fs::path folder = (evidence.folder / inside).parent_path();
    evidence.input_files.push_back(evidence.folder / inside);
    set.reports.push_back({path, fs::file_size(path), test_name_of(inside.string()), folder,
                           project_folder_of(folder, evidence.folder, request.snapshot)});
    set.total_size += set.reports.back().size;
  }
  if (set.reports.empty()) {
    throw Failure(fmt::format("the folder {} holds no {}", evidence.label, wanted),
                  "run the tests with coverage first, and check the path");
  }
  return set;
}

bool is_json_report(const fs::path& path) {
  return path.native().ends_with(".json") || path.native().ends_with(".json.gz");
}

std::string first_bytes(const fs::path& path, size_t count) {
  std::string bytes(count, '\0');
  std::ifstream file(path, std::ios::binary);
  bytes.resize(file.read(bytes.data(), static_cast<std::streamsize>(count)).gcount());
  return bytes;
}

}  // namespace testsift
