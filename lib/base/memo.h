#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "lib/base/hash.h"

namespace testsift {

// Remembers one answer for each text. References to answers stay valid.
template <typename Value>
class Memo {
 public:
  const Value& get(std::string_view key, const auto& compute) {
    if (const auto found = values_.find(key); found != values_.end()) return found->second;
    Value value = compute();
    return values_.emplace(key, std::move(value)).first->second;
  }

 private:
  std::unordered_map<std::string, Value, TextHash, std::equal_to<>> values_;
};

}  // namespace testsift
