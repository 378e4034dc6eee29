#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "lib/source/outline/rules.h"

namespace testsift {

// The spaces before a node, or nothing if it does not start its line.
std::optional<std::string_view> indentation_of(Node node);

// Whether coverage may mark no line when a statement runs.
using IsSilent = bool (*)(Node statement);

// The functions below set `lines` and `entry`, unless a call might mark none of the lines.

// Where defining a function marks its first line, and perhaps those after `last_line`.
void set_own_lines(FunctionParts& parts, std::span<const Node> statements, uint32_t last_line,
                   IsSilent is_silent);
// Where defining a function runs nothing.
void set_compiled_lines(FunctionParts& parts, std::span<const Node> statements, IsSilent is_silent);

// The lines of `ranges` that are in none of `holes`, as sorted ranges with lines between.
// `holes` must be sorted and apart.
std::vector<LineRange> ranges_without(std::vector<LineRange> ranges,
                                      std::span<const LineRange> holes);

}  // namespace testsift
