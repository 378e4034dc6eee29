#include "config/config.h"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <set>

#include "lib/base/encoding.h"
#include "lib/base/failure.h"
#include "lib/base/files.h"
#include "lib/base/json_text.h"
#include "lib/base/lists.h"
#include "lib/base/paths.h"
#include "lib/base/suggest.h"
#include "lib/base/text.h"
#include "lib/runners/runner.h"

namespace testsift {
namespace {

using Json = nlohmann::json;

constexpr std::string_view defaults_text =
#include "config/defaults.json.inc"
    ;
constexpr std::string_view schema_text =
#include "config/schema.json.inc"
    ;
constexpr size_t largest_config = size_t{4} << 20;
constexpr int deepest_nesting = 64;

bool is_comment(std::string_view key) {
  return key.starts_with('_') || key.starts_with('$') || key.starts_with("//");
}

// The parser would keep the last of two equal keys, and so drop the first one's rules unseen.
Json parse_json(const std::string& text) {
  std::vector<std::set<std::string>> open_objects;
  const auto check = [&](int depth, Json::parse_event_t event, Json& parsed) {
    if (depth > deepest_nesting)
      throw Failure(fmt::format("it is nested over {} levels deep", deepest_nesting),
                    "is it the right file?");
    if (event == Json::parse_event_t::object_start) open_objects.emplace_back();
    if (event == Json::parse_event_t::object_end) open_objects.pop_back();
    if (event != Json::parse_event_t::key) return true;
    const auto key = parsed.get<std::string>();
    if (!is_comment(key) && !open_objects.back().insert(key).second) {
      throw Failure(fmt::format("the key \"{}\" appears twice", key), "merge the two into one");
    }
    return true;
  };
  try {
    return Json::parse(as_strict_json(text), check);
  } catch (const Json::exception& error) {
    std::string_view message = error.what();
    take_until(message, ' ');
    throw Failure(std::string(message), "fix the JSON, and save it as UTF-8");
  }
}

void check_keys(const Json& object, std::string_view what, const char* schema_pointer) {
  if (!object.is_object()) {
    throw Failure(fmt::format("{} is not a JSON object", what), "see docs/config.md");
  }
  static const Json schema = Json::parse(schema_text);
  const Json& known = schema.at(Json::json_pointer(schema_pointer));
  for (const auto& [key, value] : object.items()) {
    if (is_comment(key) || known.contains(key)) continue;
    std::vector<std::string> names;
    for (const auto& property : known.items()) names.push_back(property.key());
    throw Failure(fmt::format("{} has the unknown key \"{}\"", what, key),
                  fmt::format("did you mean \"{}\"?", nearest_name(key, names)));
  }
}

[[noreturn]] void wrong_type(std::string_view key, std::string_view wanted,
                             std::string_view example) {
  throw Failure(fmt::format("\"{}\" must be {}", key, wanted),
                fmt::format("write it as \"{}\": {}", key, example));
}

std::string required_text(const Json& object, const std::string& key) {
  if (!object.contains(key) || !object[key].is_string()) wrong_type(key, "a string", "\"...\"");
  return object[key];
}

std::vector<std::string> texts_at(const Json& object, const std::string& key) {
  if (!object.contains(key)) return {};
  const Json& list = object[key];
  const auto is_text = [](const Json& item) {
    return item.is_string() && !item.get_ref<const std::string&>().empty();
  };
  if (!list.is_array() || !std::all_of(list.begin(), list.end(), is_text)) {
    wrong_type(key, "a list of non-empty strings", "[\"...\"]");
  }
  return list;
}

// People write `./src/*`, `/src/*` and `src\*`, none of which would fit a git path.
std::string as_git_path(std::string_view typed) {
  std::string path(trim(typed));
  std::ranges::replace(path, '\\', '/');
  if (path.starts_with("./")) path.erase(0, 2);
  if (path.starts_with('/')) path.erase(0, 1);
  return path;
}

// fnmatch would take these for plain text, and the rule would silently never apply.
void refuse_other_dialects(std::string_view pattern) {
  const auto refuse = [&](std::string_view problem, const char* cure) {
    throw Failure(fmt::format("the pattern \"{}\" {}", pattern, problem), cure);
  };
  if (pattern.starts_with('!')) {
    refuse(
        "starts with `!`, which does not negate",
        "narrow the other patterns, or use \"always_run\"; for a name with `!`, start with `./`");
  }
  const std::string_view braced = pattern.substr(std::min(pattern.rfind('{'), pattern.size()));
  if (contains(braced, "}") && braced.find(',') < braced.find('}')) {
    refuse("lists choices in braces", "write one pattern for each; for a brace itself, write `?`");
  }
}

void add_path_pattern(Patterns& patterns, std::string_view typed) {
  if (trim(typed).empty()) throw Failure("a path pattern is blank", "remove it");
  refuse_other_dialects(typed);
  const std::string pattern = as_git_path(typed);
  patterns.add(pattern.empty() || pattern.ends_with('/') ? pattern + '*' : pattern);
}

void add_paths(Patterns& patterns, const Json& object, const std::string& key) {
  for (const std::string& pattern : texts_at(object, key)) add_path_pattern(patterns, pattern);
}

void add_verbatim(Patterns& patterns, const Json& object, const std::string& key) {
  for (const std::string& pattern : texts_at(object, key)) patterns.add(pattern);
}

const Runner& runner_named(const std::string& name) {
  if (const Runner* runner = find_runner(name)) return *runner;
  std::vector<std::string> names;
  for (const Runner& runner : all_runners()) names.push_back(runner.name());
  throw Failure(fmt::format("there is no runner \"{}\"", name),
                fmt::format("choose one of {}", fmt::join(names, ", ")));
}

std::string command_at(const Json& object, const std::string& key) {
  if (object.contains(key) && object[key].is_string()) return object[key];
  std::vector<std::string> words = texts_at(object, key);
  for (std::string& word : words) word = shell_quoted(word);
  return fmt::format("{}", fmt::join(words, " "));
}

Suite parse_suite(const Json& object) {
  check_keys(object, "a suite", "/$defs/suite/properties");
  const Runner& runner = runner_named(required_text(object, "runner"));
  Suite suite{.name = required_text(object, "name"),
              .runner = runner.name(),
              .family = runner.convention.family,
              .command = command_at(object, "command"),
              .list = command_at(object, "list")};
  if (suite.name.empty()) wrong_type("name", "a non-empty string", "\"api\"");
  if (object.contains("root"))
    suite.root = join_path("", as_git_path(required_text(object, "root")));
  if (is_under(suite.root.value_or(""), "..")) {
    wrong_type("root", "a folder of the repository", "\"services/api\"");
  }
  if (object.contains("depends_on")) suite.depends_on = texts_at(object, "depends_on");
  add_paths(suite.tests, object, "tests");
  add_paths(suite.exclude, object, "exclude");
  return suite;
}

std::vector<Suite> parse_suites(const Json& list) {
  if (!list.is_array()) wrong_type("suites", "a list", R"([{"name": "api", "runner": "pytest"}])");
  std::vector<Suite> suites;
  std::vector<std::string> names;
  for (const Json& object : list) {
    const std::string& name = suites.emplace_back(parse_suite(object)).name;
    if (holds(names, name)) {
      throw Failure(fmt::format("two suites are named \"{}\"", name), "rename one");
    }
    names.push_back(name);
  }
  for (const Suite& suite : suites) {
    for (const std::string& other : suite.depends_on.value_or(std::vector<std::string>{})) {
      if (holds(names, other)) continue;
      throw Failure(
          fmt::format("the suite \"{}\" depends on the unknown \"{}\"", suite.name, other),
          fmt::format("did you mean \"{}\"?", nearest_name(other, names)));
    }
  }
  return suites;
}

std::vector<DeclaredLink> parse_links(const Json& object) {
  if (!object.is_object()) wrong_type("links", "an object", R"({"db/*.sql": ["tests/db/*"]})");
  std::vector<DeclaredLink> links;
  for (const auto& [path, tests] : object.items()) {
    // A path may start with `_` or `$` too, so only its value marks such a key as a comment.
    if (is_comment(path) && !tests.is_array()) continue;
    DeclaredLink& link = links.emplace_back();
    add_path_pattern(link.paths, path);
    add_verbatim(link.tests, object, path);
  }
  return links;
}

Rules default_rules() {
  const Json defaults = Json::parse(defaults_text);
  Rules rules{.max_age_days = defaults["max_age_days"]};
  add_verbatim(rules.always_run, defaults, "always_run");
  add_verbatim(rules.default_ignore, defaults, "ignore");
  add_verbatim(rules.fixture_folders, defaults, "fixture_folders");
  add_verbatim(rules.data_files, defaults, "data_files");
  add_verbatim(rules.litter, defaults, "litter");
  add_verbatim(rules.report_litter, defaults, "report_litter");
  for (const Runner& runner : all_runners()) rules.conventions.push_back(runner.convention);
  return rules;
}

void apply_run_policy(const Json& config, Rules& rules) {
  const Json every = config.value("full_suite_every", Json(0U));
  if (!every.is_number_unsigned() || every > UINT32_MAX) {
    wrong_type("full_suite_every", "a whole number, 0 or more", "20");
  }
  rules.full_suite_every = every;
  add_verbatim(rules.quarantine, config, "quarantine");
  if (config.contains("quarantine_score")) {
    const Json& score = config["quarantine_score"];
    if (!score.is_number() || score < 0 || score > 1) {
      wrong_type("quarantine_score", "a number from 0 to 1", "0.05");
    }
    rules.quarantine_score = score;
  }
}

void apply_config(const Json& config, Rules& rules) {
  check_keys(config, "the config", "/properties");
  add_paths(rules.always_run, config, "always_run");
  add_paths(rules.ignore, config, "ignore");
  add_paths(rules.trust_coverage, config, "trust_coverage");
  add_verbatim(rules.always_select, config, "always_select");
  for (const std::string& prefix : texts_at(config, "generated")) {
    rules.generated.push_back(as_git_path(prefix));
  }
  if (config.contains("links")) rules.links = parse_links(config["links"]);
  if (config.contains("suites")) rules.suites = parse_suites(config["suites"]);
  if (config.contains("max_age_days")) {
    const Json& days = config["max_age_days"];
    if (!days.is_number() || days < 0) wrong_type("max_age_days", "a number, 0 or more", "14");
    rules.max_age_days = days;
  }
  apply_run_policy(config, rules);
}

}  // namespace

Rules parse_rules(std::string_view text, std::string_view label) {
  const std::string utf8 = is_utf16(text) ? utf16_to_utf8(text, label) : std::string(text);
  Rules rules = default_rules();
  try {
    if (text.size() > largest_config) throw Failure("it is over 4 MB", "is it the right file?");
    apply_config(parse_json(utf8), rules);
  } catch (const Failure& failure) {
    throw Failure(fmt::format("{}: {}", label, failure.what()), failure.cure());
  }
  return rules;
}

Rules load_rules(const fs::path& repository, const fs::path& chosen) {
  fs::path path = chosen;
  for (const char* name : {".testsift.json", ".testpick.json"}) {
    if (path.empty() && fs::exists(fs::symlink_status(repository / name))) path = repository / name;
  }
  if (path.empty()) return default_rules();
  const std::string text = read_file(path);
  const std::string inside = fs::weakly_canonical(path).lexically_relative(repository);
  const bool is_inside = !is_under(inside, "..");
  Rules rules = parse_rules(text, is_inside ? inside : path.string());
  if (is_inside) rules.config_path = inside;
  return rules;
}

}  // namespace testsift
