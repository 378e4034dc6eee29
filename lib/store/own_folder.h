#pragma once

#include "lib/base/files.h"

namespace testsift {

// The folder that we make for our files hides itself from git.
inline void ignore_own_folder(const fs::path& file) {
  const fs::path folder = file.parent_path();
  if (folder.filename() == ".testsift" && !fs::exists(folder / ".gitignore")) {
    write_file(folder / ".gitignore", "*\n");
  }
}

}  // namespace testsift
