#pragma once

#include "lib/record/footprint.h"
#include "lib/runners/cargo/workspace.h"

namespace testsift::cargo {

// What went into an artifact, with the crates that it links. Rust sources are loaded. What acts at
// compile time is opened: included files, procedural macros, build scripts and their inputs.
Footprint inputs_of(const Artifact& artifact, const Workspace& workspace, const Checkout& checkout);

}  // namespace testsift::cargo
