#include "lib/suites/line_moves.h"

#include <algorithm>
#include <map>

#include "lib/base/text.h"

namespace testsift {
namespace {

struct Region {
  LineSet lines;
  std::vector<std::string_view> text;
};

// By function name, with "" for the rest. A function on one line has a region without lines.
using Regions = std::map<std::string, Region>;

Regions regions_of(const OutlinedText& file) {
  const std::vector<std::string_view> lines = split_lines(file.text);
  const auto count = std::max<uint32_t>(lines.size(), file.outline.line_count);
  Regions regions;
  std::vector<Region*> region_by_line(count + 1, &regions[""]);
  for (const Function& function : file.outline.functions) {
    Region& region = regions[function.name];
    for (uint32_t line = function.body.first; line <= std::min(function.body.last, count); ++line) {
      region_by_line[line] = &region;
    }
  }
  for (uint32_t line = 1; line <= count; ++line) {
    region_by_line[line]->lines.add(line);
    if (line <= lines.size()) region_by_line[line]->text.push_back(lines[line - 1]);
  }
  return regions;
}

// The new lines in which an edited region's code may be. It may have been renamed, or have
// crossed between a body of its own and the line that declares it.
LineSet destinations(const std::string& name, const Regions& before, const Regions& after) {
  const auto same = after.find(name);
  if (!name.empty() && same != after.end() && !same->second.lines.empty())
    return same->second.lines;
  LineSet lines = after.at("").lines;
  for (const auto& [other_name, region] : after) {
    const auto old = before.find(other_name);
    const bool is_new = old == before.end();
    if (name.empty() ? !is_new && old->second.lines.empty() : is_new) lines.add(region.lines);
  }
  return lines;
}

}  // namespace

LineMoves::LineMoves(const OutlinedText& before, const OutlinedText& after) {
  const Regions old_regions = regions_of(before);
  // After a syntax error the old functions are unknown, so any line may be in any new one.
  const bool was_parsed = before.outline.parse == Parse::parsed;
  const Regions new_regions = regions_of(was_parsed ? after : OutlinedText{after.text});
  for (const auto& [name, region] : old_regions) {
    const std::vector<uint32_t> old_lines = region.lines.list();
    const auto same = new_regions.find(name);
    const bool is_unchanged = same != new_regions.end() && same->second.text == region.text &&
                              same->second.lines.list().size() == old_lines.size();
    if (!is_unchanged) {
      edited_.push_back({region.lines, destinations(name, old_regions, new_regions)});
      continue;
    }
    const std::vector<uint32_t> new_lines = same->second.lines.list();
    places_.resize(std::max<size_t>(places_.size(), region.lines.last() + 1));
    for (size_t index = 0; index < old_lines.size(); ++index) {
      places_[old_lines[index]] = new_lines[index];
    }
  }
}

LineSet LineMoves::apply(const LineSet& old_lines) const {
  LineSet moved;
  for (const uint32_t line : old_lines.list()) {
    if (line < places_.size() && places_[line] != 0) moved.add(places_[line]);
  }
  for (const EditedRegion& region : edited_) {
    if (old_lines.overlaps(region.before)) moved.add(region.after);
  }
  return moved;
}

}  // namespace testsift
