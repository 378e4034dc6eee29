// Guesses from names. A list is a string of words with spaces between.
#pragma once

#include <string_view>

namespace testsift {

bool is_word_character(char character);
bool contains_any(std::string_view text, std::string_view list);

// "c" for `a.c`, `a::c` and `:c`.
std::string_view last_name(std::string_view qualified);

// For a variable or method: `_cache`, `memoized`.
bool names_cache(std::string_view name);
// For a decorator or wrapper, where `once` and `lazy` also mean that a result is kept.
bool names_caching_wrapper(std::string_view name);

enum class Change : unsigned char {
  none,
  alters,           // `pop`, `+=`
  fills,            // `put`, `=`
  fills_if_absent,  // `computeIfAbsent`, `??=`
};

// What a method of this name does to its receiver.
Change change_by_method(std::string_view method);

// Whether strings or collections have a method of this name, so that it is hardly the project's.
bool is_builtin_method(std::string_view method);

}  // namespace testsift
