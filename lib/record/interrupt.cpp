#include "lib/record/interrupt.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <thread>

#include "lib/base/failure.h"

namespace testsift {
namespace {

constexpr unsigned grace_seconds = 5;

// A signal handler may take no lock, so the running groups sit in a fixed table.
std::array<std::atomic<pid_t>, 1024> groups;
std::atomic<bool> interrupted;

void pass_on(int signal_number) {
  const int to_send = interrupted.exchange(true) ? SIGKILL : signal_number;
  for (const std::atomic<pid_t>& slot : groups) {
    if (const pid_t group = slot; group != 0) kill(-group, to_send);
  }
  if (to_send != SIGKILL) alarm(grace_seconds);
}

class WatchedGroup {
 public:
  explicit WatchedGroup(pid_t group) : slot_(claim_slot(group)) {}
  WatchedGroup(const WatchedGroup&) = delete;
  WatchedGroup& operator=(const WatchedGroup&) = delete;
  ~WatchedGroup() {
    const pid_t group = slot_.exchange(0);
    if (interrupted) kill(-group, SIGKILL);
  }

 private:
  static std::atomic<pid_t>& claim_slot(pid_t group) {
    for (;; std::this_thread::yield()) {
      for (std::atomic<pid_t>& slot : groups) {
        if (pid_t vacant = 0; slot.compare_exchange_strong(vacant, group)) return slot;
      }
    }
  }

  std::atomic<pid_t>& slot_;
};

}  // namespace

void handle_interrupts(void (*handler)(int)) {
  for (const int signal_number : {SIGINT, SIGQUIT, SIGTERM}) std::signal(signal_number, handler);
  if (std::signal(SIGHUP, handler) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

void forward_interrupts() {
  handle_interrupts(pass_on);
  std::signal(SIGALRM, pass_on);
}

void throw_if_interrupted() {
  if (interrupted) throw Failure("interrupted", "run the command again to finish");
}

Finished run_interruptibly(Command command) {
  throw_if_interrupted();
  command.own_group = true;
  Process process(command);
  const WatchedGroup watched(process.id());
  throw_if_interrupted();  // The signal may have come before the group was in the table.
  Finished finished = process.wait();
  throw_if_interrupted();
  return finished;
}

}  // namespace testsift
