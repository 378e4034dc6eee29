#include "lib/runners/go/observe.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "lib/base/numbers.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/runners/go/children.h"

namespace testsift::go {
namespace {

// After go test's own flags, so that ours win, and before the user's, where flag parsing may stop.
void insert_flags(Command& command, const Arguments& flags) {
  const auto place =
      std::find_if(command.arguments.begin() + 1, command.arguments.end(),
                   [](const std::string& word) { return !word.starts_with("-test."); });
  command.arguments.insert(place, flags.begin(), flags.end());
}

// Returns the files that had counters, whether or not they ran.
std::set<std::string> add_profile(const Observer& observer, const fs::path& path,
                                  Observation& seen) {
  const Checkout& checkout = observer.job.checkout;
  std::set<std::string> counted;
  for (const auto& [spelling, lines] : parse_go_profile(read_file(path), "a test's profile")) {
    const std::vector<std::string> files = files_named(spelling, checkout, observer.known);
    counted.insert(files.begin(), files.end());
    if (lines.empty()) continue;
    if (!files.empty() && spelling.ends_with(".go")) {
      for (const std::string& file : files) seen.footprint.ran[file].add(lines);
      continue;
    }
    // A //line directive renamed the file, so any in the package may be the one that ran.
    for (const std::string& folder : observer.known.places_of(folder_of(spelling))) {
      for (const std::string& file : files_in(checkout, folder, ".go")) {
        seen.footprint.ran_anywhere.insert(file);
      }
    }
  }
  return counted;
}

// A program writes covcounters.HASH.PROCESS.TIME as it exits, unless a signal ends it.
std::set<long> counted_processes(const fs::path& counters) {
  std::set<long> processes;
  for (const fs::path& file : fs::directory_iterator(counters)) {
    const std::string name = file.filename();
    const std::vector<std::string_view> parts = split(name, '.');
    if (parts.size() == 4 && parts[0] == "covcounters") {
      processes.insert(leading_number<long>(parts[2]));
    }
  }
  return processes;
}

void add_trace(const Observer& observer, const Trace& trace, const std::set<long>& processes,
               const std::set<std::string>& counted_files, Observation& seen) {
  const Children children = judge_children(trace, processes, observer.job.checkout, observer.known);
  seen.footprint.traced.add(children.files);
  seen.built_programs = !children.compiled.empty();
  seen.unmeasured_children |= children.unmeasured;
  for (const std::string& file : children.compiled) {
    const bool was_counted = children.all_counted && counted_files.contains(file);
    (was_counted ? seen.footprint.loaded : seen.footprint.opened).insert(file);
  }
}

// The log that `go test` keeps for its cache. It misses `init`, and what child processes do, but
// it does name each program that is started.
void add_test_log(std::string_view log, fs::path folder, Observation& seen) {
  for (std::string_view line : split_lines(log)) {
    const std::string_view action = take_until(line, ' ');
    if (action != "open" && action != "stat" && action != "chdir") continue;
    const std::string path = "/" + join_path("", (folder / line).native());
    std::error_code gone;
    const fs::file_status status = fs::status(path, gone);
    if (action == "chdir") {
      folder = path;
    } else if (!fs::exists(status)) {
      seen.footprint.traced.missing.insert(path);
    } else if (fs::is_directory(status)) {
      if (action == "open") seen.footprint.traced.listed.insert(path);
    } else {
      seen.footprint.traced.opened.insert({path, fs::canonical(path, gone)});
      seen.unmeasured_children |= action == "open" && access(path.c_str(), X_OK) == 0;
    }
  }
}

}  // namespace

Observation Observer::observe(const Arguments& flags, bool cover_children) const {
  const ScratchFolder scratch;
  const fs::path profile = scratch.path() / "profile";
  const fs::path log = scratch.path() / "log";
  const fs::path counters = scratch.path() / "counters";
  fs::create_directory(counters);

  Command command = binary.command;
  insert_flags(command, flags + Arguments{"-test.v=test2json", "-test.gocoverdir=",
                                          "-test.coverprofile=" + profile.string()});
  if (!can_trace()) insert_flags(command, {"-test.testlogfile=" + log.string()});
  command.environment["GOCOVERDIR"] = counters;
  if (cover_children) command.environment["GOFLAGS"] += " -cover";

  const TraceLog trace;
  Observation seen{.finished =
                       job.query(can_trace() ? with_strace(command, trace.path()) : command)};
  seen.wrote_profile = seen.finished.status < 128 && fs::exists(profile) && !fs::is_empty(profile);
  if (seen.wrote_profile) add_profile(*this, profile, seen);

  const std::set<long> processes = counted_processes(counters);
  std::set<std::string> counted_files;
  if (!processes.empty()) {
    const Finished converted = job.query(
        {{"go", "tool", "covdata", "textfmt", "-i", counters, "-o", profile}, command.folder});
    if (converted.status == 0) counted_files = add_profile(*this, profile, seen);
    seen.unmeasured_children = converted.status != 0;
  }

  if (can_trace()) {
    add_trace(*this, trace.read(command.folder), processes, counted_files, seen);
  } else {
    add_test_log(try_read_file(log).value_or(""), command.folder, seen);
  }
  return seen;
}

}  // namespace testsift::go
