// Every way to end becomes one of the documented exit codes here.
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <exception>
#include <vector>

#include "cmd/command_line.h"
#include "cmd/commands.h"
#include "cmd/terminal.h"
#include "lib/base/bytes.h"
#include "lib/base/failure.h"
#include "lib/base/files.h"
#include "lib/base/text.h"
#include "lib/record/interrupt.h"

namespace testsift {
namespace {

// No stored file is written in place, so any moment is safe to stop at.
void give_up(int signal_number) {
  write_all(STDERR_FILENO,
            signal_number == SIGBUS
                ? "testsift: a report shrank while being read; let its writer finish\n"
                : "testsift: error: interrupted\n");
  _exit(exit_could_not_run);
}

void prepare_process() {
  // A closed stream's number would go to the next file opened, and our output into that file.
  // A result must not vanish, but notes may, and tests that print must not fail for it.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", stream == STDERR_FILENO ? O_WRONLY : O_RDONLY);
  }
  // With a handler, a failed write is an error that we can report. Children do not inherit it.
  std::signal(SIGPIPE, [](int) {});
  std::signal(SIGXFSZ, [](int) {});
  std::signal(SIGCHLD, SIG_DFL);
  std::signal(SIGBUS, give_up);
  handle_interrupts(give_up);
}

int report(std::string_view cause, std::string_view cure) {
  std::vector<std::string> lines;
  for (const std::string_view line : split_lines(cause)) {
    lines.push_back((lines.empty() ? "error: " : "  ") + std::string(line));
  }
  lines.push_back("  fix: " + std::string(cure));
  print_note(lines);
  return exit_could_not_run;
}

}  // namespace
}  // namespace testsift

int main(int count, char** arguments) {
  using namespace testsift;
  prepare_process();
  try {
    return run_command_line(count, arguments);
  } catch (const Failure& failure) {
    return report(failure.what(), failure.cure());
  } catch (const fs::filesystem_error& error) {
    return report(error.what(), "check the path, its permissions and the free space");
  } catch (const MalformedBytes& error) {
    return report(fmt::format("the map or the history is damaged: {}", error.what()),
                  "restore it from a copy, or delete it");
  } catch (const std::bad_alloc&) {
    return report("out of memory", "give it more, or build from less coverage at a time");
  } catch (const std::exception& error) {
    return report(error.what(), "this is a fault in testsift: run all tests, and please report it");
  }
}
