#include "lib/backtest/scratch_tree.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <system_error>
#include <thread>
#include <utility>

#include "lib/backtest/dependencies.h"
#include "lib/base/text.h"
#include "lib/record/interrupt.h"

namespace testsift::backtest {
namespace {

// Python takes bytecode for current if the source has the same size and the same whole second.
constexpr auto time_stamp_step = std::chrono::milliseconds(1020);

std::string git_in(const fs::path& folder, std::vector<std::string> arguments,
                   std::string input = {}) {
  arguments.insert(arguments.begin(), {"git", "-c", "core.hooksPath=/dev/null", "-c",
                                       "core.fsmonitor=false", "-c", "submodule.recurse=false"});
  // A group of its own spares it Ctrl-C, so that it is never what reports the interruption.
  throw_if_interrupted();
  return Repository::output_of(Process({.arguments = std::move(arguments),
                                        .folder = folder,
                                        .input = std::move(input),
                                        .own_group = true}));
}

void clone(const fs::path& from, const fs::path& to) {
  git_in("", {"clone", "--quiet", "--shared", "--no-checkout", "--template=", "--", from, to});
}

void switch_to(const fs::path& root, const std::string& commit) {
  git_in(root, {"checkout", "--quiet", "--force", "--detach", commit});
  git_in(root, {"clean", "--quiet", "-ffd"});
}

// A line of an ignore file that fits this path alone.
std::string exclusion_for(std::string_view path) {
  std::string line = "/";
  for (const char c : path) {
    if (contains("\\*?[ ", {&c, 1})) line += '\\';
    line += c == '\n' ? '?' : c;
  }
  return line + '\n';
}

// In a hook, these would make our git commands act on the user's repository.
void forget_git_variables() {
  const std::string names = git_in("", {"rev-parse", "--local-env-vars"});
  for (const std::string_view name : split_lines(names)) {
    if (!name.starts_with("GIT_CONFIG_")) unsetenv(std::string(name).c_str());
  }
}

}  // namespace

Janitor::Janitor(const fs::path& folder) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
  const Descriptor far_end(ends[0]);
  lifeline_ = Descriptor(ends[1]);
  if (fork() != 0) return;

  setsid();
  lifeline_ = Descriptor();
  // Whoever reads our output must not wait for this process.
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) close(stream);
  for (std::string nothing; read_some(far_end.get(), nothing) > 0;) {
  }
  std::error_code ignored;
  fs::remove_all(folder, ignored);
  _exit(EXIT_SUCCESS);
}

ScratchTree::ScratchTree(const Repository& user, const std::string& commit,
                         const std::vector<std::string>& links)
    : user_root_(user.root()), first_folder_(fs::current_path()), janitor_(folder_.path()) {
  // Some tools take a project's name from its folder.
  const fs::path root = folder_.path() / "tree" / user_root_.filename();
  forget_git_variables();
  clone(user_root_, root);
  switch_to(root, commit);

  const std::vector<std::string> lent = lend_ignored_paths(user, root, links);
  std::string exclusions;
  for (const std::string& path : lent) exclusions += exclusion_for(path);
  write_file(root / ".git/info/exclude", exclusions);
  redirect_environment(user_root_, root, lent);
  fs::current_path(root);
  repository_ = Repository::discover();
}

ScratchTree::~ScratchTree() {
  std::error_code gone;
  fs::current_path(first_folder_, gone);
}

std::string ScratchTree::git(std::vector<std::string> arguments, std::string input) const {
  return git_in(repository_.root(), std::move(arguments), std::move(input));
}

void ScratchTree::check_out(const Tree& tree) {
  if (std::exchange(is_cached_, false)) {
    std::this_thread::sleep_until(written_at_ + time_stamp_step);
  }
  switch_to(repository_.root(), tree.commit);
  check_out_submodules(tree.commit);
  if (!tree.patch.empty()) std::ignore = git({"apply", "--whitespace=nowarn"}, tree.patch);
  written_at_ = std::chrono::steady_clock::now();
}

void ScratchTree::check_out_submodules(const std::string& commit) const {
  if (!fs::exists(repository_.root() / ".gitmodules")) return;
  for (const auto& [path, version] : repository_.list_tree(commit)) {
    if (version.mode != FileVersion::submodule || !fs::exists(user_root_ / path / ".git")) continue;
    const fs::path ours = repository_.root() / path;
    if (!fs::exists(ours / ".git")) clone(user_root_ / path, ours);
    switch_to(ours, version.blob);
  }
}

}  // namespace testsift::backtest
