#include "lib/merge/build_map.h"

#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <future>
#include <thread>

#include "lib/base/failure.h"
#include "lib/base/lists.h"
#include "lib/base/paths.h"
#include "lib/store/map_reader.h"
#include "lib/store/map_writer.h"

namespace testsift {
namespace {

// A slip of `--map` must not cost the user their coverage or their source.
void refuse_to_overwrite_input(const BuildRequest& request, std::span<const Evidence> evidence) {
  std::error_code absent;
  const fs::file_status status = fs::status(request.map_path, absent);
  if (!fs::exists(status) || looks_like_map(request.map_path)) return;
  const auto is_the_map = [&](const fs::path& input) {
    return fs::equivalent(input, request.map_path, absent);
  };
  const bool is_input = std::ranges::any_of(evidence, [&](const Evidence& source) {
    return std::ranges::any_of(source.input_files, is_the_map);
  });
  const std::string inside = request.repository.locate(request.map_path).value_or("");
  const std::optional<NodeId> file = request.snapshot.find(inside);
  const bool is_tracked = file && request.snapshot.files[*file].committed != FileVersion{} &&
                          without_extension(name_of(inside)) != "impact";
  if (!is_input && !is_tracked && fs::is_regular_file(status)) return;
  throw Failure(fmt::format("{} is not a map, and would be overwritten", request.map_path.string()),
                "pass --map the name of a new file");
}

}  // namespace

MergeSummary build_map(const BuildRequest& request, std::span<const Evidence> evidence) {
  return build_map(request, [&] { return evidence; });
}

MergeSummary build_map(const BuildRequest& request,
                       const std::function<std::span<const Evidence>()>& gather) {
  std::packaged_task<SourceIndex(std::stop_token)> index_source([&](const std::stop_token& stop) {
    return SourceIndex(request.repository, request.snapshot, request.map_path, request.listener,
                       stop);
  });
  std::future<SourceIndex> indexed = index_source.get_future();
  const std::jthread indexer(std::move(index_source));

  const std::span<const Evidence> evidence = gather();
  refuse_to_overwrite_input(request, evidence);
  std::vector<std::string> go_scopes;
  for (const Evidence& source : evidence) {
    if (source.origin != Origin::imports_only) continue;
    go_scopes.push_back(request.snapshot.locate(source.folder).value_or(""));
  }
  sort_distinct(go_scopes);
  SourceIndex source = indexed.get();
  source.finish_graph(go_scopes);
  // What the readers freed lies in their threads' shares of the heap.
  malloc_trim(0);

  MergeSummary summary;
  write_map(request.map_path, [&](ColumnSink& sink) {
    summary = merge(
        {request.snapshot, request.rules, source, evidence, request.root, request.listener}, sink);
  });
  return summary;
}

}  // namespace testsift
