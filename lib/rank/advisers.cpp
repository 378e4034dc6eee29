#include "lib/rank/advisers.h"

#include <fmt/ranges.h>
#include <tsl/robin_map.h>

#include <algorithm>
#include <cmath>

#include "lib/base/failure.h"
#include "lib/base/lists.h"
#include "lib/base/text.h"
#include "lib/rank/companion.h"
#include "lib/rank/order.h"
#include "lib/source/facts.h"

namespace testsift::rank {
namespace {

constexpr size_t longest_change = 6000;
constexpr size_t longest_place = 1500;
constexpr size_t longest_embedded = 800;  // Small embedding models take 512 tokens.
constexpr size_t most_embedded = 2000;
constexpr float most_deviations = 3;
constexpr size_t band_start = 3;
constexpr size_t band_size = 20;
constexpr uint32_t most_suggested = 5;

// The likeliest functions, each by its first case, which is the one with its text.
Order likeliest_functions(const Candidates& candidates, size_t most) {
  tsl::robin_map<uint32_t, uint32_t> first_cases;
  for (uint32_t index = 0; index < candidates.size(); ++index) {
    first_cases.try_emplace(candidates.rows[index].function, index);
  }
  Order functions;
  for (const uint32_t index : order_by(candidates.rows, default_scores(candidates.rows))) {
    const auto first = first_cases.find(candidates.rows[index].function);
    if (first == first_cases.end() || functions.size() == most) continue;
    functions.push_back(first->second);
    first_cases.erase(first);
  }
  return functions;
}

std::vector<float> standardised(std::vector<float> values) {
  float mean = 0;
  float variance = 0;
  for (const float value : values) mean += value / values.size();
  for (const float value : values) variance += (value - mean) * (value - mean) / values.size();
  for (float& value : values) {
    value =
        std::clamp((value - mean) / std::sqrt(variance + 1e-6F), -most_deviations, most_deviations);
  }
  return values;
}

}  // namespace

std::string describe_change(std::span<const FileDiff> diff) {
  std::string text;
  for (const FileDiff& file : diff) {
    if (file.is_drift || family_of(file.path) == Family::none) continue;
    for (const EditedPlace& place : file.places) {
      text += fmt::format("@@ {} {}\n{}", file.path,
                          fmt::join(place.scopes.rbegin(), place.scopes.rend(), "."),
                          place.text.substr(0, longest_place));
      if (text.size() > longest_change) return text.substr(0, longest_change);
    }
  }
  return text;
}

bool ask_embeddings(Candidates& candidates, const std::string& change, const Endpoint& endpoint,
                    const Shelf& shelf) {
  const Order functions = likeliest_functions(candidates, most_embedded);
  if (functions.size() < 2) return false;
  shelf.prepare();
  EmbedRequest request{endpoint, shelf.embeddings(), change.substr(0, longest_embedded)};
  for (const uint32_t index : functions) {
    const Candidate& test = candidates.tests[index];
    request.texts.push_back(
        fmt::format("{}\n{}", without_parameters(test.id), test.text).substr(0, longest_embedded));
  }
  const std::vector<float> likeness = standardised(ask_companion(request));
  tsl::robin_map<uint32_t, float> by_function;
  for (size_t i = 0; i < functions.size(); ++i) {
    by_function[candidates.rows[functions[i]].function] = likeness.at(i);
  }
  for (Row& row : candidates.rows) row[Signal::embedding] = by_function[row.function];
  return true;
}

std::vector<std::string_view> ids_named_in(std::string_view reply,
                                           std::span<const std::string_view> ids) {
  constexpr std::string_view separators = " \t\r\n\"'`,;*()[]";
  const auto is_named = [&](std::string_view id) {
    for (size_t at = reply.find(id); at != reply.npos; at = reply.find(id, at + 1)) {
      const std::string_view after = reply.substr(at + id.size(), 1);
      const bool starts = at == 0 || contains(separators, reply.substr(at - 1, 1));
      if (starts && contains(separators, after)) return true;
    }
    return false;
  };
  std::vector<std::string_view> named;
  std::ranges::copy_if(ids, std::back_inserter(named), is_named);
  return named;
}

bool ask_language_model(Candidates& candidates, const std::string& change,
                        const Endpoint& endpoint) {
  const Order functions = likeliest_functions(candidates, band_start + band_size);
  if (functions.size() < band_start + 2) return false;
  std::vector<std::string_view> ids;
  for (const uint32_t index : std::span(functions).subspan(band_start)) {
    ids.push_back(without_parameters(candidates.tests[index].id));
  }
  sort_distinct(ids);  // Or the model would only have to agree with the list.
  const std::string prompt = fmt::format(
      "Here is a change to a program:\n\n{}\n\nHere are some of its tests:\n\n{}\n\n"
      "Which of these tests exercise the behaviour that the change is about? "
      R"(Answer in JSON, as {{"tests": [...]}}, with at most {} ids from the list.)",
      change, fmt::join(ids, "\n"), most_suggested);
  const std::vector<std::string_view> named = ids_named_in(
      ask_companion(ChatRequest{endpoint, prompt, {ids.begin(), ids.end()}, most_suggested}), ids);
  if (named.empty()) throw Failure("its reply names none of the tests that it was asked about", "");
  for (size_t index = 0; index < candidates.size(); ++index) {
    if (holds(named, without_parameters(candidates.tests[index].id))) {
      candidates.rows[index][Signal::suggested] = 1;
    }
  }
  return true;
}

}  // namespace testsift::rank
