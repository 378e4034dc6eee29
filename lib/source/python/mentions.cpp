#include "lib/source/python/mentions.h"

#include <algorithm>
#include <cctype>

#include "lib/base/text.h"
#include "lib/source/outline/words.h"

namespace testsift {
namespace {

bool is_type_test(Node arguments, Node call, Node argument) {
  return is_listed(call.field("function").text(), "isinstance issubclass") &&
         arguments.named_child(1) == argument;
}

}  // namespace

Use use_of(const Ancestors& ancestor, size_t level) {
  const Node expression = ancestor(level);
  const Node parent = ancestor(level + 1);
  const std::string_view type = parent.type();
  if (type == "decorator" || (type == "call" && parent.field("function") == expression)) {
    return Use::called;
  }
  if (type == "subscript" && parent.field("value") == expression) {
    // `class Stack(Base[int])` derives from Base.
    return use_of(ancestor, level + 1) == Use::inherited ? Use::inherited : Use::operand;
  }
  if (type == "attribute")
    return parent.field("attribute").text() == "__dict__" ? Use::whole : Use::operand;
  if (is_listed(type, "assignment augmented_assignment for_statement")) {
    return parent.field("left") == expression ? Use::stored : Use::whole;
  }
  if (is_listed(type, "delete_statement pattern_list tuple_pattern list_pattern")) {
    return Use::stored;
  }
  if (type == "except_clause") return Use::tested;
  if (is_listed(type, "tuple as_pattern")) {
    return use_of(ancestor, level + 1) == Use::tested ? Use::tested : Use::whole;
  }
  if (type != "argument_list") return Use::whole;
  const Node owner = ancestor(level + 2);
  if (owner.type() == "class_definition") return Use::inherited;
  if (parent.named_child(0) == expression && names_member_in_text(owner)) return Use::operand;
  return is_type_test(parent, owner, expression) ? Use::tested : Use::whole;
}

bool is_plain_string(Node node) {
  return node.type() == "string" && node.named_children().size() == 3 &&
         node.named_child(1).type() == "string_content";
}

bool names_member_in_text(Node call) {
  return is_listed(last_name(call.field("function").text()),
                   "getattr hasattr setattr delattr object") &&
         is_plain_string(call.field("arguments").named_child(1));
}

Node root_of(Node attribute) {
  while (attribute.type() == "attribute") attribute = attribute.field("object");
  return attribute.type() == "identifier" ? attribute : Node();
}

bool is_dotted_path(std::string_view text) {
  return std::ranges::all_of(text, [](char letter) {
    return is_word_character(letter) || letter == '.' || letter == ':';
  });
}

std::vector<std::string_view> names_in(std::string_view text) {
  std::vector<std::string_view> names;
  const auto is_in_name = [](char letter) { return is_word_character(letter) && letter != '$'; };
  for (const auto* at = text.begin(); at != text.end();) {
    const auto* start = std::find_if(at, text.end(), is_in_name);
    at = std::find_if_not(start, text.end(), is_in_name);
    if (start == at) break;
    if (std::isdigit(static_cast<unsigned char>(*start)) == 0) names.emplace_back(start, at);
    // The `n` of `\nname` belongs to the escape.
    if (start != text.begin() && start[-1] == '\\' && at - start > 1) {
      names.emplace_back(start + 1, at);
    }
  }
  return names;
}

}  // namespace testsift
