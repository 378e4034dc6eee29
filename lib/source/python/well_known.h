// What is known of names from the standard library and from pytest. A name that is missing here
// only makes an edit select more.
#pragma once

#include <cstdint>
#include <string_view>

namespace testsift {

// What calling, decorating with or deriving from something does when a module loads.
enum class CallEffect : uint8_t {
  none,
  may_raise,  // It has no effect, but rejects some arguments.
  unknown,
};

struct CallSite {
  bool decorates = false;
  bool is_root_rebound = false;  // The file binds the first name to something of unknown origin.
};

bool is_well_known_module(std::string_view module);

// `callee` is as the source spells it: "re.compile".
CallEffect effect_of_calling(std::string_view callee, CallSite site);

// Whether calls on a variable of this name log or warn, and keep nothing.
bool only_reports(std::string_view receiver);

// Whether a class with this decorator or base takes its fields from its annotations.
bool reads_annotations(std::string_view callee);

// The stand-in for the names that code can get at through this function or member. Empty if none.
std::string_view names_reached_by(std::string_view name);

}  // namespace testsift
