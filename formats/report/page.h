#pragma once

#include <string>
#include <string_view>

namespace testsift {

// One HTML file that needs no other: the markup, style and script in page/, around this JSON.
std::string report_page(std::string_view data);

}  // namespace testsift
