// The text of an `strace -f -y -o LOG` log, as a list of system calls.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace testsift {

struct SystemCall {
  struct Argument {
    std::string text;                   // Bare text: `O_RDONLY|O_CLOEXEC`, `AT_FDCWD`, `3`.
    std::optional<std::string> quoted;  // A string, with its escapes undone.
    std::optional<std::string> file;    // The path that -y prints after a descriptor.
  };

  long thread = 0;
  std::string name;
  std::vector<Argument> arguments;
  Argument result;  // `0`, `-1 ENOENT (...)`, a descriptor; empty if the call never returned.

  [[nodiscard]] bool failed() const { return result.text.starts_with("-1"); }
};

// In the order in which they began. A call that strace split over two lines is joined.
std::vector<SystemCall> parse_system_calls(std::string_view log);

}  // namespace testsift
