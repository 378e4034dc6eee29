// Other maps of the same commit.
#include "formats/coverage/map.h"

#include <fmt/format.h>

#include "formats/coverage/reader.h"
#include "formats/coverage/recognise.h"
#include "formats/coverage/report_text.h"
#include "formats/coverage/reports.h"
#include "lib/base/failure.h"
#include "lib/store/map_reader.h"

namespace testsift {
namespace {

using TestKeys = std::vector<EvidenceLog::TestKey>;  // By TestId. 0 for another batch's test.

void add_lineless(EvidenceLog& log, EvidenceLog::TestKey test, EvidenceLog::PathKey path,
                  uint8_t touches) {
  if ((touches & Touches::lineless) != 0) log.add(test, path, Touch::ran);
  if ((touches & Touches::opened) != 0) log.add(test, path, Touch::opened);
  if ((touches & Touches::loaded) != 0) log.add(test, path, Touch::loaded);
}

void copy_file(const ImpactMap& map, NodeId file, const TestKeys& keys, EvidenceLog& log) {
  const EvidenceLog::PathKey path = log.path(map.path(file));
  const auto add_lines = [&](EvidenceLog::TestKey test, Touch touch, const LineSet& lines) {
    if (!lines.empty()) log.add(test, path, touch, lines);
  };
  const LineEvidence evidence = map.lines(file);
  evidence.for_each_test([&](TestId test, std::string_view packed) {
    if (keys.at(test) != 0) add_lines(keys[test], Touch::ran, LineSet::unpacked(packed));
  });
  const SharedLines shared = map.shared_lines(file);
  add_lines(EvidenceLog::outside_tests, Touch::ran, LineSet::unpacked(shared.outside));
  LineEvidence{.by_test = shared.varied}.for_each_test([&](TestId test, std::string_view packed) {
    if (keys.at(test) != 0) add_lines(keys[test], Touch::varied, LineSet::unpacked(packed));
  });
  if (!evidence.function_ranges.empty()) log.function_ranges[path] = evidence.function_ranges;

  add_lineless(log, EvidenceLog::outside_tests, path, map.node(file).touched_outside);
  map.for_each_toucher(file, [&](TestId test, uint8_t touches) {
    if (keys[test] != 0) add_lineless(log, keys[test], path, touches);
  });
}

TestKeys copy_tests(const ImpactMap& map, uint32_t batch, EvidenceLog& log) {
  TestKeys keys(map.header().test_count);
  for (const TestId id : map.batch_tests(batch)) {
    const TestRecord test = map.test(id);
    if (test.unseen) continue;
    keys.at(id) = log.test(test.id);
    log.results[keys[id]] = test.result;
  }
  return keys;
}

void copy_listings(const ImpactMap& map, const TestKeys& keys, EvidenceLog& log) {
  for (const ListedFolder& listed : map.listed_folders()) {
    const auto add = [&](EvidenceLog::TestKey test) {
      log.add(test, log.path(listed.folder.empty() ? "." : listed.folder), Touch::listed);
    };
    if (listed.outside_tests) add(EvidenceLog::outside_tests);
    for (const TestId test : listed.tests) {
      if (keys.at(test) != 0) add(keys[test]);
    }
  }
}

std::vector<std::string> paths_that_differ(const ImpactMap& map, const Snapshot& snapshot) {
  std::vector<std::string> paths;
  for (NodeId file = 0; file < map.header().file_count; ++file) {
    const std::optional<NodeId> here = snapshot.find(map.path(file));
    if (here && snapshot.files[*here].version != map.version(file))
      paths.emplace_back(map.path(file));
  }
  for (const Snapshot::File& file : snapshot.files) {
    if (file.committed != FileVersion{} && !map.find_file(file.path)) paths.push_back(file.path);
  }
  return paths;
}

std::vector<Evidence> read_map(const std::filesystem::path& path, const Snapshot& snapshot) {
  const ImpactMap map = open_map(path);
  if (map.header().commit != snapshot.commit) {
    throw Failure(fmt::format("{} is a map of commit {:.12}, not of {:.12}", path.string(),
                              map.header().commit, snapshot.commit),
                  fmt::format("merge maps of one commit, and pass --commit {:.12} or check it out",
                              map.header().commit));
  }
  std::vector<Evidence> sources = evidence_of(map, snapshot.root, path.string());
  const std::vector<std::string> stale_paths = paths_that_differ(map, snapshot);
  for (Evidence& source : sources) source.stale_paths = stale_paths;
  return sources;
}

// Taking *.db by name keeps a damaged part from being passed over in silence.
bool is_map(std::string_view name, const std::string& path) {
  return name.ends_with(".db") || (starts_like_sqlite(start_of(path)) && looks_like_map(path));
}

}  // namespace

std::vector<Evidence> evidence_of(const ImpactMap& map, const std::filesystem::path& repository,
                                  const std::string& label) {
  std::vector<Evidence> sources;
  std::vector<TestKeys> keys;
  for (const Batch& batch : map.header().batches) {
    Evidence& evidence = sources.emplace_back(Evidence{.label = label,
                                                       .suite = batch.suite,
                                                       .runner = batch.runner,
                                                       .origin = batch.origin,
                                                       .traced_opens = batch.traced_opens,
                                                       .isolated = batch.isolated,
                                                       .lossy = batch.lossy,
                                                       .shard = batch.shard,
                                                       .built_at = map.header().built_at});
    EvidenceLog& log = evidence.logs.emplace_back();
    if (batch.origin == Origin::imports_only) {
      evidence.folder = repository / batch.scope;
      keys.emplace_back();
      continue;
    }
    copy_listings(map, keys.emplace_back(copy_tests(map, keys.size(), log)), log);
  }
  for (NodeId file = 0; file < map.header().file_count; ++file) {
    for (const uint32_t batch : map.node(file).measured_by) {
      copy_file(map, file, keys.at(batch), sources[batch].logs[0]);
    }
  }
  for (const std::string_view input : map.own_inputs()) {
    for (Evidence& source : sources) source.input_files.push_back(repository / input);
  }
  return sources;
}

std::vector<Evidence> evidence_of_other_suites(const std::filesystem::path& path,
                                               const std::string& suite, const Snapshot& snapshot) {
  try {
    if (open_map(path).header().commit != snapshot.commit) return {};
    std::vector<Evidence> sources = read_map(path, snapshot);
    std::erase_if(sources, [&](const Evidence& source) {
      return source.suite.empty() || source.suite == suite;
    });
    return sources;
  } catch (const UnusableMap&) {
    return {};  // Suites that a map lacks run whole.
  }
}

std::vector<Evidence> read_maps(const ReadRequest& request) {
  const ReportSet set(request, {"map", "testsift map", is_map});
  std::vector<Evidence> sources;
  for (const Report& report : set.reports) {
    try {
      std::ranges::move(read_map(report.path, request.snapshot), std::back_inserter(sources));
    } catch (const UnusableMap& error) {
      refuse_if_other_format(report.path, "map");
      throw Failure(fmt::format("{}: {}", report.path, error.what()), "build it again");
    }
  }
  std::ranges::copy(set.evidence.input_files, std::back_inserter(sources.at(0).input_files));
  return sources;
}

}  // namespace testsift
