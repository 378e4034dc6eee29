#include "companion/embeddings.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <span>

#include "companion/client.h"
#include "companion/vector_cache.h"
#include "lib/base/hash.h"

namespace testsift::rank {
namespace {

constexpr size_t batch_size = 32;

float dot(const Vector& one, const Vector& other) {
  return std::inner_product(one.begin(), one.end(), other.begin(), 0.0F);
}

// Of length 1, in the order of the request.
std::vector<Vector> vectors_in(const nlohmann::json& reply, size_t count) {
  std::vector<Vector> vectors(count);
  for (const nlohmann::json& item : reply.at("data")) {
    const auto index = item.at("index").get<size_t>();
    if (index < count) vectors[index] = item.at("embedding").get<Vector>();
  }
  for (Vector& vector : vectors) {
    const float length = std::sqrt(dot(vector, vector));
    if (!std::isnormal(length) || vector.size() != vectors.front().size()) {
      throw std::runtime_error("the server's reply lacks a sound vector for each text");
    }
    for (float& value : vector) value /= length;
  }
  return vectors;
}

class Embedder {
 public:
  explicit Embedder(const EmbedRequest& request)
      : client_(request.endpoint),
        cache_(request.cache_path),
        seed_(hash_bytes(request.endpoint.model, hash_bytes(request.endpoint.url))) {}

  void want(std::string_view text) {
    const auto [entry, is_new] = vectors_.try_emplace(text);
    if (is_new) entry->second = cache_.find(hash_bytes(text, seed_));
    if (is_new && entry->second.empty()) pending_.push_back(text);
    if (pending_.size() == batch_size) fetch_pending();
  }

  void fetch_pending() {
    if (pending_.empty()) return;
    const std::vector<Vector> fetched = client_.post(
        "/embeddings", {{"input", pending_}},
        [&](const nlohmann::json& reply) { return vectors_in(reply, pending_.size()); });
    std::map<uint64_t, Vector> by_key;
    for (size_t i = 0; i < pending_.size(); ++i) {
      by_key[hash_bytes(pending_[i], seed_)] = vectors_[pending_[i]] = fetched[i];
    }
    cache_.add(by_key);
    pending_.clear();
  }

  float cosine(std::string_view one, std::string_view other) {
    if (vectors_[one].size() == vectors_[other].size()) return dot(vectors_[one], vectors_[other]);
    cache_.clear();
    throw std::runtime_error("the server has changed its model, so the cache was emptied");
  }

 private:
  Client client_;
  VectorCache cache_;
  uint64_t seed_;
  std::map<std::string_view, Vector> vectors_;
  std::vector<std::string_view> pending_;
};

}  // namespace

std::vector<float> embed_and_compare(const EmbedRequest& request) {
  Embedder embedder(request);
  embedder.want(request.query);
  for (const std::string& text : request.texts) embedder.want(text);
  embedder.fetch_pending();
  std::vector<float> cosines;
  cosines.reserve(request.texts.size());
  for (const std::string& text : request.texts) {
    cosines.push_back(embedder.cosine(request.query, text));
  }
  return cosines;
}

}  // namespace testsift::rank
