#include "lib/model/soundness.h"

#include <algorithm>
#include <stdexcept>

#include "lib/base/paths.h"

namespace testsift {
namespace {

using std::ranges::all_of;

bool is_in_repository(std::string_view path) {
  return join_path("", path) == path && !is_under(path, "..") && !is_under(path, ".git");
}

bool is_family(Family family) {
  return static_cast<uint8_t>(family) < family_count;
}

bool is_sound_batch(const Batch& batch) {
  return batch.origin <= Origin::imports_only && batch.shard.index < batch.shard.count &&
         is_in_repository(batch.scope);
}

}  // namespace

bool is_object_id(std::string_view text) {
  return !text.empty() &&
         all_of(text, [](char c) { return ('0' <= c && c <= '9') || ('a' <= c && c <= 'f'); });
}

bool is_sound(const MapHeader& header) {
  const auto is_sound_dirty_file = [](const DirtyFile& file) {
    return is_in_repository(file.path) && is_sound(file.committed);
  };
  const auto names_a_file = [&](const MentionedGlob& glob) {
    return glob.file < header.file_count;
  };
  return is_object_id(header.commit) && header.file_count <= header.node_count &&
         all_of(header.batches, is_sound_batch) &&
         all_of(header.dirty_files, is_sound_dirty_file) &&
         is_sound(header.unmeasured_sharers, header.file_count) &&
         all_of(header.mentioned_globs, names_a_file) &&
         all_of(header.inline_test_families, is_family);
}

bool is_sound(const FileVersion& version) {
  return version.blob.empty() || is_object_id(version.blob);
}

bool is_sound(const Outline& outline) {
  return outline.parse <= Parse::parsed && all_of(outline.functions, [](const Function& function) {
           return function.sharing <= Sharing::initialiser;
         });
}

// Walks up and down the tree end only if it is one.
bool is_sound(const Statements& statements) {
  const std::vector<SourceStatement>& list = statements.list;
  const auto names_a_name = [&](const Mention& mention) {
    return mention.name < statements.names.size() && mention.way <= Way::callee &&
           mention.use <= Use::root;
  };
  for (uint32_t index = 0; index < list.size(); ++index) {
    const SourceStatement& statement = list[index];
    if (statement.parent >= std::max(index, 1U) || statement.end <= index ||
        statement.end > list[statement.parent].end || statement.end > list.size() ||
        statement.form > Form::import || !is_sound(statement.binds, statements.names.size()) ||
        !all_of(statement.mentions, names_a_name)) {
      return false;
    }
  }
  return true;
}

bool is_sound(const NodeRecord& node, const MapHeader& header) {
  return is_family(node.family) && node.test_match <= TestMatch::by_name &&
         uint64_t{node.own_tests.first} + node.own_tests.count <= header.test_count &&
         is_sound(node.measured_by, header.batches.size()) &&
         is_sound(node.mentioned_by, header.node_count);
}

bool is_sound(const TestRecord& test, const MapHeader& header) {
  return test.batch < header.batches.size() && is_family(test.family) &&
         test.result.outcome <= Outcome::failed && test.result.reversal <= Reversal::other_outcome;
}

bool is_sound(const LineEvidence& lines, const MapHeader& header) {
  bool names_tests = true;
  lines.for_each_test(
      [&](TestId test, std::string_view) { names_tests &= test < header.test_count; });
  return names_tests;
}

bool is_sound(const SharedLines& lines, const MapHeader& header) {
  return is_sound(LineEvidence{.by_test = lines.varied}, header);
}

bool is_sound(const Sharer& sharer, const MapHeader& header) {
  return sharer.file < header.file_count && sharer.reuse <= Sharer::Reuse::by_importers;
}

bool is_sound(const Wildcard& wildcard, const MapHeader& header) {
  return is_sound(wildcard.importers, header.node_count) &&
         is_sound(wildcard.tests, header.test_count);
}

bool is_sound(const Standing& standing, const MapHeader& header) {
  return standing.why <= Standing::Why::starts_processes &&
         standing.id < (standing.is_file ? header.file_count : header.test_count);
}

bool is_sound(const ListedFolder& listed, const MapHeader& header) {
  return is_sound(listed.tests, header.test_count);
}

bool is_sound(const IndexedName& name, const MapHeader& header) {
  return is_sound(name.files, header.file_count);
}

bool is_sound(const std::vector<uint32_t>& ids, uint32_t count) {
  return all_of(ids, [&](uint32_t id) { return id < count; });
}

void reject_unsound_cell() {
  throw UnusableMap(UnusableMap::Cause::damaged, "it holds a value that no map can");
}

UnusableMap caught_map_fault() {
  try {
    throw;
  } catch (const UnusableMap& error) {
    return error;
  } catch (const MalformedBytes& error) {
    return {UnusableMap::Cause::damaged, error.what()};
  } catch (const std::out_of_range&) {
    return {UnusableMap::Cause::damaged, "its parts do not fit together"};
  }
}

}  // namespace testsift
