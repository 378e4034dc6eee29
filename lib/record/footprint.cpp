#include "lib/record/footprint.h"

namespace testsift {

void Footprint::add(const Footprint& other) {
  for (const auto& [file, lines] : other.ran) ran[file].add(lines);
  ran_anywhere.insert(other.ran_anywhere.begin(), other.ran_anywhere.end());
  loaded.insert(other.loaded.begin(), other.loaded.end());
  opened.insert(other.opened.begin(), other.opened.end());
  listed.insert(other.listed.begin(), other.listed.end());
  traced.add(other.traced);
}

void Footprint::write(const fs::path& root, EvidenceLog::TestKey test, EvidenceLog& log) const {
  const auto key = [&](const std::string& path) {
    return log.path(path.empty() ? root.native() : root.native() + "/" + path);
  };
  for (const auto& [file, lines] : ran) {
    if (!lines.empty() && !ran_anywhere.contains(file)) log.add(test, key(file), Touch::ran, lines);
  }
  for (const std::string& file : ran_anywhere) log.add(test, key(file), Touch::ran);
  for (const std::string& file : loaded) log.add(test, key(file), Touch::loaded);
  for (const std::string& file : opened) log.add(test, key(file), Touch::opened);
  for (const std::string& folder : listed) log.add(test, key(folder), Touch::listed);
  add_file_uses(traced, root, test, log);
}

}  // namespace testsift
