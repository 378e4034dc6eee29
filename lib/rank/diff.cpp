#include "lib/rank/diff.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/base/text.h"
#include "lib/rank/words.h"
#include "lib/select/line_diff.h"

namespace testsift::rank {
namespace {

constexpr size_t most_files = 200;
constexpr size_t most_places = 100;  // In one file.
constexpr size_t largest_text = size_t{1} << 20;

using Lines = std::vector<std::string_view>;

std::string if_source(std::optional<std::string> text) {
  const bool is_source = text && text->size() <= largest_text && text->find('\0') == text->npos;
  return is_source ? std::move(*text) : "";
}

// Indentation shows nesting in any language that is laid out for people.
std::vector<std::string> scopes_at(const Lines& lines, size_t index) {
  std::vector<std::string> scopes;
  size_t depth = std::string_view::npos;
  for (size_t above = std::min(index + 1, lines.size()); above-- > 0 && depth > 0;) {
    const size_t indent = lines[above].find_first_not_of(" \t");
    // The `) -> int:` that ends a signature belongs to the line that began it.
    if (indent >= depth || contains(")]#/*", lines[above].substr(indent, 1))) continue;
    depth = indent;
    const std::string_view name = declared_name(lines[above]);
    if (!name.empty()) scopes.emplace_back(name);
  }
  return scopes;
}

std::string current_text(const std::string& path, const Repository& repository,
                         const std::string& head) {
  if (!head.empty()) {
    const FileVersion version = repository.version_in(head, path);
    return version.is_file() ? if_source(repository.read_blobs({&version.blob, 1}).at(0)) : "";
  }
  // A link could lead out of the repository, and an adviser would be sent what it holds.
  const fs::path file = repository.root() / path;
  std::error_code missing;
  const bool is_readable = fs::is_regular_file(fs::symlink_status(file, missing)) &&
                           fs::canonical(file, missing) == file &&
                           fs::file_size(file, missing) <= largest_text;
  return is_readable ? if_source(try_read_file(file)) : "";
}

}  // namespace

std::vector<EditedPlace> edited_places(std::string_view before, std::string_view after) {
  const Lines old_lines = split_lines(before);
  const Lines new_lines = split_lines(after);
  std::vector<EditedPlace> places;
  for (const Hunk& hunk : diff_lines(old_lines, new_lines)) {
    if (places.size() == most_places) break;
    const bool inserts = hunk.old_start == hunk.old_end;
    EditedPlace& place = places.emplace_back();
    place.lines = inserts ? LineRange{std::max(hunk.old_start, 1U), hunk.old_start + 1}
                          : LineRange{hunk.old_start + 1, hunk.old_end};
    for (uint32_t line = hunk.old_start; line < hunk.old_end; ++line) {
      place.text += fmt::format("-{}\n", old_lines[line]);
    }
    for (uint32_t line = hunk.new_start; line < hunk.new_end; ++line) {
      place.text += fmt::format("+{}\n", new_lines[line]);
    }
    uint32_t first_new = hunk.new_start;
    while (first_new + 1 < hunk.new_end && trim(new_lines[first_new]).empty()) ++first_new;
    place.scopes = inserts ? scopes_at(new_lines, first_new) : scopes_at(old_lines, hunk.old_start);
  }
  return places;
}

std::vector<std::string> measured_texts(std::span<const NodeId> files, const ImpactMap& map,
                                        const Repository& repository) {
  std::vector<size_t> positions;
  std::vector<std::string> blobs;
  for (size_t position = 0; position < files.size(); ++position) {
    FileVersion version = map.version(files[position]);
    if (!version.is_file() || version.blob.empty()) continue;
    positions.push_back(position);
    blobs.push_back(std::move(version.blob));
  }
  std::vector<std::optional<std::string>> contents = repository.read_blobs(blobs);
  std::vector<std::string> texts(files.size());
  for (size_t i = 0; i < positions.size(); ++i) {
    texts[positions[i]] = if_source(std::move(contents[i]));
  }
  return texts;
}

std::vector<FileDiff> read_diff(const Verdict& verdict, const ImpactMap& map,
                                const Repository& repository, const std::string& head) {
  std::vector<FileDiff> diff;
  std::vector<NodeId> mapped;
  for (const ChangeVerdict& change : verdict.changes) {
    if (diff.size() == most_files) break;
    if (change.reason.code == Code::ignored || change.reason.code == Code::comments) continue;
    diff.push_back({change.reason.path, map.find_file(change.reason.path), change.is_drift});
    if (diff.back().file) mapped.push_back(*diff.back().file);
  }
  std::vector<std::string> texts = measured_texts(mapped, map, repository);
  auto next_text = texts.begin();
  for (FileDiff& each : diff) {
    if (each.file) each.measured_text = std::move(*next_text++);
    each.places = edited_places(each.measured_text, current_text(each.path, repository, head));
  }
  return diff;
}

}  // namespace testsift::rank
