#include "lib/merge/resolved_evidence.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/base/failure.h"
#include "lib/base/files.h"
#include "lib/base/lists.h"
#include "lib/base/parallel.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/merge/path_resolver.h"

namespace testsift {
namespace {

std::vector<std::string_view> texts_of(const Interner& interner) {
  std::vector<std::string_view> texts(interner.size());
  for (uint32_t i = 0; i < interner.size(); ++i) texts[i] = interner[i];
  return texts;
}

void resolve_listings(ResolvedLog& resolved, const PathResolver& resolver) {
  const EvidenceLog& log = *resolved.log;
  log.for_each([&](const EvidenceLog::Entry& entry) {
    if (entry.touch != Touch::listed) return;
    if (std::optional<std::string> folder = resolver.resolve_folder(log.paths()[entry.path])) {
      resolved.listings.push_back({entry.test, std::move(*folder)});
    }
  });
}

bool is_newer(const Evidence& evidence, const Snapshot& snapshot, NodeId file) {
  std::error_code absent;
  return fs::last_write_time(snapshot.root / snapshot.files[file].path, absent) >
         *evidence.written_at;
}

// Times mean something only for this very checkout, and not if it was made anew since.
bool has_comparable_times(const Evidence& evidence, const Snapshot& snapshot,
                          std::span<const std::string_view> spellings,
                          std::span<const std::optional<NodeId>> files) {
  if (!evidence.written_at || !snapshot.is_checked_out) return false;
  const std::string here = snapshot.root.native() + '/';
  for (size_t i = 0; i < files.size(); ++i) {
    if (files[i] && spellings[i].starts_with(here) && !is_newer(evidence, snapshot, *files[i]))
      return true;
  }
  return false;
}

void add_stale_files(const Evidence& evidence, const Snapshot& snapshot,
                     std::span<const std::optional<NodeId>> files, ResolvedEvidence& resolved) {
  if (!resolved.has_comparable_times) return;
  for (const std::optional<NodeId>& file : files) {
    if (file && is_newer(evidence, snapshot, *file)) resolved.stale_files.push_back(*file);
  }
  sort_distinct(resolved.stale_files);
}

void resolve_files(const Evidence& evidence, const Snapshot& snapshot, PathResolver& resolver,
                   ResolvedEvidence& resolved) {
  Interner distinct;
  std::vector<std::vector<uint32_t>> positions;
  for (const EvidenceLog& log : evidence.logs) {
    std::vector<uint32_t>& own = positions.emplace_back();
    for (const std::string_view path : texts_of(log.paths())) own.push_back(distinct.intern(path));
  }
  const std::vector<std::string_view> spellings = texts_of(distinct);
  const std::vector<std::optional<NodeId>> files = resolver.resolve(spellings);
  resolver.expect_project_above(files);

  for (size_t log = 0; log < positions.size(); ++log) {
    for (const uint32_t position : positions[log])
      resolved.logs[log].files.push_back(files[position]);
  }
  resolved.path_count = files.size();
  for (size_t i = 0; i < files.size(); ++i) {
    if (!files[i])
      resolved.outside_paths.emplace_back(spellings[i].substr(spellings[i].find('\0') + 1));
  }
  std::ranges::sort(resolved.outside_paths);
  resolved.has_comparable_times = has_comparable_times(evidence, snapshot, spellings, files);
  add_stale_files(evidence, snapshot, files, resolved);
  for (const std::string& path : evidence.stale_paths) {
    if (const std::optional<NodeId> file = snapshot.find(path))
      resolved.stale_files.push_back(*file);
  }
}

// Free text such as "run" must not be taken for the file bin/run.
bool looks_like_path(std::string_view container) {
  return !extension_of(container).empty() ||
         container.find_first_of("/\\") != std::string_view::npos;
}

// For each distinct start of an id, the repository's spelling of it, or nothing for free text.
std::vector<std::optional<std::string>> resolve_containers(const Interner& containers,
                                                           const Evidence& evidence,
                                                           const Snapshot& snapshot,
                                                           PathResolver& resolver,
                                                           ResolvedEvidence& resolved) {
  std::vector<std::string_view> spellings = texts_of(containers);
  std::erase_if(spellings, std::not_fn(looks_like_path));
  const std::vector<std::optional<NodeId>> files = resolver.resolve(spellings);
  // A test file may have gained tests, whether or not it was measured.
  add_stale_files(evidence, snapshot, files, resolved);

  std::vector<std::optional<std::string>> names(containers.size());
  size_t next_file = 0;
  for (uint32_t i = 0; i < containers.size(); ++i) {
    const std::string& container = containers[i];
    const std::optional<NodeId> file =
        looks_like_path(container) ? files[next_file++] : std::nullopt;
    if (file) {
      names[i] = snapshot.files[*file].path;
    } else if (is_under(container, ".")) {
      const std::optional<std::string> package = resolver.resolve_folder(container);
      if (package) names[i] = package_container(*package);
    } else if (evidence.from_coverage_py && !container.ends_with(".py")) {
      const std::vector<NodeId> modules = resolver.modules_for(container);
      if (!modules.empty()) names[i] = snapshot.files[modules[0]].path;
      append(resolved.dotted_test_files, modules);
    }
  }
  return names;
}

void resolve_tests(const Evidence& evidence, const Snapshot& snapshot, PathResolver& resolver,
                   ResolvedEvidence& resolved) {
  Interner containers;
  for (const EvidenceLog& log : evidence.logs) {
    for (const std::string_view id : texts_of(log.tests())) containers.intern(container_of(id));
  }
  const auto names = resolve_containers(containers, evidence, snapshot, resolver, resolved);
  for (ResolvedLog& log : resolved.logs) {
    log.tests.reserve(log.log->tests().size());
    for (std::string_view id : texts_of(log.log->tests())) {
      if (id.find_first_of(std::string_view("\n\r\0", 3)) != std::string_view::npos) {
        throw Failure(fmt::format("{}: the test id \"{}\" holds a line break or a NUL",
                                  evidence.label, printable(id)),
                      "escape it in the report, since selections are printed one id a line");
      }
      const std::string_view container = container_of(id);
      const std::optional<std::string>& name = names[containers.intern(container)];
      if (name && *name != container) {
        id = log.respelt_ids.emplace_front(*name + std::string(id.substr(container.size())));
      }
      log.tests.push_back({id, name.has_value()});
    }
  }
}

void require_substance(const Evidence& evidence, const ResolvedEvidence& resolved) {
  const auto names_a_test = [](const EvidenceLog& log) { return log.tests().size() > 1; };
  if (std::ranges::none_of(evidence.logs, names_a_test)) {
    throw Failure(fmt::format("{} holds no test", evidence.label),
                  "check that the tests ran, with coverage switched on");
  }
  if (resolved.outside_paths.size() < resolved.path_count) return;
  throw Failure(resolved.path_count == 0
                    ? fmt::format("{} names no file", evidence.label)
                    : fmt::format("no path in {} is a file of this repository; one is {}",
                                  evidence.label, printable(resolved.outside_paths[0])),
                "check that it is this project's coverage, and pass --root DIR if its paths start "
                "at some other folder");
}

}  // namespace

ResolvedEvidence resolve_evidence(const Evidence& evidence, uint32_t batch,
                                  const Snapshot& snapshot, const fs::path& root) {
  ResolvedEvidence resolved;
  for (const EvidenceLog& log : evidence.logs)
    resolved.logs.push_back({.log = &log, .batch = batch});
  PathResolver resolver(snapshot, evidence, root);
  resolve_files(evidence, snapshot, resolver, resolved);
  if (evidence.origin == Origin::imported) require_substance(evidence, resolved);
  parallel_for(resolved.logs.size() + 1, [&](size_t task, size_t) {
    if (task == 0) return resolve_tests(evidence, snapshot, resolver, resolved);
    resolve_listings(resolved.logs[task - 1], resolver);
  });
  return resolved;
}

}  // namespace testsift
