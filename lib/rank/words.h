// Source text as names and words, in any language.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace testsift::rank {

// The identifiers, in order: "cart", "total_price" for `cart.total_price + 1`.
std::vector<std::string_view> identifiers_in(std::string_view text);

// What a line seems to declare or assign: "total" for `async def total(self):`, `total = 0` and
// `pub fn total() {`. Empty for `if total:`.
std::string_view declared_name(std::string_view line);

// In lower case, without a plural's `s`, sorted and distinct. `parseArgs` gives "arg", "parse" and
// the whole, "parsearg", so that the same name counts for more than its parts.
std::vector<std::string> words_in(std::string_view text);

}  // namespace testsift::rank
