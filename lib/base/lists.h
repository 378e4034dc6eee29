#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace testsift {

template <typename T>
void sort_distinct(std::vector<T>& list) {
  std::ranges::sort(list);
  list.erase(std::ranges::unique(list).begin(), list.end());
}

template <typename T>
void append(std::vector<T>& list, const auto& more) {
  list.insert(list.end(), more.begin(), more.end());
}

bool holds(const auto& list, const auto& item) {
  return std::find(list.begin(), list.end(), item) != list.end();
}

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return holds(choices, word);
}

}  // namespace testsift
