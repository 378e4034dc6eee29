#pragma once

#include <tsl/robin_map.h>

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include "lib/base/hash.h"

namespace testsift {

// Numbers distinct strings from 0, in order of first sight.
class Interner {
 public:
  // The default load of 0.5 would make the index larger than the texts.
  Interner() { index_.max_load_factor(0.8F); }
  Interner(const Interner&) = delete;  // The index points into `texts_`.
  Interner(Interner&&) noexcept = default;
  Interner& operator=(Interner&&) noexcept = default;

  uint32_t intern(std::string_view text) {
    const size_t hash = TextHash{}(text);
    if (const auto found = index_.find(text, hash); found != index_.end()) return found->second;
    const uint32_t number = size();
    index_.emplace(texts_.emplace_back(text), number);
    return number;
  }

  [[nodiscard]] const std::string& operator[](uint32_t number) const { return texts_[number]; }
  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(texts_.size()); }

 private:
  std::deque<std::string> texts_;
  tsl::robin_map<std::string_view, uint32_t, TextHash> index_;
};

}  // namespace testsift
