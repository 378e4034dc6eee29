// Where a file's lines went in an edit, erring towards too many.
//
// A line diff will not do: given two functions with the same body, it may pair the old lines of
// one with the new lines of the other. So lines move within their region, which is the body of
// the functions of one name, or else the rest of the file. In a region whose text is unchanged
// each line has its place. In any other, a line stands for the whole region.
#pragma once

#include <string_view>
#include <vector>

#include "lib/model/lines.h"
#include "lib/model/outline.h"

namespace testsift {

struct OutlinedText {
  std::string_view text;  // Empty if it is lost.
  Outline outline;
};

class LineMoves {
 public:
  LineMoves(const OutlinedText& before, const OutlinedText& after);

  [[nodiscard]] LineSet apply(const LineSet& old_lines) const;

 private:
  struct EditedRegion {
    LineSet before;
    LineSet after;
  };

  std::vector<uint32_t> places_;  // By old line. 0 for one in an edited region.
  std::vector<EditedRegion> edited_;
};

}  // namespace testsift
