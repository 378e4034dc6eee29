#include "lib/source/statements/reader.h"

#include "lib/base/bytes.h"
#include "lib/base/lists.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

class BlockReader : public StatementReader {
 public:
  using StatementReader::StatementReader;

 private:
  static bool is_block(Node node) {
    return is_listed(node.type(), "program statement_block source_file block statement_list");
  }

  void enter(Node node) override {
    if (is_block(node)) {
      open(Form::block);
    } else if (is_block(ancestor(1)) && ts_node_is_named(node.raw())) {
      open(Form::simple);
    }
    // JavaScript's `var` and functions in blocks, and Go's labels, belong to the whole function.
    const bool is_var = node.type() == "var" && ancestor(1).type() != "var_declaration";
    if (is_var || is_listed(node.type(),
                            "function_declaration generator_function_declaration "
                            "labeled_statement")) {
      statement().traits |= Trait::hoisted;
    }
  }
};

}  // namespace

StatementReader::StatementReader(Node root, const OutlineRules& rules)
    : root_(root), grammar_(RuledGrammar::of(ts_node_language(root.raw()), rules)), frames_(1) {}

Statements StatementReader::read() {
  root_.walk([this](Node node) { return visit(node); }, [this] { depart(); });
  for (uint32_t name = 0; name < names_.size(); ++name) statements_.names.push_back(names_[name]);
  return std::move(statements_);
}

Node StatementReader::ancestor(size_t levels) const {
  return levels < frames_.size() ? frames_[frames_.size() - 1 - levels].node : Node();
}

bool StatementReader::visit(Node node) {
  take_text_until(node.start());
  const Frame parent = frames_.back();
  const NodeKind& kind = grammar_.kind_of(node);
  frames_.push_back({node, parent.part, parent.is_verbatim || kind.is(Role::verbatim)});
  if (!parent.is_verbatim && (kind.is(Role::comment) || node.type() == "line_continuation")) {
    set_part(Part::neither);
    return false;
  }
  if (open_.empty()) open(Form::block);
  enter(node);
  if (shapes_hash(node)) add_to_hash(encoded(ts_node_symbol(node.raw())));
  frames_.back().is_verbatim |= ts_node_child_count(node.raw()) == 0 && node != root_;
  return true;
}

void StatementReader::depart() {
  const Frame frame = frames_.back();
  take_text_until(frame.node.end());
  if (shapes_hash(frame.node)) add_to_hash({});
  leave(frame.node);
  if (frame.opens) close();
  frames_.pop_back();
}

// Takes a token, or what the grammar leaves between two.
void StatementReader::take_text_until(uint32_t end) {
  if (end <= offset_) return;
  const std::string_view text = root_.source().substr(offset_, end - offset_);
  offset_ = end;
  if (frames_.back().is_verbatim || !trim(text).empty()) add_to_hash(text);
}

void StatementReader::open(Form form) {
  if (!std::exchange(frames_.back().opens, true)) {
    statements_.list.push_back(
        {.parent = open_.empty() ? 0 : open_.back().index, .lines = ancestor(0).lines()});
    open_.push_back({.index = static_cast<uint32_t>(statements_.list.size() - 1)});
  }
  statement().form = form;
}

void StatementReader::close() {
  SourceStatement& closed = statement();
  closed.end = statements_.list.size();
  // A block is the same block whatever it holds.
  if (closed.form != Form::block) closed.hash = hash_bytes(open_.back().code);
  if (!open_.back().notes.empty()) closed.notes_hash = hash_bytes(open_.back().notes);
  sort_distinct(closed.mentions);
  open_.pop_back();
}

SourceStatement& StatementReader::statement(size_t levels) {
  return statements_.list[open_.at(open_.size() - 1 - levels).index];
}

void StatementReader::add_to_hash(std::string_view text, size_t levels) {
  if (part() == Part::neither || open_.empty()) return;
  OpenStatement& target = open_.at(open_.size() - 1 - levels);
  put(part() == Part::code ? target.code : target.notes, text);
}

void StatementReader::bind(std::string_view name, size_t levels) {
  statement(levels).binds.push_back(names_.intern(name));
}

void StatementReader::mention(std::string_view name, Way way, Use use) {
  if (part() == Part::neither) return;
  statement().mentions.push_back(
      {names_.intern(name), way, part() == Part::notes ? Use::noted : use});
}

Statements read_blocks(Node root, const OutlineRules& rules) {
  return BlockReader(root, rules).read();
}

}  // namespace testsift
