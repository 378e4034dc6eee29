// .testsift/, where our files go by default. It may come back from a CI cache with anything in it,
// and a link there must not lead a write elsewhere.
#pragma once

#include "lib/base/files.h"

namespace testsift {

// All of these throw Failure or fs::filesystem_error.

// If the file is directly in a .testsift/, makes that folder and hides it from git.
void ignore_own_folder(const fs::path& file);

// Makes `.testsift/inside` in the checkout. A link on the way gives place to a real folder.
fs::path make_own_folder(const fs::path& checkout, const fs::path& inside);

// Leaves only plain files and folders below `folder`.
void remove_links_below(const fs::path& folder);

}  // namespace testsift
