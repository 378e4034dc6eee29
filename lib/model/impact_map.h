// What a map knows. Every accessor decodes one cell, so a reader pays only for what it asks.
// The `fields` lists are the stored format: changing one takes a new schema version.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "lib/model/columns.h"
#include "lib/model/evidence.h"
#include "lib/model/family.h"
#include "lib/model/file_version.h"
#include "lib/model/imports.h"
#include "lib/model/outline.h"
#include "lib/model/suites.h"
#include "lib/model/test_record.h"

namespace testsift {

// Tests are sorted by container, so those of one file or package are neighbours.
using TestId = uint32_t;

struct TestRange {
  TestId first = 0;
  uint32_t count = 0;

  [[nodiscard]] bool empty() const { return count == 0; }
  [[nodiscard]] TestId end() const { return first + count; }
  static auto fields(auto& self) { return std::tie(self.first, self.count); }
};

// What is left of one Evidence.
struct Batch {
  std::string suite;
  std::string runner;
  Origin origin = Origin::imported;
  bool traced_opens = false;
  bool isolated = false;
  bool lossy = false;  // It may credit a line to the first test that ran it, and to no other.
  std::string scope;   // For Origin::imports_only, the folder.
  Shard shard;

  static auto fields(auto& self) {
    return std::tie(self.suite, self.runner, self.origin, self.traced_opens, self.isolated,
                    self.lossy, self.scope, self.shard);
  }
};

// A file whose measured content was not the commit's.
struct DirtyFile {
  std::string path;
  FileVersion committed;

  static auto fields(auto& self) { return std::tie(self.path, self.committed); }
};

struct MappedSuite {
  std::string name;
  uint32_t test_count = 0;
  uint64_t microseconds = 0;
  std::vector<std::string> uses;  // The suites that own files which its tests touched.

  static auto fields(auto& self) {
    return std::tie(self.name, self.test_count, self.microseconds, self.uses);
  }
};

struct MapHeader {
  std::string commit;
  uint64_t built_at = 0;  // Unix seconds.
  uint32_t facts_version = 0;
  uint32_t file_count = 0;
  uint32_t node_count = 0;
  uint32_t test_count = 0;
  uint64_t microseconds = 0;  // Of all tests whose duration is known.
  std::vector<Batch> batches;
  std::vector<MappedSuite> suites;  // Those with a test in the map.
  std::vector<DirtyFile> dirty_files;
  std::vector<NodeId> unmeasured_sharers;  // Files with a sign of sharing but no line evidence.
  std::vector<MentionedGlob> mentioned_globs;
  std::vector<Family> inline_test_families;  // Ids show that tests in their source files are run.
  std::vector<std::string> prose_test_extensions;  // Likewise, as for doctests in Markdown.

  [[nodiscard]] double age_in_days() const;
  // Under an `imports:DIR` the map lists every test that can run, as `go list` knows the build
  // tags.
  [[nodiscard]] bool is_in_imports_scope(std::string_view path) const;
  static auto fields(auto& self) {
    return std::tie(self.commit, self.built_at, self.facts_version, self.file_count,
                    self.node_count, self.test_count, self.microseconds, self.batches, self.suites,
                    self.dirty_files, self.unmeasured_sharers, self.mentioned_globs,
                    self.inline_test_families, self.prose_test_extensions);
  }
};

// The ways in which one test touched one file, as bits.
struct Touches {
  static constexpr uint8_t lines = 1;
  static constexpr uint8_t lineless = 2;  // Ran it, but which lines is unknown.
  static constexpr uint8_t opened = 4;
  static constexpr uint8_t loaded = 8;
  static constexpr uint8_t used = lines | lineless | opened;
  static constexpr uint8_t any = used | loaded;
  static constexpr unsigned width = 4;
};

struct NodeRecord {
  Family family = Family::none;
  TestMatch test_match = TestMatch::no;
  TestRange own_tests;           // The tests that it holds.
  uint8_t touched_by_tests = 0;  // The union of their Touches.
  uint8_t touched_outside = 0;
  std::vector<uint32_t> measured_by;    // Batches.
  std::vector<NodeId> mentioned_by;     // The importers that only name it in a string.
  uint64_t handed_bits = 0;             // The union of `name_bits` over Outline::handed_names.
  bool may_hold_unknown_tests = false;  // It defines tests, under a name that no pattern fits.

  static auto fields(auto& self) {
    return std::tie(self.family, self.test_match, self.own_tests, self.touched_by_tests,
                    self.touched_outside, self.measured_by, self.mentioned_by, self.handed_bits,
                    self.may_hold_unknown_tests);
  }
};

// A name's bits in a Bloom filter, which spares a walk from reading every file's outline.
uint64_t name_bits(std::string_view name);

struct TestRecord {
  std::string_view id;
  std::string_view suite;  // Empty if its batch named none.
  uint32_t batch = 0;
  Family family = Family::none;  // Of its container.
  bool names_container = false;  // Its id starts with a file or package of the repository.
  bool unseen = false;           // It stands for a test file that no evidence mentions.
  TestResult result;

  static auto fields(auto& self) {
    return std::tie(self.id, self.suite, self.batch, self.family, self.names_container, self.unseen,
                    self.result);
  }
};

struct LineEvidence {
  std::string_view shared;   // A packed LineSet: what ran outside tests, or in set-up.
  std::string_view by_test;  // For each test, its distance from the previous and a packed LineSet.
  std::vector<LineRange> function_ranges;

