#include "cmd/parser_usage.h"

#include <algorithm>

#include "lib/base/text.h"

namespace testsift {
namespace {

std::vector<std::string> names_of(const std::set<CLI::Option*>& options) {
  std::vector<std::string> names;
  names.reserve(options.size());
  for (const CLI::Option* option : options) names.push_back(option->get_name());
  std::ranges::sort(names);
  return names;
}

usage::Option usage_of(const CLI::Option& declared) {
  usage::Option option{.summary = declared.get_description(),
                       .needs = names_of(declared.get_needs()),
                       .excludes = names_of(declared.get_excludes()),
                       .is_required = declared.get_required(),
                       .repeats = declared.get_items_expected_max() > 1,
                       .is_common = declared.get_group() == common_options};
  for (const std::string& name : declared.get_snames()) option.flags.push_back("-" + name);
  for (const std::string& name : declared.get_lnames()) option.flags.push_back("--" + name);
  if (option.is_positional()) {
    option.placeholder = declared.get_name(true);
  } else if (declared.get_items_expected_max() > 0) {
    const std::string type = declared.get_type_name();
    const size_t list = type.find(":{");
    option.placeholder = type.substr(0, list);
    if (list != std::string::npos) {
      std::string_view rest = std::string_view(type).substr(list + 2);
      for (const auto choice : split(take_until(rest, '}'), ','))
        option.choices.emplace_back(choice);
    }
  }
  return option;
}

std::string path_of(const CLI::App& app) {
  const CLI::App* parent = app.get_parent();
  return parent == nullptr ? app.get_name() : path_of(*parent) + " " + app.get_name();
}

}  // namespace

usage::Command usage_of(const CLI::App& app) {
  usage::Command command{.name = app.get_name(),
                         .path = path_of(app),
                         .summary = app.get_description(),
                         .notes = app.get_footer()};
  for (const CLI::Option* option : app.get_options()) command.options.push_back(usage_of(*option));
  for (const CLI::App* below : app.get_subcommands({}))
    command.commands.push_back(usage_of(*below));
  return command;
}

}  // namespace testsift
