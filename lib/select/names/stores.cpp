#include "lib/select/names/stores.h"

#include <algorithm>

#include "lib/base/lists.h"

namespace testsift {
namespace {

bool may_store_in_module(const SourceStatement& statement) {
  return has_callee(statement) ||
         std::ranges::any_of(statement.mentions, [](const Mention& mention) {
           return mention.way == Way::global_member &&
                  (mention.use == Use::stored || mention.use == Use::operand);
         });
}

}  // namespace

std::vector<Mention> stores_of(const SourceFile& file, uint32_t function, Sources& sources) {
  const Function& outline = file.outline_of(function);
  const bool shares = outline.sharing != Sharing::none && !outline.writes_to_closure_only;
  const bool has_sign = shares && !outline.is_wrapped;
  std::vector<Mention> stores;
  std::vector<Mention> values;
  bool stores_through_local = false;
  for (uint32_t index = function + 1; index < file.code[function].end; ++index) {
    const SourceStatement& statement = file.code[index];
    const bool is_store = has_sign && holds(outline.storing_lines, statement.lines.first) &&
                          statement.form == Form::simple;
    const bool may_store =
        is_store || has_callee(statement) || (shares && outline.storing_lines.empty());
    // `self.rate = copy.copy(rate)` stores nothing in copy, and `sys.stdout` is no member of ours.
    const auto is_elsewhere = [&](const Mention& mention) {
      if (mention.way == Way::global_member) return sources.has_foreign_roots_only(file, index);
      return mention.way == Way::variable && !may_store_in_module(statement) &&
             sources.is_foreign(file, file.code.names.at(mention.name));
    };
    const size_t count_before = stores.size();
    for (const Mention& mention : statement.mentions) {
      if (mention.way > Way::global_member || is_elsewhere(mention)) continue;
      const bool is_rooted = mention.way != Way::local_member;
      if (may_store && (mention.use == Use::stored || (is_rooted && mention.use == Use::operand))) {
        stores.push_back(mention);
      } else if (is_rooted && (mention.use == Use::whole || mention.use == Use::operand)) {
        values.push_back(mention);
      }
    }
    stores_through_local |= is_store && stores.size() == count_before;
  }
  // `table = TABLE`, and later `table[key] = value`.
  if (stores_through_local || (has_sign && stores.empty())) append(stores, values);
  sort_distinct(stores);
  return stores;
}

}  // namespace testsift
