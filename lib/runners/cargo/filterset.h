// nextest's expressions for choosing tests, and the ids that they are made from.
//
// A test is `ROOT::NAME`, where ROOT is the root file of its crate: `src/lib.rs::calc::tests::add`.
#pragma once

#include <string>
#include <string_view>

namespace testsift::cargo {

// The NAME of a library's doctests, which are one test here, and which nextest does not run.
inline constexpr std::string_view doctests = "(doctests)";

// `predicate(=text)`, in which the text stays text.
std::string equals(std::string_view predicate, std::string_view text);

}  // namespace testsift::cargo
