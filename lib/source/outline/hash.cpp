#include "lib/source/outline/hash.h"

#include <algorithm>

#include "lib/base/hash.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

// Tags above any grammar's symbols.
enum Tag : uint16_t {
  node_end = 0xFF00,
  loose_text,
  space,
  line_break,
  attached_comment,
  detached_comment,
  leading_line,
  plain_body,
  yielding_body,
};

constexpr std::string_view spaces = " \t\n\f\v";

int bracket_step(Node token, std::string_view text) {
  if (text.size() != 1 || ts_node_is_named(token.raw())) return 0;
  return static_cast<int>(contains("([{", text)) - static_cast<int>(contains(")]}", text));
}

}  // namespace

void SyntaxHasher::add(uint16_t tag, std::string_view text, Sink sink) {
  // The length keeps `ab`,`c` apart from `a`,`bc`. Three bytes hold that of any source.
  const char head[] = {static_cast<char>(tag), static_cast<char>(tag >> 8),
                       static_cast<char>(text.size()), static_cast<char>(text.size() >> 8),
                       static_cast<char>(text.size() >> 16)};
  if (sink != Sink::body) declarations_.append(head, sizeof head).append(text);
  if (sink != Sink::declaration) body_.append(head, sizeof head).append(text);
}

void SyntaxHasher::add_text_until(uint32_t end, bool verbatim, Sink sink) {
  if (end <= offset_) return;
  const std::string_view text = source_.substr(offset_, end - offset_);
  offset_ = end;
  if (verbatim || text.find_first_not_of(spaces) != std::string_view::npos) {
    add(loose_text, text, sink);
  }
}

void SyntaxHasher::open(Node node, Sink sink) {
  add(ts_node_symbol(node.raw()), "", sink);
}

void SyntaxHasher::close(Sink sink) {
  add(node_end, "", sink);
}

void SyntaxHasher::add_token(Node token, std::string_view text, Sink sink) {
  if (gap_matters_ && !last_token_.empty() && !text.empty()) {
    const std::string_view between(last_token_.end(), text.begin());
    const Gap gap{last_token_, text, contains(between, "\n"), open_brackets_ > 0};
    if (!between.empty() && gap_matters_(gap)) add(gap.breaks_line ? line_break : space, "", sink);
  }
  add(ts_node_symbol(token.raw()), text, sink);
  offset_ = token.start() + text.size();
  open_brackets_ += bracket_step(token, text);
  if (!text.empty()) last_token_ = text;
}

void SyntaxHasher::add_comment(Node comment, CommentUse use, Sink sink) {
  offset_ = comment.end();
  if (use == CommentUse::prose) return;
  // A blank line parts a directive from what it would apply to, as with a cgo preamble.
  const std::string_view rest = source_.substr(offset_);
  const bool detached =
      std::ranges::count(rest.substr(0, rest.find_first_not_of(spaces)), '\n') > 1;
  if (use == CommentUse::directive && sink == Sink::body) sink = Sink::both;
  // Before any code, some count only as the first comment or on the first lines.
  if (last_token_.empty()) add(leading_line, std::to_string(comment.lines().first), sink);
  add(detached ? detached_comment : attached_comment, comment.text(), sink);
}

uint64_t SyntaxHasher::end_body(bool yields) {
  add(yields ? yielding_body : plain_body, "", Sink::declaration);
  const uint64_t hash = hash_bytes(body_);
  body_.clear();
  return hash;
}

uint64_t SyntaxHasher::declaration_hash() const {
  return hash_bytes(declarations_);
}

}  // namespace testsift
