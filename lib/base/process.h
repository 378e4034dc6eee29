#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

#include "lib/base/files.h"

namespace testsift {

struct Command {
  std::vector<std::string> arguments;  // The first is looked up on PATH. No shell reads them.
  fs::path folder;                     // Empty for the current one.
  std::map<std::string, std::string> environment;  // Laid over this process's own.
  std::string input;
  int console = -1;  // A descriptor for both of its output streams, which are otherwise captured.
  bool own_group = false;  // It leads a new process group.
};

struct Finished {
  int status = 0;  // The exit code, or 128 plus the signal.
  std::string output;
  std::string errors;
};

// A child that runs beside us. Its streams are files in memory, so it never waits for a reader.
// Throws Failure if the program cannot be started. One that nobody waited for is killed.
class Process {
 public:
  explicit Process(const Command& command);
  Process(Process&& other) noexcept;
  Process& operator=(Process&&) = delete;
  ~Process();

  [[nodiscard]] pid_t id() const { return id_; }
  Finished wait();

 private:
  pid_t id_ = -1;
  Descriptor output_;
  Descriptor errors_;
};

inline Finished run_process(const Command& command) {
  return Process(command).wait();
}

}  // namespace testsift
