// What the settings of test runners and bundlers mean for imports, be they written in JSON or in
// JavaScript.
#pragma once

#include <string_view>

#include "lib/source/link/import_list.h"

namespace testsift {

// Whether the strings under this key name files or folders that matter to imports.
bool is_path_setting(std::string_view key);

// Notes a string found under the setting `key`, whose innermost key is `inner_key`.
void add_path_setting(std::string_view key, std::string_view inner_key, std::string_view value,
                      ImportList& list);

// `from` and `to` may each hold one `*`.
void add_alias(std::string_view from, std::string_view to, ImportList& list);
// For `from` itself and every path under it.
void add_folder_alias(std::string_view from, std::string_view to, ImportList& list);

}  // namespace testsift
