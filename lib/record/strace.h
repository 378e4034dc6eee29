// Sees which files a command and its children use, through strace. A trace belongs to one test
// only if that test has the command to itself.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/process.h"
#include "lib/model/evidence.h"

namespace testsift {

// Absolute paths. A file that was reached through a symbolic link is here under both names.
struct FileUses {
  std::set<std::string> opened;   // Read or executed. Files that were only written are left out.
  std::set<std::string> listed;   // Folders whose entries were read.
  std::set<std::string> checked;  // Found by stat, access or the like.
  std::set<std::string> missing;  // Looked for in vain.

  void add(const FileUses& other);
};

struct Trace {
  // One successful exec.
  struct Program {
    std::string path;
    long process = 0;
    size_t parent = 0;  // The program that started it. The first names itself.
    FileUses files;
    int forks = 0;  // Its child processes that went on as the same program.
  };
  std::vector<Program> programs;  // In order of start, so the traced command is the first.

  [[nodiscard]] FileUses all_files() const;
};

// Whether strace is installed and this system lets it trace. It is tried once.
bool can_trace();

// A file in memory for strace to write, since on a full disk it would drop lines and carry on.
class TraceLog {
 public:
  TraceLog();

  [[nodiscard]] const fs::path& path() const { return path_; }
  [[nodiscard]] Trace read(const fs::path& folder) const;  // As parse_strace.

 private:
  Descriptor file_;
  fs::path path_;
};

// The words to put before a command so that its trace is written to `log`.
std::vector<std::string> strace_prefix(const fs::path& log);

// `command` under strace. Call it only if can_trace().
Command with_strace(Command command, const fs::path& log);

// `folder` is where the command started. Lines that make no sense are passed over.
Trace parse_strace(std::string_view log, const fs::path& folder);

// Ties `test` to what it used below the canonical folder `root`. A missing path counts as a
// listing of its folder, since a file that appears there may change the result. `checked` paths
// count as opened: clear them first for a runner that stats the whole tree.
void add_file_uses(const FileUses& uses, const fs::path& root, EvidenceLog::TestKey test,
                   EvidenceLog& log);

}  // namespace testsift
