#include "lib/backtest/watch.h"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <system_error>
#include <thread>
#include <vector>

#include "lib/base/failure.h"
#include "lib/base/files.h"
#include "lib/base/numbers.h"
#include "lib/base/text.h"
#include "lib/record/interrupt.h"

namespace testsift::backtest {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto poll_interval = std::chrono::milliseconds(50);
// A driver may start one runner after another. Each gets its own allowance, up to this many.
constexpr int most_overruns = 3;

// The root comes first.
std::vector<pid_t> process_tree(pid_t root) {
  std::vector<pid_t> tree = {root};
  for (size_t i = 0; i < tree.size(); ++i) {
    std::error_code gone;
    for (fs::directory_iterator thread(fmt::format("/proc/{}/task", tree[i]), gone);
         thread != fs::directory_iterator(); thread.increment(gone)) {
      const std::string children = try_read_file(thread->path() / "children").value_or("");
      for (const std::string_view child : split(children, ' ')) {
        if (const auto id = leading_number<pid_t>(child); id > 0) tree.push_back(id);
      }
    }
  }
  return tree;
}

Usage usage_of(const std::vector<pid_t>& processes) {
  // Fields of proc_pid_stat(5), counted from the state: utime to cstime, and rss.
  constexpr size_t first_time = 11;
  constexpr size_t last_time = 14;
  constexpr size_t resident_pages = 21;
  Usage usage;
  for (const pid_t process : processes) {
    const std::string stat = try_read_file(fmt::format("/proc/{}/stat", process)).value_or("");
    const auto fields = split(trim(std::string_view(stat).substr(stat.rfind(')') + 1)), ' ');
    if (fields.size() <= resident_pages) continue;
    for (size_t i = first_time; i <= last_time; ++i) {
      usage.cpu_seconds +=
          leading_number<double>(fields[i]) / static_cast<double>(sysconf(_SC_CLK_TCK));
    }
    usage.bytes += leading_number<uint64_t>(fields[resident_pages]) * sysconf(_SC_PAGESIZE);
  }
  return usage;
}

pid_t start_worker(const std::function<void()>& work) {
  const pid_t parent = getpid();
  const pid_t worker = fork();
  if (worker < 0) throw std::system_error(errno, std::generic_category());
  if (worker > 0) return worker;

  // In a session of its own, it outlives a signal to our group for long enough to clean up.
  setsid();
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  try {
    if (getppid() == parent) work();
  } catch (...) {
    _exit(EXIT_FAILURE);
  }
  _exit(EXIT_SUCCESS);
}

void kill_runners(const std::vector<pid_t>& tree) {
  std::for_each(tree.begin() + 1, tree.end(), [](pid_t runner) { kill(runner, SIGKILL); });
}

void stop_worker(pid_t worker) {
  kill(worker, SIGTERM);
  kill_runners(process_tree(worker));
  TEMP_FAILURE_RETRY(waitpid(worker, nullptr, 0));
}

Watched watch(pid_t worker, const std::optional<Usage>& limits) {
  const Clock::time_point start = Clock::now();
  Usage total;
  Usage at_last_overrun;
  int overruns = 0;
  for (; waitpid(worker, nullptr, WNOHANG) == 0; std::this_thread::sleep_for(poll_interval)) {
    throw_if_interrupted();
    const std::vector<pid_t> tree = process_tree(worker);
    const Usage now = usage_of(tree);
    total = {std::chrono::duration<double>(Clock::now() - start).count(),
             std::max(total.cpu_seconds, now.cpu_seconds), std::max(total.bytes, now.bytes)};
    if (!limits || (total.wall_seconds - at_last_overrun.wall_seconds < limits->wall_seconds &&
                    total.cpu_seconds - at_last_overrun.cpu_seconds < limits->cpu_seconds &&
                    now.bytes < limits->bytes)) {
      continue;
    }
    if (++overruns > most_overruns) {
      stop_worker(worker);
      break;
    }
    kill_runners(tree);
    at_last_overrun = total;
  }
  return {total, overruns > most_overruns};
}

}  // namespace

Watched run_watched(const std::function<void()>& work, const std::optional<Usage>& limits) {
  throw_if_interrupted();
  const pid_t worker = start_worker(work);
  Watched watched;
  try {
    watched = watch(worker, limits);
  } catch (const Failure&) {
    stop_worker(worker);
    throw;
  }
  throw_if_interrupted();
  return watched;
}

}  // namespace testsift::backtest
