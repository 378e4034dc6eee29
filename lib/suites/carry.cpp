#include "lib/suites/carry.h"

#include <map>

#include "formats/coverage/map.h"
#include "lib/base/paths.h"
#include "lib/source/facts.h"
#include "lib/suites/line_moves.h"

namespace testsift {
namespace {

using MovesByPath = std::map<std::string, LineMoves, std::less<>>;

MovesByPath moves_since(const ImpactMap& map, const Repository& repository, const Snapshot& now) {
  std::vector<NodeId> edited;
  std::vector<std::string> old_blobs;
  for (NodeId file = 0; file < map.header().file_count; ++file) {
    const std::optional<NodeId> here = now.find(map.path(file));
    const FileVersion old = map.version(file);
    if (!here || (!old.blob.empty() && now.files[*here].version.blob == old.blob)) continue;
    if (map.node(file).measured_by.empty()) continue;
    edited.push_back(file);
    old_blobs.push_back(old.blob);
  }
  const std::vector<std::optional<std::string>> old_texts = repository.read_blobs(old_blobs);
  MovesByPath moves;
  for (size_t index = 0; index < edited.size(); ++index) {
    const std::string_view path = map.path(edited[index]);
    const std::string old_text = old_texts[index].value_or("");
    const std::string new_text = try_read_file(now.root / path).value_or("");
    moves.emplace(path, LineMoves({old_text, map.outline(edited[index])},
                                  {new_text, read_facts(path, new_text).outline}));
  }
  return moves;
}

EvidenceLog copy_log(const EvidenceLog& log, const TestFilter& keeps, const TestFilter& exists,
                     const MovesByPath& moves) {
  EvidenceLog copy;
  std::map<EvidenceLog::TestKey, EvidenceLog::TestKey> keys = {{}};  // Work outside tests stays.
  for (const auto& [test, result] : log.results) {
    if (!keeps(log.tests()[test])) continue;
    keys[test] = copy.test(log.tests()[test]);
    copy.results[keys[test]] = result;
  }
  log.for_each([&](const EvidenceLog::Entry& entry) {
    const auto kept = keys.find(entry.test);
    if (kept == keys.end() && entry.touch != Touch::varied) return;
    // A rerun of a few tests may not vary as the whole suite did, so such a mark is never dropped.
    const std::string& id = log.tests()[entry.test];
    const auto key = kept != keys.end() ? kept->second
                     : exists(id)       ? copy.test(id)
                                        : EvidenceLog::outside_tests;
    const std::string& path = log.paths()[entry.path];
    LineSet lines = LineSet::unpacked(entry.packed_lines);
    if (const auto moved = moves.find(path); moved != moves.end())
      lines = moved->second.apply(lines);
    copy.add(key, copy.path(path),
             key == EvidenceLog::outside_tests && entry.touch == Touch::varied ? Touch::ran
                                                                               : entry.touch,
             lines);
  });
  for (const auto& [path, ranges] : log.function_ranges) {
    if (!moves.contains(log.paths()[path]))
      copy.function_ranges[copy.path(log.paths()[path])] = ranges;
  }
  return copy;
}

}  // namespace

std::vector<Evidence> carry_forward(const ImpactMap& map, const Repository& repository,
                                    const Snapshot& now) {
  const MovesByPath moves = moves_since(map, repository, now);
  const auto still_exists = [&](std::string_view id) {
    const std::string container = join_path("", container_of(id));
    return now.find(container) || !map.find_file(container);
  };
  std::vector<Evidence> sources = evidence_of(map, now.root, "the previous map");
  std::erase_if(sources, [](const Evidence& source) { return source.origin != Origin::recorded; });
  for (Evidence& source : sources) {
    source.built_at.reset();
    source.logs.front() = copy_log(source.logs.front(), still_exists, still_exists, moves);
  }
  return sources;
}

EvidenceLog with_tests(const EvidenceLog& log, const TestFilter& keeps, const TestFilter& exists) {
  return copy_log(log, keeps, exists, {});
}

}  // namespace testsift
