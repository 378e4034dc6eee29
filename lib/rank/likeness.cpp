#include "lib/rank/likeness.h"

#include <tsl/robin_map.h>

#include <algorithm>
#include <cmath>

#include "lib/base/paths.h"
#include "lib/rank/closeness.h"
#include "lib/rank/words.h"

namespace testsift::rank {
namespace {

// The edit's words, with their weights.
class Query {
 public:
  void add(std::string_view text, float weight) {
    for (std::string& word : words_in(text)) {
      const auto [entry, is_new] = numbers_.try_emplace(std::move(word), weights_.size());
      if (is_new) weights_.push_back(0);
      weights_[entry->second] = std::max(weights_[entry->second], weight);
    }
  }

  // For each text, how well it matches, where the best has 1.
  [[nodiscard]] std::vector<float> match(std::span<const std::string_view> texts) const {
    std::vector<std::vector<size_t>> hits(texts.size());
    std::vector<float> holders(weights_.size());
    for (size_t text = 0; text < texts.size(); ++text) {
      for (const std::string& word : words_in(texts[text])) {
        const auto found = numbers_.find(word);
        if (found == numbers_.end()) continue;
        hits[text].push_back(found->second);
        ++holders[found->second];
      }
    }
    std::vector<float> matches(texts.size());
    float best = 1;  // So that a word which most tests have does not pass for a match.
    for (size_t text = 0; text < texts.size(); ++text) {
      for (const size_t word : hits[text]) {
        matches[text] += weights_[word] * std::log((texts.size() + 1.0F) / holders[word]);
      }
      best = std::max(best, matches[text]);
    }
    for (float& each : matches) each /= best;
    return matches;
  }

 private:
  tsl::robin_map<std::string, size_t> numbers_;
  std::vector<float> weights_;
};

// Each group is matched once, by the text of its first test.
void add_matches(Candidates& candidates, const Query& query, Signal signal, uint32_t Row::* group,
                 const auto& text_of) {
  tsl::robin_map<uint32_t, size_t> positions;
  std::vector<std::string_view> texts;
  for (size_t index = 0; index < candidates.size(); ++index) {
    if (positions.try_emplace(candidates.rows[index].*group, texts.size()).second) {
      texts.push_back(text_of(candidates.tests[index]));
    }
  }
  const std::vector<float> matches = query.match(texts);
  for (Row& row : candidates.rows) row[signal] = matches[positions.at(row.*group)];
}

}  // namespace

void add_word_signals(Candidates& candidates, std::span<const FileDiff> diff) {
  Query paths;
  Query edit;
  for (const FileDiff& file : diff) {
    const float weight = file.is_drift ? drift_weight : 1;
    paths.add(without_extension(name_of(file.path)), weight);
    paths.add(name_of(folder_of(file.path)), weight / 2);
    for (const EditedPlace& place : file.places) {
      edit.add(place.text, weight);
      for (const std::string& scope : place.scopes) edit.add(scope, weight);
    }
  }
  add_matches(candidates, paths, Signal::file_name, &Row::file,
              [](const Candidate& test) { return without_extension(container_of(test.id)); });
  add_matches(candidates, edit, Signal::name, &Row::function, [](const Candidate& test) {
    const std::string_view name = name_in(without_parameters(test.id));
    return name.empty() ? name_of(test.id) : name;
  });
  add_matches(candidates, edit, Signal::text, &Row::function,
              [](const Candidate& test) { return std::string_view(test.text); });
}

}  // namespace testsift::rank
