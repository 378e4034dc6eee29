#include "lib/rank/test_texts.h"

#include <algorithm>
#include <map>

#include "lib/base/lists.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/rank/order.h"

namespace testsift::rank {
namespace {

constexpr size_t most_containers = 300;
constexpr size_t longest_text = 4000;
constexpr uint32_t longest_header = 60;  // Lines of decorators, parameters and docstring.

// The candidates of one file or package, which are neighbours.
struct Container {
  size_t first = 0;
  size_t end = 0;
  float best_score = 0;
};

std::vector<Container> likeliest_containers(const Candidates& candidates) {
  const Scores scores = default_scores(candidates.rows);
  std::vector<Container> containers;
  for (size_t index = 0; index < candidates.size(); ++index) {
    if (index == 0 || candidates.rows[index].file != candidates.rows[index - 1].file) {
      containers.push_back({index, index, scores[index]});
    }
    containers.back().end = index + 1;
    containers.back().best_score = std::max(containers.back().best_score, scores[index]);
  }
  std::ranges::stable_sort(containers, std::greater(), &Container::best_score);
  containers.resize(std::min(containers.size(), most_containers));
  return containers;
}

// The file itself, or a Go package's test files.
std::vector<NodeId> files_of(std::string_view container, const ImpactMap& map) {
  if (const std::optional<NodeId> file = map.find_file(container)) return {*file};
  if (!is_under(container, ".")) return {};
  const std::string folder = join_path("", container);
  std::vector<NodeId> files;
  for (NodeId file = map.first_file_from(folder.empty() ? "" : folder + '/');
       map.is_file(file) && is_under(map.path(file), folder); ++file) {
    const std::string_view path = map.path(file);
    if (folder_of(path) == folder && path.ends_with("_test.go")) files.push_back(file);
  }
  return files;
}

// "TestCart::test_total" as outlines spell it.
std::string function_name_of(std::string_view id) {
  std::string name(name_in(without_parameters(id)));
  for (size_t at = name.find("::"); at != name.npos; at = name.find("::")) name.replace(at, 2, ".");
  return name;
}

std::string_view last_part_of(std::string_view name) {
  return name.substr(name.rfind('.') + 1);
}

class TestFile {
 public:
  TestFile(Outline outline, std::string_view text)
      : outline_(std::move(outline)), text_(text), lines_(split_lines(text)) {
    uint32_t previous_end = 0;
    for (const Function& function : outline_.functions) {
      if (function.body.first == 0) continue;
      const LineRange range = {header_start(function.body.first, previous_end), function.body.last};
      ranges_[function.name] = range;
      // For a test that is inherited, or named after its module.
      ranges_.try_emplace(last_part_of(function.name), range);
      previous_end = function.body.last;
    }
  }

  [[nodiscard]] std::optional<LineRange> find(std::string_view id) const {
    const std::string name = function_name_of(id);
    if (name.empty()) return LineRange{1, highest_line};
    auto found = ranges_.find(name);
    if (found == ranges_.end()) found = ranges_.find(last_part_of(name));
    return found == ranges_.end() ? std::nullopt : std::optional(found->second);
  }

  [[nodiscard]] std::string text_of(LineRange range) const {
    if (range.first > lines_.size()) return "";
    const char* start = lines_[range.first - 1].data();
    const char* end = range.last < lines_.size() ? lines_[range.last].data() : text_.end();
    return std::string(trim({start, end}).substr(0, longest_text));
  }

 private:
  [[nodiscard]] uint32_t header_start(uint32_t body, uint32_t previous_end) const {
    uint32_t start = std::max(previous_end + 1, body > longest_header ? body - longest_header : 1);
    // What precedes a file's first function is mostly imports.
    for (uint32_t line = start; previous_end == 0 && line + 1 < body && line <= lines_.size();
         ++line) {
      if (lines_[line - 1].empty()) start = line;
    }
    while (start < body && start <= lines_.size() && lines_[start - 1].empty()) ++start;
    return start;
  }

  Outline outline_;
  std::string_view text_;
  std::vector<std::string_view> lines_;
  std::map<std::string_view, LineRange> ranges_;  // The keys are the outline's.
};

bool edits(const FileDiff& diff, LineRange range) {
  return !diff.is_drift && std::ranges::any_of(diff.places, [&](const EditedPlace& place) {
    // An insertion at a function's edge is more often a new function.
    const bool inserts = place.text.starts_with('+');
    return inserts && range.last != highest_line
               ? range.holds(place.lines.first) && range.holds(place.lines.last)
               : place.lines.first <= range.last && range.first <= place.lines.last;
  });
}

void locate_tests(Candidates& candidates, const Container& container, const TestFile& file,
                  const FileDiff* diff) {
  for (size_t index = container.first; index < container.end; ++index) {
    Candidate& test = candidates.tests[index];
    Row& row = candidates.rows[index];
    const std::optional<LineRange> range = test.is_known() ? file.find(test.id) : std::nullopt;
    if (!range) continue;
    test.line = range->first;
    if (index == container.first || candidates.rows[index - 1].function != row.function) {
      test.text = file.text_of(*range);
    }
    if (diff != nullptr && edits(*diff, *range)) row[Signal::edited] = 1;
  }
}

void sort_by_line(Candidates& candidates) {
  Order order = listed_order(candidates.size());
  std::ranges::stable_sort(order, {}, [&](uint32_t index) {
    return std::pair(candidates.rows[index].file, candidates.tests[index].line);
  });
  Candidates sorted;
  for (const uint32_t index : order) {
    sorted.tests.push_back(std::move(candidates.tests[index]));
    sorted.rows.push_back(std::move(candidates.rows[index]));
  }
  candidates = std::move(sorted);
}

}  // namespace

void add_test_texts(Candidates& candidates, std::span<const FileDiff> diff, const ImpactMap& map,
                    const Repository& repository) {
  std::vector<NodeId> files;
  std::vector<Container> owners;  // Of each file.
  for (const Container& container : likeliest_containers(candidates)) {
    append(files, files_of(container_of(candidates.tests[container.first].id), map));
    owners.resize(files.size(), container);
  }
  const std::vector<std::string> texts = measured_texts(files, map, repository);
  for (size_t i = 0; i < files.size(); ++i) {
    const auto changed = std::ranges::find(diff, std::optional(files[i]), &FileDiff::file);
    locate_tests(candidates, owners[i], TestFile(map.outline(files[i]), texts[i]),
                 changed == diff.end() ? nullptr : &*changed);
  }
  sort_by_line(candidates);
}

}  // namespace testsift::rank
