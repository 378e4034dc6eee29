#pragma once

#include <map>
#include <set>
#include <string>

#include "lib/record/strace.h"

namespace testsift {

// What one test, or one compiled program, depends on. Paths are relative to the repository.
struct Footprint {
  std::map<std::string, LineSet> ran;
  std::set<std::string> ran_anywhere;  // Any line of these may have run.
  std::set<std::string> loaded;
  std::set<std::string> opened;
  std::set<std::string> listed;
  FileUses traced;  // Absolute, as strace gives them.

  void add(const Footprint& other);
  void write(const fs::path& root, EvidenceLog::TestKey test, EvidenceLog& log) const;
};

}  // namespace testsift
