#include "lib/select/blocks.h"

#include <algorithm>

#include "lib/base/lists.h"

namespace testsift {
namespace {

bool holds_hoisted(const Statements& code, uint32_t index) {
  const auto within = std::span(code.list).subspan(index, code[index].end - index);
  return std::ranges::any_of(within, [](const auto& inner) { return inner.is(Trait::hoisted); });
}

// Without the braces, whose lines are shared with code that runs whether or not the block does.
LineSet lines_inside(const Statements& code, uint32_t block) {
  LineSet lines;
  for (const uint32_t child : code.children(block)) lines.add(code[child].lines);
  return lines;
}

}  // namespace

std::optional<std::vector<TestId>> runners_of_edited_blocks(const Statements& measured,
                                                            std::span<const Revision> revisions,
                                                            const LineEvidence& evidence) {
  std::vector<uint32_t> blocks;
  for (const Revision& revision : revisions) {
    for (const Difference& difference : revision.differences) {
      const bool is_added = difference.kind == Difference::Kind::added;
      if (is_added ? holds_hoisted(revision.statements, difference.other)
                   : holds_hoisted(measured, difference.measured)) {
        return std::nullopt;
      }
      blocks.push_back(difference.parent);
    }
  }
  if (blocks.empty()) return std::nullopt;
  sort_distinct(blocks);

  std::vector<TestId> runners;
  for (uint32_t block : blocks) {
    // A compiler may leave a block no line of its own, so that it only seems not to have run.
    std::vector<TestId> found;
    for (; found.empty() && block != 0; block = measured[block].parent) {
      if (measured[block].form == Form::block) {
        found = evidence.tests_that_ran(lines_inside(measured, block));
      }
    }
    if (found.empty()) return std::nullopt;
    append(runners, found);
  }
  sort_distinct(runners);
  return runners;
}

}  // namespace testsift
