#include "lib/model/impact_map.h"

#include <algorithm>
#include <ctime>
#include <ranges>
#include <utility>

#include "lib/base/hash.h"
#include "lib/base/paths.h"
#include "lib/model/name_index.h"
#include "lib/model/soundness.h"
#include "lib/model/statements.h"

namespace testsift {
namespace {

// The first index below `count` of which `is_before` is false.
uint32_t first_not(uint32_t count, const auto& is_before) {
  return *std::ranges::partition_point(std::views::iota(0U, count), is_before);
}

}  // namespace

uint64_t name_bits(std::string_view name) {
  const uint64_t hash = hash_bytes(name);
  return uint64_t{1} << (hash % 64) | uint64_t{1} << (hash / 64 % 64);
}

double MapHeader::age_in_days() const {
  constexpr double seconds_per_day = 86'400;
  return std::difftime(std::time(nullptr), static_cast<time_t>(built_at)) / seconds_per_day;
}

bool MapHeader::is_in_imports_scope(std::string_view path) const {
  return std::ranges::any_of(batches, [&](const Batch& batch) {
    return batch.origin == Origin::imports_only && is_under(path, batch.scope);
  });
}

std::vector<TestId> LineEvidence::tests_that_ran(const LineSet& lines) const {
  std::vector<TestId> tests;
  for_each_test([&](TestId test, std::string_view packed) {
    if (lines.overlaps_packed(packed)) tests.push_back(test);
  });
  return tests;
}

ImpactMap::ImpactMap(std::unique_ptr<ColumnSource> source)
    : source_(std::move(source)), header_(decoded_sound<MapHeader>(cell(Column::header, 0))) {}

NodeId ImpactMap::first_file_from(std::string_view wanted) const {
  return first_not(header_.file_count, [&](NodeId at) { return path(at) < wanted; });
}

std::optional<NodeId> ImpactMap::find_file(std::string_view wanted) const {
  const NodeId file = first_file_from(wanted);
  return is_file(file) && path(file) == wanted ? std::optional(file) : std::nullopt;
}

NodeRecord ImpactMap::node(NodeId node) const {
  return decoded_sound<NodeRecord>(cell(Column::nodes, node), header_);
}

std::vector<NodeId> ImpactMap::importers(NodeId node) const {
  return decoded_sound<std::vector<NodeId>>(cell(Column::importers, node), header_.node_count);
}

FileVersion ImpactMap::version(NodeId file) const {
  return decoded_sound<FileVersion>(cell(Column::versions, file));
}

Outline ImpactMap::outline(NodeId file) const {
  return decoded_sound<Outline>(cell(Column::outlines, file));
}

LineEvidence ImpactMap::lines(NodeId file) const {
  return decoded_sound<LineEvidence>(cell(Column::lines, file), header_);
}

SharedLines ImpactMap::shared_lines(NodeId file) const {
  const std::string_view bytes = cell(Column::shared_lines, file);
  return bytes.empty() ? SharedLines{lines(file).shared}
                       : decoded_sound<SharedLines>(bytes, header_);
}

NameIndexHeader ImpactMap::name_index() const {
  const std::string_view bytes = cell(Column::name_index, 0);
  return bytes.empty() ? NameIndexHeader{} : decoded<NameIndexHeader>(bytes);
}

std::string_view ImpactMap::statements_cell(NodeId file) const {
  return name_index().statements_version == statements_version ? cell(Column::statements, file)
                                                               : "";
}

Statements ImpactMap::statements(NodeId file) const {
  const std::string_view bytes = statements_cell(file);
  return bytes.empty() ? Statements{} : decoded_sound<Statements>(bytes);
}

std::vector<NodeId> ImpactMap::files_naming(std::string_view name) const {
  const uint32_t count = name_index().name_count;
  const uint32_t at = first_not(count, [&](uint32_t index) {
    return decoded<std::string_view>(cell(Column::name_index, index + 1)) < name;
  });
  if (at == count) return {};
  IndexedName found = decoded_sound<IndexedName>(cell(Column::name_index, at + 1), header_);
  return found.name == name ? std::move(found.files) : std::vector<NodeId>();
}

std::vector<TestId> ImpactMap::touchers(NodeId file, uint8_t wanted_touches) const {
  std::vector<TestId> tests;
  for_each_toucher(file, [&](TestId toucher, uint8_t touches) {
    if ((touches & wanted_touches) != 0) tests.push_back(toucher);
  });
  return tests;
}

TestRecord ImpactMap::test(TestId test) const {
  ByteReader reader(cell(Column::tests, test));
  TestRecord record;
  reader.get(record);
  if (!reader.done()) reader.get(record.result.reversal);
  if (!is_sound(record, header_)) reject_unsound_cell();
  return record;
}

TestRange ImpactMap::tests_in(std::string_view container) const {
  const auto at = [&](TestId id) { return container_of(test(id).id); };
  const TestId first = first_not(header_.test_count, [&](TestId id) { return at(id) < container; });
  const TestId end = first_not(header_.test_count, [&](TestId id) { return at(id) <= container; });
  return {first, end - first};
}

std::vector<Sharer> ImpactMap::sharers(TestId test) const {
  return decoded_sound<std::vector<Sharer>>(cell(Column::sharers, test), header_);
}

std::vector<TestId> ImpactMap::batch_tests(uint32_t batch) const {
  return decoded_sound<std::vector<TestId>>(cell(Column::batch_tests, batch), header_.test_count);
}

Wildcard ImpactMap::wildcard(Family family) const {
  return decoded_sound<Wildcard>(cell(Column::wildcards, static_cast<uint32_t>(family)), header_);
}

std::vector<Standing> ImpactMap::standing() const {
  return decoded_sound<std::vector<Standing>>(cell(Column::standing, 0), header_);
}

std::vector<ListedFolder> ImpactMap::listed_folders() const {
  return decoded_sound<std::vector<ListedFolder>>(cell(Column::listed_folders, 0), header_);
}

std::vector<std::string_view> ImpactMap::own_inputs() const {
  return decoded<std::vector<std::string_view>>(cell(Column::own_inputs, 0));
}

SuiteList suites_of(const Rules& rules, const TestRecord& test) {
  if (!test.suite.empty()) return suites_named(rules, test.suite);
  return suites_running(rules, container_of(test.id), test.family);
}

}  // namespace testsift
