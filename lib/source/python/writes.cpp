#include "lib/source/python/writes.h"

#include <cctype>

#include "lib/base/text.h"
#include "lib/source/outline/words.h"

namespace testsift {
namespace {

// Null unless it is a member or an item of something.
Node owner_of(Node access) {
  if (access.type() == "attribute") return access.field("object");
  return access.type() == "subscript" ? access.field("value") : Node();
}

void add_owners_in(Node target, std::vector<Node>& objects) {
  target.walk([&](Node node) {
    const Node owner = owner_of(node);
    if (owner) objects.push_back(owner);
    return !owner;
  });
}

}  // namespace

Node dropped_call_of(Node statement) {
  if (statement.type() != "expression_statement") return {};
  Node value = statement.named_child(0);
  if (value.type() == "await") value = value.named_child(0);
  return value.type() == "call" ? value : Node();
}

std::vector<Node> objects_changed_by(Node statement) {
  std::vector<Node> objects;
  if (statement.type() == "delete_statement") add_owners_in(statement, objects);
  if (const Node call = dropped_call_of(statement)) {
    const Node callee = call.field("function");
    const Node object = is_listed(callee.text(), "setattr delattr")
                            ? call.field("arguments").named_child(0)
                            : owner_of(callee);
    if (object) objects.push_back(object);
  } else if (statement.type() == "expression_statement") {
    for (Node step = statement.named_child(0); step.type().ends_with("assignment");
         step = step.field("right")) {
      add_owners_in(step.field("left"), objects);
    }
  }
  return objects;
}

Node start_of(Node access) {
  while (const Node owner = owner_of(access)) access = owner;
  return access;
}

bool makes_new_object(Node expression) {
  const std::string_view type = expression.type();
  if (type != "call")
    return is_listed(type, "list dictionary set") || contains(type, "comprehension");
  const std::string_view name = last_name(expression.field("function").text());
  return is_listed(name, "list dict set sorted copy deepcopy defaultdict deque __new__") ||
         (!name.empty() && std::isupper(static_cast<unsigned char>(name.front())) != 0);
}

}  // namespace testsift
