#include "lib/git/repository.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "lib/base/failure.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

Failure git_failure(const Finished& finished) {
  return {fmt::format("git failed: {}", trim(finished.errors)),
          "make sure that `git status` and `git log` work here"};
}

// For commands whose exit code 1 means "no".
Finished answer_of(Process process) {
  Finished finished = process.wait();
  if (finished.status > 1) throw git_failure(finished);
  return finished;
}

// Git reads a line that starts with a quote as a C string, which can spell any path.
std::string c_quoted(std::string_view path) {
  std::string quoted = "\"";
  for (const char c : path) quoted += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  return quoted + "\"";
}

std::vector<TreeEntry> parse_tree(std::string_view listing) {
  std::vector<TreeEntry> entries;
  for (std::string_view line : split(listing, '\0')) {
    const std::string_view mode = take_until(line, ' ');
    take_until(line, ' ');
    const std::string_view blob = take_until(line, '\t');
    entries.push_back({std::string(line), parse_version(mode, blob)});
  }
  return entries;
}

}  // namespace

FileVersion parse_version(std::string_view mode, std::string_view blob) {
  FileVersion version;
  std::from_chars(mode.data(), mode.data() + mode.size(), version.mode, 8);
  if (version.exists() && blob.find_first_not_of('0') != std::string_view::npos)
    version.blob = blob;
  return version;
}

Repository Repository::discover() {
  const Finished finished =
      run_process({{"git", "rev-parse", "--is-shallow-repository", "--show-toplevel"}});
  if (finished.status != 0) {
    throw Failure(fmt::format("no usable git checkout here: {}", trim(finished.errors)),
                  "run testsift inside a checkout that `git status` accepts, or pass -C DIR");
  }
  std::string_view answer = finished.output;
  Repository repository;
  repository.is_shallow_ = take_until(answer, '\n') == "true";
  repository.root_ = answer.substr(0, answer.size() - 1);
  repository.current_folder_ = repository.locate(fs::current_path()).value_or("");
  return repository;
}

std::optional<std::string> Repository::locate(const fs::path& path) const {
  const fs::path absolute = fs::absolute(path);
  std::error_code unreadable;
  const bool is_link =
      fs::is_symlink(absolute, unreadable) && !fs::equivalent(absolute, root_, unreadable);
  const fs::path real =
      is_link ? fs::weakly_canonical(absolute.parent_path(), unreadable) / absolute.filename()
              : fs::weakly_canonical(absolute, unreadable);
  if (real.empty()) return std::nullopt;
  std::string inside = join_path("", real.lexically_relative(root_).string());
  if (is_under(inside, "..")) return std::nullopt;
  return inside;
}

Process Repository::start(std::vector<std::string> arguments, std::string input) const {
  // Without optional locks, we never get in the way of the user's own git.
  arguments.insert(arguments.begin(), {"git", "--no-optional-locks"});
  return Process({.arguments = std::move(arguments), .folder = root_, .input = std::move(input)});
}

std::string Repository::output_of(Process process) {
  Finished finished = process.wait();
  if (finished.status != 0) throw git_failure(finished);
  return std::move(finished.output);
}

std::vector<std::optional<std::string>> Repository::find_commits(
    std::span<const std::string> revisions) const {
  std::string input;
  for (const std::string& revision : revisions) input += printable(revision) + "^{commit}\n";
  const std::string output = output_of(start({"cat-file", "--batch-check=%(objectname)"}, input));
  std::vector<std::optional<std::string>> commits;
  for (const std::string_view line : split(output, '\n')) {
    // What git cannot find, it repeats with a word after it.
    commits.push_back(contains(line, " ") ? std::nullopt : std::optional(std::string(line)));
  }
  commits.resize(revisions.size());
  return commits;
}

std::vector<std::string> Repository::merge_bases(const std::string& one,
                                                 const std::string& other) const {
  if (one == other) return {one};
  const std::string output = answer_of(start({"merge-base", "--all", one, other})).output;
  const std::vector<std::string_view> lines = split(output, '\n');
  return {lines.begin(), lines.end()};
}

bool Repository::is_ancestor(const std::string& ancestor, const std::string& commit) const {
  return ancestor == commit ||
         answer_of(start({"merge-base", "--is-ancestor", ancestor, commit})).status == 0;
}

std::vector<TreeEntry> Repository::list_tree(const std::string& commit) const {
  return parse_tree(output_of(start({"ls-tree", "-r", "-z", commit})));
}

FileVersion Repository::version_in(const std::string& commit, const std::string& path) const {
  const std::vector<TreeEntry> entries =
      parse_tree(output_of(start({"--literal-pathspecs", "ls-tree", "-z", commit, "--", path})));
  return entries.empty() ? FileVersion{} : entries[0].version;
}

std::vector<TreeDifference> Repository::compare(const std::string& before,
                                                const std::string& after) const {
  if (before == after) return {};
  // diff-tree loads the index, which it does not need here and which grows with the repository.
  const std::string output =
      output_of(Process({.arguments = {"git", "diff-tree", "-r", "-z", "--no-renames",
                                       "--no-abbrev", "--ignore-submodules=none", before, after},
                         .folder = root_,
                         .environment = {{"GIT_INDEX_FILE", ""}}}));
  std::vector<TreeDifference> differences;
  for (std::string_view rest = output; !rest.empty();) {
    const std::vector<std::string_view> words = split(take_until(rest, '\0').substr(1), ' ');
    differences.push_back({std::string(take_until(rest, '\0')),
                           parse_version(words.at(0), words.at(2)),
                           parse_version(words.at(1), words.at(3))});
  }
  return differences;
}

std::vector<std::optional<std::string>> Repository::read_blobs(
    std::span<const std::string> blobs) const {
  std::vector<std::optional<std::string>> contents(blobs.size());
  std::string input;
  for (const std::string& blob : blobs) {
    if (!blob.empty()) input += blob + "\n";
  }
  if (input.empty()) return contents;
  const std::string output =
      output_of(start({"cat-file", "--batch=%(objectsize)", "--buffer"}, input));
  std::string_view rest = output;
  for (size_t i = 0; i < blobs.size(); ++i) {
    if (blobs[i].empty()) continue;
    std::optional<std::string>& content = contents[i];
    const std::string_view heading = take_until(rest, '\n');
    if (contains(heading, " ")) continue;
    content = rest.substr(0, std::stoull(std::string(heading)));
    rest = rest.substr(content->size() + 1);
  }
  return contents;
}

std::vector<std::string> Repository::hash_files(std::span<const std::string> paths) const {
  if (paths.empty()) return {};
  std::string input;
  for (const std::string& path : paths) input += c_quoted(path) + "\n";
  const std::string output = output_of(start({"hash-object", "--stdin-paths"}, input));
  const std::vector<std::string_view> lines = split(output, '\n');
  return {lines.begin(), lines.end()};
}

}  // namespace testsift
