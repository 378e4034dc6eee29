#include "lib/runners/javascript/detect.h"

#include <algorithm>
#include <array>
#include <map>

#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/runners/javascript/scripts.h"
#include "lib/runners/runner.h"

namespace testsift {
namespace {

struct Candidate {
  Package package;
  bool starts_runner = false;  // Its scripts start the runner that is sought.
  bool tests_itself = false;   // Its scripts start some runner that we know.
  bool has_config = false;
  std::vector<std::string_view> test_files;  // Without those of packages that test themselves.
};

using Candidates = std::map<std::string, Candidate, std::less<>>;

Candidates find_packages(const Checkout& checkout, std::string_view sought) {
  Candidates candidates;
  for (const char* manifest : {"package.json", "deno.json", "deno.jsonc"}) {
    for (const std::string& folder : checkout.folders_with(manifest)) {
      Candidate& candidate = candidates[folder];
      candidate.package = read_package(checkout, folder);
      for (const std::string_view runner : {"jest", "vitest", "node", "deno", "bun"}) {
        if (test_steps(candidate.package.scripts, runner).empty()) continue;
        candidate.tests_itself = true;
        candidate.starts_runner |= runner == sought;
      }
    }
  }
  return candidates;
}

void assign_test_file(std::string_view file, Candidates& candidates) {
  for (std::string_view folder = file; !folder.empty();) {
    folder = folder_of(folder);
    const auto owner = candidates.find(folder);
    if (owner == candidates.end()) continue;
    owner->second.test_files.push_back(file);
    if (owner->second.tests_itself) return;
  }
}

void assign_files(const Checkout& checkout, const RunnerSigns& signs, Candidates& candidates) {
  const TestConvention& convention = find_runner(signs.runner)->convention;
  for (const std::string& file : checkout.files) {
    const auto beside = candidates.find(folder_of(file));
    if (beside != candidates.end() && signs.files.matches(name_of(file))) {
      beside->second.has_config = true;
    }
    const bool is_test = convention.names.matches(file) || convention.folders.matches(file);
    if (is_test && !is_foreign(file)) assign_test_file(file, candidates);
  }
}

bool shows_signs(const Checkout& checkout, const RunnerSigns& signs, const Candidate& candidate) {
  if (candidate.tests_itself || candidate.test_files.empty()) return false;
  const Package& package = candidate.package;
  if (signs.module.empty()) {
    return candidate.has_config || package.sections.contains(signs.runner) ||
           package.dependencies.contains(signs.runner);
  }
  // A lockfile or a manifest names the runtime, whose own runner the tests need not use.
  const bool has_other_runner =
      std::ranges::any_of(std::array{"jest", "vitest", "mocha", "ava", "@playwright/test"},
                          [&](const char* name) { return package.dependencies.contains(name); });
  if (candidate.has_config && !has_other_runner) return true;
  return std::ranges::any_of(candidate.test_files, [&](std::string_view file) {
    return contains(checkout.text_of(file), signs.module);
  });
}

}  // namespace

std::vector<Suite> detect_javascript_suites(const Checkout& checkout, const RunnerSigns& signs) {
  Candidates candidates = find_packages(checkout, signs.runner);
  assign_files(checkout, signs, candidates);
  std::vector<Suite> suites;
  for (const auto& entry : candidates) {
    const Candidate& candidate = entry.second;
    const bool is_covered = std::ranges::any_of(
        suites, [&](const Suite& outer) { return is_under(entry.first, outer.root.value_or("")); });
    if (candidate.starts_runner || (!is_covered && shows_signs(checkout, signs, candidate))) {
      suites.push_back({.root = entry.first});
    }
  }
  return suites;
}

}  // namespace testsift
