#include "lib/git/base_branch.h"

#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <string_view>

#include "lib/base/text.h"

namespace testsift {
namespace {

// Each names the branch that a pull request targets, and is unset or empty otherwise.
constexpr std::array target_branch_variables = {
    "GITHUB_BASE_REF",
    "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
    "BITBUCKET_PR_DESTINATION_BRANCH",
    "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
    "SYSTEM_PULLREQUEST_TARGETBRANCH",
    "CHANGE_TARGET",
};

std::string fetch_command(std::string_view branch) {
  return "git fetch origin " +
         shell_quoted(fmt::format("+refs/heads/{0}:refs/remotes/origin/{0}", branch));
}

std::string_view without_prefix(std::string_view text, std::string_view prefix) {
  return text.substr(text.starts_with(prefix) ? prefix.size() : 0);
}

}  // namespace

BaseCandidates base_candidates(const std::string& since) {
  if (!since.empty()) {
    return {{since},
            fmt::format("--since {} names no commit here", since),
            fmt::format("check the name; if it is a remote branch, run `{}`",
                        fetch_command(without_prefix(since, "origin/")))};
  }
  for (const char* variable : target_branch_variables) {
    const char* value = std::getenv(variable);
    if (value == nullptr || *value == '\0') continue;
    const std::string branch(without_prefix(value, "refs/heads/"));
    return {{"refs/remotes/origin/" + branch, "refs/heads/" + branch},
            fmt::format("the base branch {} (from {}) is not in this clone", branch, variable),
            fmt::format("run `{}`", fetch_command(branch))};
  }
  return {{"refs/remotes/origin/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master",
           "refs/heads/main", "refs/heads/master"},
          "no base to compare with: this clone has no origin/HEAD, main or master",
          "pass --since REF"};
}

}  // namespace testsift
