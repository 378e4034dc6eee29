#include "lib/source/outline/words.h"

#include <algorithm>
#include <string>

#include "lib/base/text.h"

namespace testsift {
namespace {

bool is_upper(char character) {
  return character >= 'A' && character <= 'Z';
}

// Removes the first word of a snake_case or camelCase name, and returns it in lower case.
std::string take_word(std::string_view& name) {
  name.remove_prefix(std::min(name.find_first_not_of('_'), name.size()));
  size_t length = std::min<size_t>(1, name.size());
  while (length < name.size() && name[length] != '_' && !is_upper(name[length])) ++length;
  std::string word = lower_case(name.substr(0, length));
  name.remove_prefix(length);
  return word;
}

Change change_by_verb(std::string_view verb) {
  constexpr std::string_view filling =
      "add append appendleft enqueue extend insert prepend push put register set setitem store "
      "unshift update";
  constexpr std::string_view altering =
      "clear decrement delete dequeue discard increment pop popitem popleft putenv remove reset "
      "setenv shift splice swap unregister";
  if (is_listed(verb, filling)) return Change::fills;
  return is_listed(verb, altering) ? Change::alters : Change::none;
}

}  // namespace

bool is_word_character(char character) {
  return (character >= 'a' && character <= 'z') || is_upper(character) || character == '_' ||
         (character >= '0' && character <= '9') || static_cast<unsigned char>(character) >= 0x80;
}

bool contains_any(std::string_view text, std::string_view list) {
  while (!list.empty()) {
    if (contains(text, take_until(list, ' '))) return true;
  }
  return false;
}

std::string_view last_name(std::string_view qualified) {
  return qualified.substr(qualified.find_last_of(".:") + 1);
}

bool names_cache(std::string_view name) {
  return contains_any(name, "cache Cache CACHE memoi Memoi _memo");
}

bool names_caching_wrapper(std::string_view name) {
  return contains_any(lower_case(name), "cache memo singleton once lazy reify defaultdict");
}

Change change_by_method(std::string_view method) {
  if (method == "setdefault" || method.ends_with("IfAbsent")) return Change::fills_if_absent;
  if (method.ends_with('!')) return Change::alters;
  // The verb comes first (`addAll`) or after a conjunction (`LoadOrStore`, `getAndSet`).
  for (std::string previous; !method.empty();) {
    std::string word = take_word(method);
    if (previous.empty() || is_listed(previous, "or and fetch")) {
      const Change change = change_by_verb(word);
      if (change != Change::none) return previous == "or" ? Change::fills_if_absent : change;
    }
    previous = std::move(word);
  }
  return Change::none;
}

bool is_builtin_method(std::string_view method) {
  constexpr std::string_view reading =
      "containsKey copy count decode encode endswith endsWith equals format has includes index "
      "indexOf isEmpty items join keys length lower lstrip replace rstrip size slice split "
      "splitlines startswith startsWith strip substring toLowerCase toUpperCase trim upper values";
  return is_listed(method, reading) ||
         is_listed(method, "add append clear extend insert pop push setdefault");
}

}  // namespace testsift
