#include "lib/merge/foreign_paths.h"

#include <algorithm>
#include <map>

#include "lib/base/lists.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

// More files than this end in the same way only by convention: __init__.py, index.ts.
constexpr size_t most_namesakes = 32;

struct Support {
  size_t votes = 0;
  bool matched_a_folder = false;  // Some tail was more than a file name.
};

// By foreign folder, then by the folder here that it would stand for.
using Mappings = std::map<std::string_view, std::map<std::string_view, Support>>;

// Calls `visit(folder, tail)` for each way to cut the path, longest tail first.
void for_each_cut(std::string_view path, const auto& visit) {
  for (std::string_view tail = path; !tail.empty(); take_until(tail, '/')) {
    visit(path.substr(0, std::max<size_t>(path.size() - tail.size(), 1) - 1), tail);
  }
}

// `path` ends in `tail`, though perhaps in other bytes.
std::string_view folder_before(std::string_view path, std::string_view tail) {
  for (auto parts = std::ranges::count(tail, '/') + 1; parts > 0; --parts) path = folder_of(path);
  return path;
}

bool is_install_folder(std::string_view folder) {
  return name_of(folder) == "site-packages" || name_of(folder) == "dist-packages";
}

bool is_installed(std::string_view path) {
  return contains(path, "site-packages/") || contains(path, "dist-packages/") ||
         contains(path, "node_modules/");
}

class Election {
 public:
  Election(const ForeignPaths& request, const Snapshot& snapshot, SuffixIndex& index)
      : request_(request), snapshot_(snapshot), index_(index) {
    for (const std::string& path : request.paths) vote(path);
    for (auto& [foreign, choices] : mappings_) {
      std::erase_if(choices, [&, from = foreign](const auto& choice) {
        return !is_credible(from, choice.first, choice.second);
      });
    }
  }

  std::vector<NodeId> best_files(std::string_view path) {
    std::vector<NodeId> best;
    std::pair<size_t, int> best_rank;
    for_each_cut(path, [&](std::string_view foreign, std::string_view tail) {
      const auto choices = mappings_.find(foreign);
      if (choices == mappings_.end()) return;
      for (const auto& [local, support] : choices->second) {
        const std::optional<NodeId> file = index_.find(join_path(local, tail));
        const std::pair<size_t, int> rank = rank_of(local, support);
        if (!file || rank < best_rank) continue;
        if (std::exchange(best_rank, rank) < rank) best.clear();
        if (!holds(best, *file)) best.push_back(*file);
      }
    });
    return best;
  }

 private:
  void vote(std::string_view path) {
    bool longest_is_found = false;
    for_each_cut(path, [&](std::string_view foreign, std::string_view tail) {
      if (is_installed(path) && !is_install_folder(foreign)) return;
      ++paths_under_[foreign];
      const auto add_vote = [&](std::string_view local) {
        Support& support = mappings_[foreign][local];
        ++support.votes;
        support.matched_a_folder |= contains(tail, "/");
      };
      for (const std::string& likely : request_.likely_folders) {
        if (index_.find(join_path(likely, tail))) add_vote(likely);
      }
      if (longest_is_found) return;
      const std::span<const SuffixIndex::Entry> namesakes = index_.ending_in(tail);
      longest_is_found = !namesakes.empty();
      if (namesakes.size() > most_namesakes) return;
      for (const SuffixIndex::Entry& namesake : namesakes) {
        const std::string_view local = folder_before(snapshot_.files[namesake.file].path, tail);
        if (!is_likely(local)) add_vote(local);
      }
    });
  }

  [[nodiscard]] bool is_likely(std::string_view local) const {
    return holds(request_.likely_folders, local);
  }

  [[nodiscard]] bool is_credible(std::string_view foreign, std::string_view local,
                                 const Support& support) const {
    // An installed package is ours only if it is a top-level package here too, not a vendored one.
    if (is_install_folder(foreign)) return !snapshot_.find(join_path(local, "__init__.py"));
    if (foreign.empty()) return support.matched_a_folder || !request_.others_resolved;
    const bool has_majority = 2 * support.votes >= paths_under_.at(foreign);
    if (request_.others_resolved)
      return is_likely(local) && support.matched_a_folder && has_majority;
    if (is_likely(local)) return support.matched_a_folder || has_majority;
    return support.matched_a_folder && has_majority;
  }

  [[nodiscard]] std::pair<size_t, int> rank_of(std::string_view local,
                                               const Support& support) const {
    const bool is_chosen = request_.first_is_chosen && local == request_.likely_folders[0];
    return {support.votes, is_chosen ? 2 : static_cast<int>(is_likely(local))};
  }

  const ForeignPaths& request_;
  const Snapshot& snapshot_;
  SuffixIndex& index_;
  Mappings mappings_;
  std::map<std::string_view, size_t> paths_under_;
};

}  // namespace

std::vector<std::vector<NodeId>> match_foreign_paths(const ForeignPaths& request,
                                                     const Snapshot& snapshot, SuffixIndex& index) {
  Election election(request, snapshot, index);
  std::vector<std::vector<NodeId>> matches;
  matches.reserve(request.paths.size());
  for (const std::string& path : request.paths) matches.push_back(election.best_files(path));
  return matches;
}

}  // namespace testsift
