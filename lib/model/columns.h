// A map is a few columns: lists of byte strings, each read on its own. lib/store keeps them in a
// file, and lib/model/impact_map.h says what the bytes mean.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace testsift {

// Maps store the numbers, so only append.
enum class Column : uint8_t {
  header,          // One MapHeader.
  paths,           // By NodeId: the path, or the hub's name.
  nodes,           // By NodeId: NodeRecord.
  importers,       // By NodeId: a list of NodeId.
  versions,        // By file: FileVersion.
  outlines,        // By file: Outline.
  parse_cache,     // By file: what else the next build needs in order not to parse it.
  touches,         // By file: the tests that touched it, and how.
  lines,           // By file: LineEvidence.
  tests,           // By TestId: TestRecord.
  sharers,         // By TestId: the files whose sharing code it ran.
  batch_tests,     // By batch: a list of TestId.
  wildcards,       // By Family: Wildcard.
  standing,        // One list of Standing.
  listed_folders,  // One list of ListedFolder.
  own_inputs,      // One sorted list of paths.
  statements,      // By file: Statements, or nothing. Schema 1 ends before this column.
  name_index,      // NameIndexHeader, and then an IndexedName for each name, in order.
  shared_lines,    // By file: SharedLines, or nothing if no line varied.
  count,
};

// The map cannot be trusted, so everything runs.
class UnusableMap : public std::runtime_error {
 public:
  enum class Cause : uint8_t { missing, damaged, unknown_schema };

  UnusableMap(Cause cause, const std::string& message) : runtime_error(message), cause_(cause) {}

  [[nodiscard]] Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

class ColumnSource {
 public:
  virtual ~ColumnSource() = default;

  // The bytes last as long as the source. Throws UnusableMap. Not for several threads at once.
  virtual std::string_view cell(Column column, uint32_t index) = 0;
};

class ColumnSink {
 public:
  virtual ~ColumnSink() = default;

  virtual void append(Column column, std::string_view cell) = 0;
};

}  // namespace testsift
