// What coverage readers and recorders hand to the merge: who touched what, with tests and paths
// still spelt as the source spelt them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/interner.h"
#include "lib/model/lines.h"
#include "lib/model/shard.h"
#include "lib/model/test_record.h"

namespace testsift {

// Maps store the numbers, so only append.
enum class Touch : uint8_t {
  ran,       // Ran these lines; with no lines, ran something in the file.
  prepared,  // Ran these lines in a set-up phase, whose result later tests may share.
  loaded,    // Loaded or compiled the file as code.
  opened,    // Opened the file as data, or depends on it in a way that lines do not describe.
  listed,    // Listed the folder.
  varied,    // For no one test: these lines ran for other tests when their order was reversed.
};

// An append-only list of touches for each path, for one thread. Neighbouring tests often run the
// same lines, which are then stored once, so a touch takes a few bytes and most repeats take none.
class EvidenceLog {
 public:
  using TestKey = uint32_t;
  using PathKey = uint32_t;

  // Stands for work done outside any test, and for any other code known to be shared.
  static constexpr TestKey outside_tests = 0;

  struct Entry {
    TestKey test;
    PathKey path;
    Touch touch;
    std::string_view packed_lines;  // Valid until the next `add`.
  };

  // The text that a line had when it ran, to catch coverage of another commit.
  struct LineChecksum {
    uint32_t line;
    std::string md5_base64;
  };

  EvidenceLog() { tests_.intern(""); }

  // Naming a test makes it part of the map, even if it touches nothing.
  TestKey test(std::string_view id) { return tests_.intern(id); }
  PathKey path(std::string_view spelling) { return paths_.intern(spelling); }

  void add(TestKey test, PathKey path, Touch touch, const LineSet& lines = {});

  [[nodiscard]] const Interner& tests() const { return tests_; }
  [[nodiscard]] const Interner& paths() const { return paths_; }

  // Both call `visit(const Entry&)`.
  void for_each_of(PathKey path, const auto& visit) const {
    if (path >= entries_.size()) return;
    const std::string_view bytes(entries_[path].data(), entries_[path].size());
    for (ByteReader reader(bytes); !reader.done();) {
      const uint64_t who = reader.varint();
      const uint64_t lines = reader.varint();
      ByteReader earlier(bytes.substr(lines % 2 == 0 ? lines / 2 : 0));
      visit(Entry{static_cast<TestKey>(who >> touch_bits), path,
                  static_cast<Touch>(who % (1U << touch_bits)),
                  lines % 2 == 0 ? earlier.bytes(earlier.varint() / 2) : reader.bytes(lines / 2)});
    }
  }
  void for_each(const auto& visit) const {
    for (PathKey path = 0; path < entries_.size(); ++path) for_each_of(path, visit);
  }

  std::map<TestKey, TestResult> results;
  std::map<PathKey, std::vector<LineRange>> function_ranges;  // For languages with no grammar.
  std::map<PathKey, std::vector<LineChecksum>> checksums;

 private:
  static constexpr unsigned touch_bits = 3;

  // Where some lines of a path were stored, and the latest entry that had them.
  struct Recent {
    uint64_t hash = 0;
    uint64_t offset = 0;
    uint64_t who = 0;
  };

  Interner tests_;
  Interner paths_;
  // By PathKey. An entry is two numbers: its test and touch, and then either twice the size of the
  // packed lines that follow, plus one, or twice the offset of an earlier entry's such number.
  std::vector<std::vector<char>> entries_;
  std::vector<Recent> recent_;
  std::string packed_;
};

// Maps store the numbers, so only append.
enum class Origin : uint8_t {
  imported,      // Someone else's coverage: it may omit files, tests and shared work.
  recorded,      // Ours: every test is listed, with every file that it ran or loaded.
  imports_only,  // No coverage at all.
};

// Spells a relative path whose report lies in another folder than Evidence::folder.
inline std::string spelt_from(const std::filesystem::path& folder, std::string_view path) {
  return folder.string() + '\0' + std::string(path);
}

// One source of coverage, or one suite's recording.
//
// A test id is `FILE`, `FILE::NAME`, `./PACKAGE`, `./PACKAGE::NAME` or free text. Paths, in ids
// too, are best absolute or relative to the repository; the merge resolves other spellings, and
// drops what is not in the repository.
struct Evidence {
  std::string label;  // How messages name it.
  // Absolute. Relative paths may start here, or in a parent. Leave it empty if they all start
  // at the repository's root. For Origin::imports_only, the folder whose tests are meant.
  std::filesystem::path folder;
  std::string suite;   // Empty leaves it to the config.
  std::string runner;  // Empty leaves it to the test ids.
  Origin origin = Origin::imported;
  bool traced_opens = false;  // Every file that a test opened is here.
  bool isolated = false;      // Each test had its own process, so none inherits another's work.
  bool lossy = false;  // It may credit a line to the first test that ran it, and to no other.
  Shard shard;         // Which part of its suite it is.
  bool from_coverage_py = false;  // Whose lines and names get checks of their own.
  std::optional<std::filesystem::file_time_type> written_at;  // Later edits are not measured.
  std::optional<uint64_t> built_at;      // Unix seconds, if it comes from an earlier map.
  std::vector<std::string> stale_paths;  // Measured with other content than they have now.
  std::vector<std::string> input_files;  // Absolute. They do not count as changes.
  std::vector<EvidenceLog> logs;
};

}  // namespace testsift
