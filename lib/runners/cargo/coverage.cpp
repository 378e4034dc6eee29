#include "lib/runners/cargo/coverage.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "lib/base/failure.h"
#include "lib/base/numbers.h"
#include "lib/base/text.h"

namespace testsift::cargo {
namespace {

std::string_view value_of(std::string_view report, std::string_view key) {
  for (std::string_view line : split_lines(report)) {
    if (take_until(line, ':') == key) return trim(line);
  }
  return {};
}

// What precedes `fn` on a line that starts a function, such as `pub const `.
std::optional<std::string_view> function_qualifiers(std::string_view line) {
  line = trim(line);
  const size_t keyword = line.starts_with("fn ") ? 0 : line.find(" fn ");
  if (keyword == std::string_view::npos || line.starts_with("//") || line.ends_with(';')) {
    return std::nullopt;
  }
  return line.substr(0, keyword);
}

}  // namespace

Toolchain find_toolchain(const Job& job) {
  const std::string version = job.output_of({{"rustc", "-vV"}}, "ask rustc for its version");
  const std::string sysroot =
      job.output_of({{"rustc", "--print", "sysroot"}}, "find rustc's files");
  std::string_view llvm = value_of(version, "LLVM version");
  const std::string_view major = take_until(llvm, '.');
  const std::string host(value_of(version, "host"));
  const auto find = [&](std::string_view tool) {
    for (std::string path : {fmt::format("{}/lib/rustlib/{}/bin/{}", trim(sysroot), host, tool),
                             fmt::format("{}-{}", tool, major)}) {
      if (is_installed(path)) return path;
    }
    throw Failure(
        fmt::format("{} of LLVM {}, which rustc uses, is not installed", tool, major),
        fmt::format("install it: rustup component add llvm-tools, or apt install llvm-{}", major));
  };
  return {host, find("llvm-profdata"), find("llvm-cov")};
}

std::map<std::string, FileCoverage> read_profiles(const Job& job, const Toolchain& toolchain,
                                                  const Arguments& profiles,
                                                  const Arguments& programs) {
  const std::string merged = profiles.at(0) + ".merged";
  std::ignore = job.output_of(
      {Arguments{toolchain.llvm_profdata, "merge", "-sparse", "-o", merged} + profiles},
      "merge a test's profiles");
  Arguments words = {toolchain.llvm_cov, "export",         "-format=lcov",
                     "-skip-functions",  "-skip-branches", "-instr-profile=" + merged};
  for (const std::string& program : programs) words.push_back("-object=" + program);
  const std::string report = job.output_of({words}, "read a test's profile");

  std::map<std::string, FileCoverage> files;
  FileCoverage* current = nullptr;
  for (std::string_view line : split_lines(report)) {
    const std::string_view key = take_until(line, ':');
    if (key == "SF") {
      const auto file = job.checkout.file_at(line);
      current = file ? &files[*file] : nullptr;
    } else if (key == "DA" && current != nullptr) {
      const auto number = std::min(leading_number<uint32_t>(take_until(line, ',')), highest_line);
      current->counted.add(number);
      if (line != "0") current->ran.add(number);
    }
  }
  return files;
}

LineSet uncounted_functions(std::string_view source, const LineSet& counted) {
  const std::vector<std::string_view> lines = split_lines(source);
  auto end = static_cast<uint32_t>(std::min<size_t>(lines.size(), highest_line));
  for (uint32_t line = end; line > 1; --line) {
    if (lines[line - 2] == "#[cfg(test)]" && lines[line - 1].ends_with('{')) end = line - 2;
  }
  // A function is taken to last until the next one starts.
  LineSet uncounted;
  for (uint32_t line = end; line > 0; --line) {
    const auto qualifiers = function_qualifiers(lines[line - 1]);
    if (!qualifiers) continue;
    const LineRange function{line, std::exchange(end, line - 1)};
    if (contains(*qualifiers, "const") || !counted.overlaps(function)) uncounted.add(function);
  }
  return uncounted;
}

}  // namespace testsift::cargo
