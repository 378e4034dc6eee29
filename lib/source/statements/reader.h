// Cuts a syntax tree into statements and hashes each. A language may add what it knows of names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lib/base/interner.h"
#include "lib/model/statements.h"
#include "lib/source/outline/grammar.h"

namespace testsift {

class StatementReader {
 public:
  // Which hash of the open statement some syntax goes into.
  enum class Part : uint8_t { code, notes, neither };

  StatementReader(Node root, const OutlineRules& rules);
  StatementReader(const StatementReader&) = delete;
  StatementReader& operator=(const StatementReader&) = delete;
  virtual ~StatementReader() = default;

  Statements read();

 protected:
  // Called on each node but comments, before it is hashed. It opens the statements.
  virtual void enter(Node node) = 0;
  virtual void leave(Node /*node*/) {}
  // Whether the node's type counts, beside its children.
  [[nodiscard]] virtual bool shapes_hash(Node /*node*/) const { return true; }

  // 0 is the node being visited, and 1 its parent. Null above the root.
  [[nodiscard]] Node ancestor(size_t levels) const;
  [[nodiscard]] size_t depth() const { return open_.size(); }  // In statements.
  [[nodiscard]] Part part() const { return frames_.back().part; }

  // These last until the node being visited ends.
  void open(Form form);
  void set_part(Part part) { frames_.back().part = part; }

  // The innermost open statement, or one that many levels above it.
  SourceStatement& statement(size_t levels = 0);
  void add_to_hash(std::string_view text, size_t levels = 0);
  void bind(std::string_view name, size_t levels = 0);
  void mention(std::string_view name, Way way, Use use);

 private:
  struct Frame {
    Node node;
    Part part = Part::code;
    bool is_verbatim = false;
    bool opens = false;
  };
  struct OpenStatement {
    uint32_t index = 0;
    std::string code;
    std::string notes;
  };

  bool visit(Node node);
  void depart();
  void take_text_until(uint32_t end);
  void close();

  Node root_;
  const RuledGrammar& grammar_;
  Statements statements_;
  Interner names_;
  std::vector<Frame> frames_;
  std::vector<OpenStatement> open_;
  uint32_t offset_ = 0;
};

// For languages whose names are not followed: their blocks alone.
Statements read_blocks(Node root, const OutlineRules& rules);

}  // namespace testsift
