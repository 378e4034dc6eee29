#include "lib/record/job.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "lib/base/failure.h"
#include "lib/base/text.h"
#include "lib/model/test_record.h"
#include "lib/record/interrupt.h"

namespace testsift {
namespace {

constexpr size_t least_room = 256 << 10;

// Coverage runtimes and tracers carry on in silence when the disk is full, and what they then
// leave out would be taken for work that no test does.
void require_room_for_evidence() {
  static const std::string filler(least_room, '\0');
  const fs::path folder = fs::temp_directory_path();
  std::string name = folder / "testsift-probe-XXXXXX";
  const Descriptor probe(mkostemp(name.data(), O_CLOEXEC));
  if (probe.is_open() && unlink(name.c_str()) == 0 && write_all(probe.get(), filler)) return;
  throw Failure(fmt::format("cannot write in {}: {}", folder.string(), std::strerror(errno)),
                "free some space there, or point TMPDIR at another folder");
}

// Tests that print would fail, for no fault of theirs.
void require_a_reader(int console) {
  pollfd state{.fd = console};
  if (poll(&state, 1, 0) <= 0 || (state.revents & POLLERR) == 0) return;
  throw Failure("nothing reads the tests' output any more", "send it to a file");
}

}  // namespace

fs::path Job::folder() const {
  return root().empty() ? checkout.root : checkout.root / root();
}

Job Job::in(fs::path other_scratch) const {
  Job other = *this;
  other.scratch = std::move(other_scratch);
  return other;
}

Job Job::for_suite(const Suite& narrowed) const {
  Job other{checkout, narrowed, test_files, inner_roots, scratch, console};
  std::erase_if(other.test_files, [&](const std::string& file) { return other.excludes(file); });
  return other;
}

bool Job::excludes(std::string_view id) const {
  return suite.exclude.matches(id) || suite.exclude.matches(container_of(id));
}

Arguments Job::runner(Arguments usual, std::string_view install) const {
  if (!suite.command.empty()) {
    return {"sh", "-c", fmt::format("{} \"$@\"", trim(suite.command)), "sh"};
  }
  require_program(usual.at(0), install);
  return usual;
}

int Job::launch(Command command) const {
  command.console = console;
  const int status = query(std::move(command)).status;
  require_a_reader(console);
  return status;
}

Finished Job::query(Command command) const {
  if (command.folder.empty()) command.folder = folder();
  Finished finished = run_interruptibly(std::move(command));
  require_room_for_evidence();
  return finished;
}

std::string Job::output_of(Command command, std::string_view purpose) const {
  Finished finished = query(std::move(command));
  if (finished.status == 0) return std::move(finished.output);
  show(finished.output + finished.errors);
  throw Failure(fmt::format("cannot {}: the command exited with {}", purpose, finished.status),
                "fix the error that it printed, or set the suite's \"command\" in .testsift.json");
}

void Job::show(std::string_view text) const {
  write_all(console, text);
}

fs::path Job::put(std::string_view name, std::string_view text) const {
  fs::path path = scratch / name;
  write_file(path, text);
  return path;
}

fs::path Job::make_folder(std::string_view name) const {
  fs::create_directories(scratch / name);
  return scratch / name;
}

bool is_installed(std::string_view program) {
  const auto runs = [](const fs::path& path) { return access(path.c_str(), X_OK) == 0; };
  if (contains(program, "/")) return runs(program);
  const char* search_path = std::getenv("PATH");
  return std::ranges::any_of(split(search_path != nullptr ? search_path : "", ':'),
                             [&](fs::path folder) { return runs(folder /= program); });
}

void require_program(std::string_view program, std::string_view install) {
  if (is_installed(program)) return;
  throw Failure(fmt::format("{} is not installed", program),
                fmt::format("install it: {}", install));
}

std::vector<Arguments> in_batches(const Arguments& words, size_t byte_limit) {
  std::vector<Arguments> batches;
  size_t used = 0;
  for (const std::string& word : words) {
    if (batches.empty() || used + word.size() >= byte_limit) {
      batches.emplace_back();
      used = 0;
    }
    batches.back().push_back(word);
    used += word.size() + 1;
  }
  return batches;
}

}  // namespace testsift
