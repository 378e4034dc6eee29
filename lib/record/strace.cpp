#include "lib/record/strace.h"

#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <optional>
#include <utility>

#include "lib/base/failure.h"
#include "lib/base/lists.h"
#include "lib/base/memory_file.h"
#include "lib/base/numbers.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/record/strace_calls.h"

namespace testsift {
namespace {

bool mentions(const SystemCall& call, std::string_view flag) {
  return std::ranges::any_of(call.arguments,
                             [&](const auto& argument) { return contains(argument.text, flag); });
}

// Replays system calls, and keeps track of each thread's program and current folder.
class Replay {
 public:
  explicit Replay(const fs::path& folder) : unclaimed_{std::make_shared<std::string>(folder)} {}

  void apply(const SystemCall& call) {
    Thread& thread = thread_of(call.thread);
    if (is_one_of(call.name, {"clone", "clone3", "fork", "vfork"})) {
      start_thread(call, thread);
    } else if (call.name == "fchdir" || call.name.starts_with("getdents")) {
      use_descriptor(call, thread);
    } else if (const auto path = first_path(call, thread)) {
      use_path(call, *path, thread);
    }
  }

  Trace trace;

 private:
  struct Thread {
    std::shared_ptr<std::string> folder;  // The threads of a process share it.
    size_t program = 0;
    bool is_fork = false;
  };

  Thread& thread_of(long id) { return threads_.try_emplace(id, unclaimed_).first->second; }

  Trace::Program& program_of(const Thread& thread) {
    if (trace.programs.empty()) trace.programs.emplace_back();
    return trace.programs[thread.program];
  }

  FileUses& files_of(const Thread& thread) { return program_of(thread).files; }

  void start_thread(const SystemCall& call, const Thread& parent) {
    const auto id = leading_number<long>(call.result.text);
    Thread& child = id > 0 ? threads_[id] : unclaimed_;
    child = parent;
    child.is_fork = id > 0 && !mentions(call, "CLONE_THREAD");
    program_of(parent).forks += child.is_fork;
    if (!mentions(call, "CLONE_FS")) child.folder = std::make_shared<std::string>(*parent.folder);
  }

  void use_descriptor(const SystemCall& call, const Thread& thread) {
    if (call.failed() || call.arguments.empty() || !call.arguments[0].file) return;
    if (call.name == "fchdir") {
      *thread.folder = *call.arguments[0].file;
    } else {
      files_of(thread).listed.insert(*call.arguments[0].file);
    }
  }

  // The first string of the call, from the descriptor before it or else the current folder.
  static std::optional<std::string> first_path(const SystemCall& call, const Thread& thread) {
    std::string_view start = *thread.folder;
    for (const SystemCall::Argument& argument : call.arguments) {
      if (argument.file && argument.text == "AT_FDCWD") *thread.folder = *argument.file;
      if (argument.file) start = *argument.file;
      if (!argument.quoted) continue;
      if (argument.quoted->empty()) break;  // It asks about a descriptor that is already open.
      if (argument.quoted->starts_with('/')) start = "/";
      return "/" + join_path(join_path("", start), *argument.quoted);
    }
    return std::nullopt;
  }

  void use_path(const SystemCall& call, const std::string& path, Thread& thread) {
    if (call.name.starts_with("symlink") || call.name.starts_with("mkdir")) return;
    if (call.name.starts_with("open") && mentions(call, "O_WRONLY")) return;
    if (contains(call.result.text, "ENOENT") || contains(call.result.text, "ENOTDIR")) {
      if (!call.name.starts_with("unlink")) files_of(thread).missing.insert(path);
    } else if (call.name.starts_with("execve") && !call.failed()) {
      if (std::exchange(thread.is_fork, false)) --program_of(thread).forks;
      trace.programs.push_back({path, call.thread, thread.program});
      thread.program = trace.programs.size() - 1;
      files_of(thread).opened.insert(path);
    } else if (call.name == "chdir") {
      if (!call.failed()) *thread.folder = path;
    } else if (call.name.starts_with("open")) {
      if (!mentions(call, "O_DIRECTORY")) open(path, call.result.file.value_or(path), thread);
    } else if (call.name.starts_with("link") || call.name.starts_with("rename")) {
      files_of(thread).opened.insert(path);  // Its content is read later, under the new name.
    } else {
      files_of(thread).checked.insert(path);
    }
  }

