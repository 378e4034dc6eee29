#pragma once

#include <span>

#include "lib/runners/javascript/plugin.h"

namespace testsift {

// The JavaScript of this folder, which all three adapters build on.
std::span<const PluginFile> shared_plugin_files();

// The text of node.sh.
std::string_view node_stand_in();

}  // namespace testsift
