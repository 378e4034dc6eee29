#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/merge/suffix_index.h"
#include "lib/model/evidence.h"

namespace testsift {

// Turns paths, as one source of coverage spells them, into files of the snapshot.
class PathResolver {
 public:
  // `root` is the user's `--root`, made absolute, or empty.
  PathResolver(const Snapshot& snapshot, const Evidence& evidence,
               const std::filesystem::path& root);

  // Nothing for a path outside the repository. Throws Failure for an ambiguous one. Pass all of
  // a source's paths at once, since together they show where another machine had its checkout.
  std::vector<std::optional<NodeId>> resolve(std::span<const std::string_view> spellings);

  // A folder of the repository, for a listing or a Go package.
  [[nodiscard]] std::optional<std::string> resolve_folder(std::string_view text) const;

  // Test ids start where the runner did, which is at or above the files that it measured.
  void expect_project_above(std::span<const std::optional<NodeId>> measured_files);

  // The Python modules that a name such as "tests.test_cart.TestCart.test_total" may start with.
  std::vector<NodeId> modules_for(std::string_view dotted_name);

 private:
  struct Spelling;

  // False if each backslash is in a name that is tracked with it.
  [[nodiscard]] bool has_backslash_separator(std::string_view path) const;
  [[nodiscard]] Spelling parse(std::string_view text) const;
  [[nodiscard]] std::vector<std::string> folders_from(const std::filesystem::path& folder) const;
  std::vector<NodeId> match_directly(const Spelling& spelling);
  std::optional<NodeId> find(const std::string& path, bool ignore_case);
  [[nodiscard]] std::optional<NodeId> find_through_links(const std::filesystem::path& path) const;
  [[nodiscard]] std::optional<NodeId> only_match(std::string_view spelling,
                                                 const std::vector<NodeId>& files) const;

  const Snapshot* snapshot_;
  const Evidence* evidence_;
  std::optional<std::string> chosen_folder_;
  std::string foreign_root_;
  std::vector<std::string> folders_;  // Where relative paths may start.
  std::vector<std::string> likely_folders_;
  std::set<std::string_view> names_near_backslashes_;  // The parts of tracked paths that hold one.
  SuffixIndex exact_index_;
  SuffixIndex caseless_index_;
};

}  // namespace testsift