  // Where the two names differ, some part of the spelt one is a link, which git may track.
  void open(std::string_view spelt, const std::string& real, const Thread& thread) {
    std::set<std::string>& opened = files_of(thread).opened;
    opened.insert(real);
    for (; !is_under(real, spelt); spelt = folder_of(spelt)) opened.emplace(spelt);
  }

  Thread unclaimed_;  // For the first thread, and for one whose parent died while forking it.
  std::map<long, Thread> threads_;
};

}  // namespace

void FileUses::add(const FileUses& other) {
  opened.insert(other.opened.begin(), other.opened.end());
  listed.insert(other.listed.begin(), other.listed.end());
  checked.insert(other.checked.begin(), other.checked.end());
  missing.insert(other.missing.begin(), other.missing.end());
}

FileUses Trace::all_files() const {
  FileUses all;
  for (const Program& program : programs) all.add(program.files);
  return all;
}

TraceLog::TraceLog()
    : file_(memory_file()),
      path_("/proc" / fs::read_symlink("/proc/self") / "fd" / std::to_string(file_.get())) {}

Trace TraceLog::read(const fs::path& folder) const {
  const std::string log = read_file(path_);
  rlimit file_size{};
  if (getrlimit(RLIMIT_FSIZE, &file_size) == 0 && log.size() >= file_size.rlim_cur) {
    throw Failure("a trace outgrew the limit on file size", "raise `ulimit -f`");
  }
  return parse_strace(log, folder);
}

std::vector<std::string> strace_prefix(const fs::path& log) {
  return {"strace",
          "-D",  // The command stays our child, so a daemon that it leaves cannot hold us up.
          "-f",
          "-qq",
          "-y",
          "--seccomp-bpf",
          "--trace=%file,fchdir,?getdents,getdents64,clone,?clone3,?fork,?vfork",
          "--verbose=?clone3",
          "--signal=none",
          "--output=" + fs::absolute(log).string(),
          "--"};
}

Command with_strace(Command command, const fs::path& log) {
  const std::vector<std::string> prefix = strace_prefix(log);
  command.arguments.insert(command.arguments.begin(), prefix.begin(), prefix.end());
  // LeakSanitizer uses ptrace itself, and fails a program that is already traced.
  const char* inherited = std::getenv("LSAN_OPTIONS");
  command.environment.try_emplace("LSAN_OPTIONS", inherited == nullptr ? "" : inherited)
      .first->second += ":detect_leaks=0";
  return command;
}

bool can_trace() {
  static const bool works = [] {
    const TraceLog log;
    try {
      const Finished finished = run_process(with_strace({.arguments = {"true"}}, log.path()));
      return finished.status == 0 && finished.errors.empty() &&
             contains(read_file(log.path()), "execve(");
    } catch (const Failure&) {
      return false;
    }
  }();
  return works;
}

Trace parse_strace(std::string_view log, const fs::path& folder) {
  Replay replay(folder);
  for (const SystemCall& call : parse_system_calls(log)) replay.apply(call);
  return std::move(replay.trace);
}

void add_file_uses(const FileUses& uses, const fs::path& root, EvidenceLog::TestKey test,
                   EvidenceLog& log) {
  const std::string git_folder = root / ".git";
  const auto add = [&](std::string_view path, Touch touch) {
    const bool inside = is_under(path, root.native()) && !is_under(path, git_folder);
    if (inside) log.add(test, log.path(path), touch);
    return inside;
  };
  for (const auto* paths : {&uses.opened, &uses.checked}) {
    for (const std::string& path : *paths) {
      std::error_code gone;
      if (!is_under(path, root.native())) continue;
      if (!fs::is_directory(fs::symlink_status(path, gone))) add(path, Touch::opened);
    }
  }
  for (const std::string& path : uses.listed) add(path, Touch::listed);
  for (const std::string& path : uses.missing) {
    std::error_code gone;
    std::string_view folder = folder_of(path);
    while (add(folder, Touch::listed) && !fs::exists(folder, gone)) folder = folder_of(folder);
  }
}

}  // namespace testsift
