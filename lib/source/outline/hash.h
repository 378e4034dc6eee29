#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "lib/source/outline/rules.h"

namespace testsift {

// Which hashes a piece of syntax goes into.
enum class Sink : uint8_t { declaration, body, both };

// Hashes a tree's shape and tokens, and whatever text the grammar leaves between them, but no
// positions. It is fed in source order, and keeps one body at a time.
class SyntaxHasher {
 public:
  SyntaxHasher(std::string_view source, bool (*gap_matters)(const Gap&))
      : source_(source), gap_matters_(gap_matters) {}

  // Takes the text up to `end` that no node holds. Its spaces count only if `verbatim`.
  void add_text_until(uint32_t end, bool verbatim, Sink sink);
  void open(Node node, Sink sink);
  void close(Sink sink);
  void add_token(Node token, std::string_view text, Sink sink);
  void add_comment(Node comment, CommentUse use, Sink sink);

  uint64_t end_body(bool yields);
  [[nodiscard]] uint64_t declaration_hash() const;

 private:
  void add(uint16_t tag, std::string_view text, Sink sink);

  std::string_view source_;
  bool (*gap_matters_)(const Gap&);
  std::string declarations_;
  std::string body_;
  uint32_t offset_ = 0;
  std::string_view last_token_;
  int open_brackets_ = 0;
};

}  // namespace testsift
