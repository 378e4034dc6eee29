// What testsift and its companion say to each other. `testsift-companion TASK VERSION` reads one
// request on stdin and writes one answer on stdout, both as lib/base/bytes.h encodes them. If it
// cannot, it exits with 1 and says why in one line on stderr, in its own words and never a
// server's.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace testsift::rank {

inline constexpr std::string_view protocol_version = "1";

// One row for each test. The model learns what to add to `margins`, the default order's scores.
struct Matrix {
  std::vector<float> values;  // Row after row.
  std::vector<float> margins;

  static auto fields(auto& self) { return std::tie(self.values, self.margins); }
};

struct TrainRequest {
  static constexpr std::string_view task = "train";
  using Answer = std::string;  // The model.

  Matrix matrix;
  std::vector<float> labels;  // 1 for a failure.
  std::vector<float> weights;

  static auto fields(auto& self) { return std::tie(self.matrix, self.labels, self.weights); }
};

struct PredictRequest {
  static constexpr std::string_view task = "predict";
  using Answer = std::vector<float>;  // A score for each row.

  std::string model;
  Matrix matrix;

  static auto fields(auto& self) { return std::tie(self.model, self.matrix); }
};

// A server with the OpenAI-compatible API.
struct Endpoint {
  std::string url;  // Up to the `/v1`.
  std::string model;
  std::string key;
  uint64_t milliseconds = 0;  // For all the requests of one task together.

  static auto fields(auto& self) {
    return std::tie(self.url, self.model, self.key, self.milliseconds);
  }
};

struct EmbedRequest {
  static constexpr std::string_view task = "embed";
  using Answer = std::vector<float>;  // For each text, its cosine with the query.

  Endpoint endpoint;
  std::string cache_path;
  std::string query;
  std::vector<std::string> texts;

  static auto fields(auto& self) {
    return std::tie(self.endpoint, self.cache_path, self.query, self.texts);
  }
};

struct ChatRequest {
  static constexpr std::string_view task = "chat";
  using Answer = std::string;  // The reply, which is not to be trusted.

  Endpoint endpoint;
  std::string prompt;
  // The reply is to be {"tests": [...]}, with no more than `most` of these. Servers may ignore
  // that.
  std::vector<std::string> choices;
  uint32_t most = 0;

  static auto fields(auto& self) {
    return std::tie(self.endpoint, self.prompt, self.choices, self.most);
  }
};

}  // namespace testsift::rank
