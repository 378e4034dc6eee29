#include "formats/coverage/reports.h"

#include <fmt/format.h>

#include "formats/coverage/folder_walk.h"
#include "formats/coverage/recognise.h"
#include "lib/base/failure.h"
#include "lib/base/files.h"
#include "lib/base/parallel.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

constexpr size_t most_strangers_examined = 200;

// Only gzip is read. A report in another wrapping must be refused, not passed over.
std::string_view without_wrapping(std::string_view path) {
  const bool is_wrapped = is_listed(lower_case(extension_of(path)), ".gz .zst .xz .bz2 .zip .7z");
  return is_wrapped ? without_extension(path) : path;
}

std::string test_name_of(std::string_view path) {
  path = without_extension(without_wrapping(path));
  const bool is_generic = is_listed(lower_case(name_of(path)), "lcov coverage .coverage cover cov");
  return std::string(is_generic ? folder_of(path) : path);
}

// `top` is a tracked folder, and `inside` starts there.
fs::path project_folder_of(std::string_view inside, std::string_view top,
                           const Snapshot& snapshot) {
  for (inside = folder_of(inside); !inside.empty(); inside = folder_of(inside)) {
    const std::string folder = join_path(top, inside);
    if (snapshot.has_folder(folder)) return snapshot.root / folder;
  }
  return {};
}

[[noreturn]] void refuse_folder(const fs::path& folder, const ReportKind& kind) {
  std::vector<std::string> strangers =
      files_under(folder, [](const std::string& path) { return !path.ends_with(".html"); });
  strangers.resize(std::min(strangers.size(), most_strangers_examined));
  const std::string cause = fmt::format("the folder {} holds no {}", folder.string(), kind.noun);
  try {
    for (const std::string& path : strangers) refuse_if_other_format(folder / path, kind.kind);
  } catch (const Failure& failure) {
    throw Failure(fmt::format("{}: {}", cause, failure.what()), failure.cure());
  }
  throw Failure(cause, "run the tests with coverage first, and check the path");
}

}  // namespace

EvidenceLog::PathKey Report::intern_path(EvidenceLog& log, std::string_view spelling) const {
  // Most reports share their spellings, which keeps a folder of thousands cheap.
  if (spelling.starts_with("..")) return log.path(spelt_from(folder, spelling));
  if (project_folder.empty() || spelling.starts_with('/')) return log.path(spelling);
  return log.path(spelt_from(project_folder, spelling));
}

ReportSet::ReportSet(const ReadRequest& request, const ReportKind& kind)
    : evidence{.label = request.path.string()}, kind_(kind), listener_(&request.listener) {
  evidence.logs.resize(worker_count());
  if (fs::is_directory(request.path)) {
    add_folder(request.path, request.snapshot);
    if (reports.empty()) refuse_folder(request.path, kind);
    return;
  }
  evidence.folder = fs::canonical(fs::absolute(request.path).parent_path());
  evidence.input_files.emplace_back(evidence.folder / request.path.filename());
  reports.push_back({.path = request.path, .folder = evidence.folder});
}

void ReportSet::add_folder(const std::string& folder, const Snapshot& snapshot) {
  evidence.folder = fs::canonical(folder);
  const std::string typed = fs::path(folder) / "";
  const std::string absolute = evidence.folder / "";
  const std::optional<std::string> top = snapshot.locate(evidence.folder);
  const bool is_tracked = top && snapshot.has_folder(*top);
  const std::vector<std::string> found = files_under(folder, [&](const std::string& path) {
    return kind_.is_report(lower_case(without_wrapping(name_of(path))), path);
  });
  reports.reserve(found.size());
  for (const std::string& inside : found) {
    const std::string file = absolute + inside;
    evidence.input_files.emplace_back(file);
    reports.push_back({typed + inside, test_name_of(inside), std::string(folder_of(file)),
                       is_tracked ? project_folder_of(inside, *top, snapshot) : fs::path()});
  }
}

void ReportSet::for_each(const std::function<void(const Report&, size_t worker)>& read) const {
  Progress progress(*listener_, "reading " + evidence.label, reports.size());
  parallel_for(reports.size(), [&](size_t index, size_t worker) {
    try {
      read(reports[index], worker);
    } catch (const Failure&) {
      refuse_if_other_format(reports[index].path, kind_.kind);
      throw;
    }
    progress.advance(1);
  });
}

std::vector<Evidence> ReportSet::finish() {
  std::vector<Evidence> sources;
  sources.push_back(std::move(evidence));
  return sources;
}

}  // namespace testsift