  // Calls `visit(TestId, std::string_view packed_lines)`.
  void for_each_test(const auto& visit) const {
    TestId test = 0;
    for (ByteReader reader(by_test); !reader.done();) {
      test += reader.varint();
      visit(test, take_packed_lines(reader));
    }
  }
  [[nodiscard]] std::vector<TestId> tests_that_ran(const LineSet& lines) const;
  static auto fields(auto& self) {
    return std::tie(self.shared, self.by_test, self.function_ranges);
  }
};

// The two parts of LineEvidence::shared.
struct SharedLines {
  std::string_view outside;  // A packed LineSet: what ran outside tests, or in set-up.
  std::string_view varied;   // As LineEvidence::by_test: what each ran in one order only.

  static auto fields(auto& self) { return std::tie(self.outside, self.varied); }
};

// Sharing code that a test ran.
struct Sharer {
  // Who can get at what it kept. Maps store the numbers.
  enum class Reuse : uint8_t {
    by_anyone,     // Nothing shows who, so all in reach may.
    by_callers,    // The tests that ran `function`.
    by_importers,  // It is a module's top-level code, and the module is loaded lazily.
  };

  NodeId file = 0;
  Reuse reuse = Reuse::by_anyone;
  bool calls_given_code = false;
  uint32_t function = 0;

  auto operator<=>(const Sharer&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.file, self.reuse, self.calls_given_code, self.function);
  }
};

// Who may depend on any file of one family.
struct Wildcard {
  std::vector<NodeId> importers;  // An import is unresolved, or computed where no test sees it.
  std::vector<TestId> tests;      // They ran a computed import.

  static auto fields(auto& self) { return std::tie(self.importers, self.tests); }
};

// Tests that join every selection, since the map cannot vouch for them.
struct Standing {
  enum class Why : uint8_t { did_not_pass, unseen, starts_processes };

  Why why = Why::did_not_pass;
  bool is_file = false;
  uint32_t id = 0;  // A NodeId or a TestId.

  static auto fields(auto& self) { return std::tie(self.why, self.is_file, self.id); }
};

struct ListedFolder {
  std::string folder;
  bool outside_tests = false;
  std::vector<TestId> tests;

  static auto fields(auto& self) { return std::tie(self.folder, self.outside_tests, self.tests); }
};

struct NameIndexHeader;
struct Statements;

// Accessors throw UnusableMap.
class ImpactMap {
 public:
  explicit ImpactMap(std::unique_ptr<ColumnSource> source);

  [[nodiscard]] const MapHeader& header() const { return header_; }
  [[nodiscard]] std::string_view cell(Column column, uint32_t index) const {
    return source_->cell(column, index);
  }

  [[nodiscard]] std::optional<NodeId> find_file(std::string_view wanted) const;
  [[nodiscard]] NodeId first_file_from(std::string_view wanted) const;  // In path order.
  [[nodiscard]] bool is_file(NodeId node) const { return node < header_.file_count; }
  [[nodiscard]] std::string_view path(NodeId node) const { return cell(Column::paths, node); }
  [[nodiscard]] NodeRecord node(NodeId node) const;
  [[nodiscard]] std::vector<NodeId> importers(NodeId node) const;
  [[nodiscard]] FileVersion version(NodeId file) const;
  [[nodiscard]] Outline outline(NodeId file) const;
  [[nodiscard]] LineEvidence lines(NodeId file) const;
  [[nodiscard]] SharedLines shared_lines(NodeId file) const;
  // An encoded Statements. Empty unless a recording measured the file, under today's rules.
  [[nodiscard]] std::string_view statements_cell(NodeId file) const;
  [[nodiscard]] Statements statements(NodeId file) const;
  [[nodiscard]] std::vector<NodeId> files_naming(std::string_view name) const;

  // Calls `visit(TestId, uint8_t touches)`, in order.
  void for_each_toucher(NodeId file, const auto& visit) const {
    TestId test = 0;
    for (ByteReader reader(cell(Column::touches, file)); !reader.done();) {
      const uint64_t step = reader.varint();
      test += step >> Touches::width;
      if (test >= header_.test_count) throw MalformedBytes("a test's number is out of range");
      visit(test, static_cast<uint8_t>(step & Touches::any));
    }
  }
  [[nodiscard]] std::vector<TestId> touchers(NodeId file, uint8_t wanted_touches) const;

  [[nodiscard]] TestRecord test(TestId test) const;
  [[nodiscard]] TestRange tests_in(std::string_view container) const;
  [[nodiscard]] std::vector<Sharer> sharers(TestId test) const;
  [[nodiscard]] std::vector<TestId> batch_tests(uint32_t batch) const;

  [[nodiscard]] Wildcard wildcard(Family family) const;
  [[nodiscard]] std::vector<Standing> standing() const;
  [[nodiscard]] std::vector<ListedFolder> listed_folders() const;
  [[nodiscard]] std::vector<std::string_view> own_inputs() const;

 private:
  [[nodiscard]] NameIndexHeader name_index() const;

  std::unique_ptr<ColumnSource> source_;
  MapHeader header_;
};

// Empty for a test that no suite is known to run.
SuiteList suites_of(const Rules& rules, const TestRecord& test);

}  // namespace testsift
