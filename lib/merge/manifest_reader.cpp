#include "lib/merge/manifest_reader.h"

#include <map>

#include "lib/base/paths.h"

namespace testsift {

std::function<std::string(NodeId)> manifest_reader(std::span<const std::string_view> paths,
                                                   ReadFiles read_files) {
  return [paths, read = std::move(read_files),
          known = std::map<NodeId, std::string>()](NodeId wanted) mutable {
    if (!known.contains(wanted)) {
      std::vector<NodeId> namesakes;
      for (NodeId file = 0; file < paths.size(); ++file) {
        if (name_of(paths[file]) == name_of(paths[wanted])) namesakes.push_back(file);
      }
      std::vector<std::optional<std::string>> texts = read(namesakes);
      for (size_t i = 0; i < texts.size(); ++i) {
        known[namesakes[i]] = std::move(texts[i]).value_or("");
      }
    }
    return known.at(wanted);
  };
}

}  // namespace testsift
