#include "lib/changes/edits.h"

#include <algorithm>

#include "lib/base/lists.h"
#include "lib/base/parallel.h"
#include "lib/model/soundness.h"
#include "lib/select/decide.h"
#include "lib/source/facts.h"

namespace testsift {
namespace {

// Texts to compare for one change. Gathering them all first takes one git call.
struct Comparison {
  Change* change;
  Outline outline;
  std::string measured_blob;             // Only with no grammar.
  std::vector<std::string> other_blobs;  // An empty one is the file on disk.
  std::string current_blob;
  std::string_view statements_cell;
};

using Texts = std::map<std::string, std::optional<std::string>>;

Texts read_texts(std::span<const Comparison> comparisons, const Repository& repository) {
  std::vector<std::string> blobs;
  for (const Comparison& comparison : comparisons) {
    blobs.push_back(comparison.measured_blob);
    append(blobs, comparison.other_blobs);
  }
  sort_distinct(blobs);
  std::vector<std::optional<std::string>> contents = repository.read_blobs(blobs);
  Texts texts;
  for (size_t i = 0; i < blobs.size(); ++i) texts.emplace(blobs[i], std::move(contents[i]));
  return texts;
}

void compare_parsed(const Comparison& comparison, std::string_view text, bool is_current) {
  Edit& edit = comparison.change->edit;
  const bool has_statements = !comparison.statements_cell.empty();
  SourceFacts facts =
      read_facts(comparison.change->path, text, {.imports = false, .statements = has_statements});
  add_outline_differences(edit, comparison.outline, facts.outline);
  if (facts.statements.list.empty()) return;
  std::vector<Difference> differences =
      diff_statements(decoded_sound<Statements>(comparison.statements_cell), facts.statements);
  edit.revisions.push_back({std::move(facts.statements), std::move(differences),
                            newly_sharing_functions(comparison.outline, facts.outline),
                            is_current});
}

// It has nothing to differ from, but what it stores is followed by names.
void read_new_file(Change& change, std::string_view text) {
  SourceFacts facts = read_facts(change.path, text, {.imports = false, .statements = true});
  if (facts.statements.list.empty()) return;
  change.edit.revisions.push_back({.statements = std::move(facts.statements), .is_current = true});
}

void compare(const Comparison& comparison, const Texts& texts, const Repository& repository) {
  const std::string& path = comparison.change->path;
  Edit& edit = comparison.change->edit;
  const bool has_grammar = comparison.outline.parse != Parse::no_grammar;
  const std::optional<std::string>& measured = texts.at(comparison.measured_blob);
  if (measured) edit.lines.emplace();

  for (const std::string& blob : comparison.other_blobs) {
    const std::optional<std::string> other =
        blob.empty() ? try_read_file(repository.root() / path) : texts.at(blob);
    if (!comparison.change->file) {
      read_new_file(*comparison.change, other.value_or(""));
    } else if (!other) {
      edit.kind = EditKind::throughout;
    } else if (has_grammar) {
      compare_parsed(comparison, *other, blob == comparison.current_blob);
    } else if (other != measured) {
      edit.kind = std::max(edit.kind, EditKind::lines);
      if (measured) add_line_differences(*edit.lines, *measured, *other);
    }
  }
  if (measured && edit.kind >= EditKind::throughout)
    add_line_differences(*edit.lines, *measured, "");
}

// Settles what modes and ids alone can, and returns the work that is left.
std::optional<Comparison> plan(Change& change, const PathHistory& history, const ImpactMap& map,
                               bool may_parse) {
  const FileVersion measured = map.version(*change.file);
  Edit& edit = change.edit;
  Comparison comparison{&change};
  bool is_comparable =
      measured.is_file() && !measured.blob.empty() && !history.is_named && may_parse;
  for (const FileVersion& version : history.versions) {
    is_comparable &= version.is_file();
    edit.mode_changed |= version.exists() && version.mode != measured.mode;
    if (version.blob != measured.blob) comparison.other_blobs.push_back(version.blob);
  }
  sort_distinct(comparison.other_blobs);
  if (change.exists()) edit.kind = is_comparable ? EditKind::mode : EditKind::throughout;
  if (!is_comparable) comparison.other_blobs.clear();

  comparison.outline = map.outline(*change.file);
  if (comparison.outline.parse != Parse::no_grammar) {
    comparison.current_blob = history.versions.back().blob;
    comparison.statements_cell = map.statements_cell(*change.file);
    if (is_comparable && map.header().facts_version == facts_version) return comparison;
    edit.kind = std::max(edit.kind, EditKind::throughout);
    return std::nullopt;
  }
  const NodeRecord record = map.node(*change.file);
  if (((record.touched_by_tests | record.touched_outside) & Touches::lines) != 0) {
    comparison.measured_blob = measured.blob;
    return comparison;
  }
  if (!comparison.other_blobs.empty()) edit.kind = EditKind::lines;
  return std::nullopt;
}

}  // namespace

std::vector<Change> list_changes(const ChangeSet& changes) {
  std::vector<Change> listed;
  for (const auto& [path, history] : changes) {
    const EditKind kind = !history.versions.back().exists()    ? EditKind::deleted
                          : !history.versions.front().exists() ? EditKind::added
                                                               : EditKind::throughout;
    listed.push_back(
        {.path = path, .family = family_of(path), .is_drift = history.is_drift(), .edit = {kind}});
  }
  return listed;
}

std::vector<Change> describe_changes(const ChangeSet& changes, const Repository& repository,
                                     const ImpactMap& map, const Rules& rules) {
  std::vector<Change> described = list_changes(changes);
  const bool may_parse = is_worth_parsing(described, map, rules);
  const bool has_recording =
      std::ranges::count(map.header().batches, Origin::recorded, &Batch::origin) != 0;
  std::vector<Comparison> comparisons;
  for (Change& change : described) {
    change.file = map.find_file(change.path);
    if (!change.file) {
      change.edit.kind = std::max(change.edit.kind, EditKind::added);
      if (may_parse && has_recording && change.exists() && change.family == Family::python) {
        comparisons.push_back(
            {.change = &change, .other_blobs = {changes.at(change.path).versions.back().blob}});
      }
    } else if (std::optional<Comparison> comparison =
                   plan(change, changes.at(change.path), map, may_parse)) {
      comparisons.push_back(std::move(*comparison));
    }
  }
  const Texts texts = read_texts(comparisons, repository);
  parallel_for(comparisons.size(),
               [&](size_t index, size_t) { compare(comparisons[index], texts, repository); });
  return described;
}

}  // namespace testsift
