#include "lib/base/process.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "lib/base/failure.h"
#include "lib/base/memory_file.h"

namespace testsift {
namespace {

std::string content_of(const Descriptor& file) {
  std::string content;
  content.reserve(lseek(file.get(), 0, SEEK_END));
  lseek(file.get(), 0, SEEK_SET);
  while (const ssize_t count = read_some(file.get(), content)) {
    if (count > 0) continue;
    throw Failure(fmt::format("cannot read a child's output: {}", std::strerror(errno)),
                  "try again");
  }
  return content;
}

std::vector<std::string> environment_for(const Command& command) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!command.environment.contains({*entry, std::strcspn(*entry, "=")})) {
      entries.emplace_back(*entry);
    }
  }
  for (const auto& [name, value] : command.environment) entries.push_back(name + "=" + value);
  return entries;
}

std::vector<char*> null_terminated(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Process::Process(const Command& command) : output_(memory_file()), errors_(memory_file()) {
  const Descriptor input = memory_file(command.input);
  const bool captures = command.console < 0;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, captures ? output_.get() : command.console,
                                   STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, captures ? errors_.get() : command.console,
                                   STDERR_FILENO);
  if (!command.folder.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (command.own_group) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const std::string& program = command.arguments.at(0);
  const std::vector<std::string> environment = environment_for(command);
  const int error =
      posix_spawnp(&id_, program.c_str(), &actions, &attributes,
                   null_terminated(command.arguments).data(), null_terminated(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw Failure(fmt::format("cannot start {}: {}", program, std::strerror(error)),
                  fmt::format("install {} and put it on PATH", program));
  }
}

Process::Process(Process&& other) noexcept
    : id_(std::exchange(other.id_, -1)),
      output_(std::move(other.output_)),
      errors_(std::move(other.errors_)) {}

Process::~Process() {
  if (id_ < 0) return;
  kill(id_, SIGTERM);
  TEMP_FAILURE_RETRY(waitpid(id_, nullptr, 0));
}

Finished Process::wait() {
  int status = 0;
  const pid_t id = std::exchange(id_, -1);
  if (TEMP_FAILURE_RETRY(waitpid(id, &status, 0)) != id) {
    throw Failure(fmt::format("lost a child process: {}", std::strerror(errno)), "try again");
  }
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .output = content_of(output_),
          .errors = content_of(errors_)};
}

}  // namespace testsift
