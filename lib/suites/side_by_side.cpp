#include "lib/suites/side_by_side.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

#include "lib/base/log_text.h"
#include "lib/base/parallel.h"
#include "lib/base/paths.h"
#include "lib/record/interrupt.h"
#include "lib/runners/drivers.h"
#include "lib/runners/runner.h"

namespace testsift {
namespace {

using Work = std::function<void(const Driver&, const Job&)>;

std::vector<std::string> inner_roots_of(const Suite& suite, const Rules& rules) {
  std::vector<std::string> roots;
  const std::string root = suite.root.value_or("");
  for (const Suite& other : rules.suites) {
    const std::string other_root = other.root.value_or("");
    if (other.family == suite.family && suite.family != Family::none && other_root != root &&
        is_under(other_root, root)) {
      roots.push_back(other_root);
    }
  }
  return roots;
}

bool is_test_file_of(const Job& job, const TestConvention& convention, const std::string& file) {
  const auto holds_file = [&](const std::string& folder) { return is_under(file, folder); };
  if (!holds_file(job.root()) || job.suite.exclude.matches(file)) return false;
  if (!job.suite.tests.empty()) return job.suite.tests.matches(file);
  return (convention.names.matches(file) || convention.folders.matches(file)) &&
         !convention.never.matches(file) && std::ranges::none_of(job.inner_roots, holds_file);
}

void work_on(const Workplace& place, const Suite& suite, int console, const Work& work) {
  const Driver* driver = find_driver(suite.runner);
  if (driver == nullptr) {
    throw Failure(fmt::format("testsift cannot start the runner \"{}\"", suite.runner),
                  "use the generic runner, with a \"command\" that runs one test");
  }
  const ScratchFolder scratch;
  Job job = job_for(place.checkout, place.rules, suite);
  job.scratch = scratch.path();
  job.console = console;
  if (!fs::is_directory(job.folder())) {
    throw Failure(fmt::format("its root, {}, is not a folder", job.root()),
                  "correct \"root\" in the config");
  }
  work(*driver, job);
}

Attempt attempt(const Workplace& place, const Suite& suite, int console, const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  Attempt result;
  try {
    work_on(place, suite, console, work);
  } catch (const Failure& failure) {
    result.failure = failure;
  } catch (const std::exception& error) {
    result.failure = Failure(error.what(), "check that the runner works on its own, and try again");
  }
  result.microseconds = (std::chrono::steady_clock::now() - start) / std::chrono::microseconds(1);
  return result;
}

}  // namespace

Job job_for(const Checkout& checkout, const Rules& rules, const Suite& suite) {
  Job job{.checkout = checkout, .suite = suite, .inner_roots = inner_roots_of(suite, rules)};
  const TestConvention& convention = find_runner(suite.runner)->convention;
  std::ranges::copy_if(
      checkout.files, std::back_inserter(job.test_files),
      [&](const std::string& file) { return is_test_file_of(job, convention, file); });
  return job;
}

std::map<uint32_t, Attempt> work_side_by_side(
    const Workplace& place, const SuiteList& suites,
    const std::function<void(uint32_t, const Driver&, const Job&)>& work,
    const std::stop_token& stop) {
  forward_interrupts();
  const size_t jobs = place.jobs != 0 ? place.jobs : std::max<size_t>(worker_count(), 2);
  const size_t workers = std::min(jobs, suites.size());
  const ScratchFolder transcripts;
  std::map<uint32_t, Attempt> attempts;
  for (const uint32_t suite : suites) attempts.try_emplace(suite);
  std::mutex console_mutex;

  const auto take_turn = [&](uint32_t index) {
    const Suite& suite = place.rules.suites[index];
    const std::string heading =
        suites.size() > 1 ? fmt::format("==> {}\n", inert_line(suite.name)) : "";
    const Work own_work = std::bind_front(std::cref(work), index);
    if (workers == 1) {
      write_all(place.console, heading);
      attempts.at(index) = attempt(place, suite, place.console, own_work);
      return;
    }
    const fs::path path = transcripts.path() / std::to_string(index);
    const Descriptor transcript(
        open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    attempts.at(index) = attempt(place, suite, transcript.get(), own_work);
    const std::scoped_lock lock(console_mutex);
    write_all(place.console, heading + try_read_file(path).value_or(""));
  };

  std::atomic<size_t> next = 0;
  std::vector<std::jthread> threads;
  while (threads.size() < workers) {
    threads.emplace_back([&] {
      while (!stop.stop_requested()) {
        const size_t position = next++;
        if (position >= suites.size()) break;
        take_turn(suites[position]);
      }
    });
  }
  threads.clear();
  for (size_t position = next; position < suites.size(); ++position)
    attempts.erase(suites[position]);
  throw_if_interrupted();
  return attempts;
}

}  // namespace testsift
