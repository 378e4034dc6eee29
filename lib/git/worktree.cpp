#include "lib/git/worktree.h"

#include <cctype>
#include <map>
#include <set>

#include "lib/base/text.h"

namespace testsift {
namespace {

using Changes = std::map<std::string, UncommittedChange>;

std::vector<std::string_view> take_words(std::string_view& line, size_t count) {
  std::vector<std::string_view> words(count);
  for (std::string_view& word : words) word = take_until(line, ' ');
  return words;
}

// See "Porcelain Format Version 2" in git-status(1).
void add_status_line(const Repository& repository, std::string_view line, Changes& changes) {
  const std::string_view kind = take_until(line, ' ');
  if (kind == "1") {
    const std::vector<std::string_view> words = take_words(line, 7);
    const bool disk_is_as_staged = words[0].ends_with('.');
    const FileVersion staged = parse_version(words[3], words[6]);
    changes[std::string(line)] = {
        .committed = parse_version(words[2], words[5]),
        .staged = staged,
        .on_disk = disk_is_as_staged ? staged : parse_version(words[4], "")};
  } else if (kind == "u") {
    const std::vector<std::string_view> words = take_words(line, 9);
    changes[std::string(line)] = {.committed = parse_version(words[3], words[7]),
                                  .staged = parse_version(words[4], words[8]),
                                  .on_disk = parse_version(words[5], "")};
  } else if (kind == "?") {
    if (line.ends_with('/')) line.remove_suffix(1);  // A repository within this one.
    const auto [entry, is_new] = changes.try_emplace(std::string(line));
    entry->second.untracked = is_new;
    entry->second.on_disk = version_on_disk(repository, line);
  }
}

// `git status` does not look at files marked assume-unchanged or skip-worktree, but tests do.
std::set<std::string_view> hidden_paths(const Repository& repository, std::string_view listing) {
  std::set<std::string_view> paths;
  while (!listing.empty()) {
    const std::string_view line = take_until(listing, '\0');
    const auto tag = static_cast<unsigned char>(line.at(0));
    const bool may_be_absent = std::toupper(tag) == 'S';  // As in a sparse checkout.
    if (may_be_absent ? version_on_disk(repository, line.substr(2)).exists()
                      : std::islower(tag) != 0) {
      paths.insert(line.substr(2));
    }
  }
  return paths;
}

void add_hidden_changes(const Repository& repository, const std::set<std::string_view>& hidden,
                        Changes& changes) {
  if (hidden.empty()) return;
  std::vector<UncommittedChange> suspects;
  std::vector<std::string> files;
  const std::string index = Repository::output_of(repository.start({"ls-files", "-s", "-z"}));
  for (std::string_view line : split(index, '\0')) {
    const std::vector<std::string_view> words = split(take_until(line, '\t'), ' ');
    if (!hidden.contains(line)) continue;
    const FileVersion staged = parse_version(words.at(0), words.at(1));
    suspects.push_back({std::string(line), staged, staged, version_on_disk(repository, line)});
    if (suspects.back().on_disk.is_file()) files.emplace_back(line);
  }
  const std::vector<std::string> blobs = repository.hash_files(files);
  size_t next_blob = 0;
  for (UncommittedChange& suspect : suspects) {
    if (suspect.on_disk.is_file() && blobs.at(next_blob++) == suspect.staged.blob &&
        suspect.on_disk.mode == suspect.staged.mode) {
      continue;
    }
    changes.try_emplace(suspect.path, suspect).first->second.on_disk = suspect.on_disk;
  }
}

}  // namespace

FileVersion version_on_disk(const Repository& repository, std::string_view path) {
  std::error_code absent;
  const fs::file_status status = fs::symlink_status(repository.root() / path, absent);
  if (fs::is_symlink(status)) return {FileVersion::symlink};
  if (fs::is_directory(status)) return {FileVersion::submodule};
  if (!fs::is_regular_file(status)) return {};
  const bool is_executable = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
  return {is_executable ? FileVersion::executable : FileVersion::regular};
}

WorktreeQuery::WorktreeQuery(const Repository& repository)
    : repository_(&repository),
      status_(repository.start({"status", "--porcelain=v2", "-z", "--untracked-files=all",
                                "--no-renames", "--ignore-submodules=none"})),
      index_flags_(repository.start({"ls-files", "-v", "-z"})) {}

std::vector<UncommittedChange> WorktreeQuery::wait() {
  const std::string listing = Repository::output_of(std::move(index_flags_));
  const std::set<std::string_view> hidden = hidden_paths(*repository_, listing);
  const std::string status = Repository::output_of(std::move(status_));

  Changes changes;
  for (const std::string_view line : split(status, '\0'))
    add_status_line(*repository_, line, changes);
  add_hidden_changes(*repository_, hidden, changes);

  std::vector<UncommittedChange> sorted;
  for (auto& [path, change] : changes) sorted.emplace_back(std::move(change)).path = path;
  return sorted;
}

}  // namespace testsift
