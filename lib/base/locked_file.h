// How a stored file is replaced: its writer locks a draft beside it, fills that, and renames it.
// The draft is its own lock, so writers take turns, readers never wait, and a killed writer leaves
// one file, which the next clears away. Neither name is ever written through a link.
#pragma once

#include <string_view>

#include "lib/base/files.h"

namespace testsift {

inline constexpr std::string_view draft_suffix = ".draft";

// A new empty file that no other LockedFile has. It is removed at the end, unless it was renamed.
class LockedFile {
 public:
  // Takes the name `neighbour` + `suffix`, and waits for an earlier holder. Throws Failure.
  LockedFile(const fs::path& neighbour, std::string_view suffix);
  LockedFile(const LockedFile&) = delete;
  LockedFile& operator=(const LockedFile&) = delete;
  ~LockedFile();

  [[nodiscard]] const fs::path& path() const { return path_; }

  // Ends the turn too. Throws Failure.
  void replace_neighbour();

 private:
  fs::path neighbour_;
  fs::path path_;
  Descriptor lock_;
};

// The file is as it was, or holds all the bytes. Throws Failure.
void replace_file(const fs::path& path, std::string_view bytes);

}  // namespace testsift
