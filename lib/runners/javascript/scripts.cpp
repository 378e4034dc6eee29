#include "lib/runners/javascript/scripts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "lib/base/lists.h"
#include "lib/base/paths.h"
#include "lib/base/patterns.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

constexpr int deepest_reference = 8;  // Scripts may name each other in a circle.

std::string_view program_of(std::string_view word) {
  return without_extension(name_of(word));
}

// Takes one word, with any quoted or bracketed stretches whole.
std::string_view take_word(std::string_view& text) {
  size_t end = text.starts_with("&&") ? 2 : 0;
  std::string closers;
  for (const bool is_operator = end > 0; !is_operator && end < text.size(); ++end) {
    const char letter = text[end];
    const char awaited = closers.empty() ? '\0' : closers.back();
    if (closers.empty() && (std::isspace(static_cast<unsigned char>(letter)) != 0 ||
                            text.substr(end).starts_with("&&"))) {
      break;
    }
    if (!closers.empty() && letter == awaited) {
      closers.pop_back();
    } else if (letter == '\\' && awaited != '\'') {
      ++end;
    } else if ((awaited == '\0' || awaited == ')') && contains("'\"`(", {&letter, 1})) {
      closers += letter == '(' ? ')' : letter;
    }
  }
  const std::string_view word = text.substr(0, end);
  text.remove_prefix(word.size());
  return word;
}

bool is_check(const Step& step) {
  static const Patterns checks = {"*lint",     "lint*",      "*:lint*",    "prettier", "biome",
                                  "xo",        "standard",   "tsd",        "tstyche",  "--noEmit",
                                  "typecheck", "type-check", "test:type*", "check",    "check:*"};
  return runner_of(step).empty() &&
         std::ranges::any_of(step, [](const std::string& word) { return checks.matches(word); });
}

Step without_coverage_wrapper(Step step) {
  const auto wrapper = std::ranges::find_if(
      step, [](const std::string& word) { return is_one_of(word, {"c8", "nyc"}); });
  const auto program = std::find_if(wrapper, step.end(), [](const std::string& word) {
    return is_one_of(word, {"node", "tsx", "jest", "vitest", "npm", "pnpm", "yarn"});
  });
  if (program == step.end()) return step;
  const bool through_npx = wrapper != step.begin() && *(wrapper - 1) == "npx";
  step.erase(through_npx ? wrapper - 1 : wrapper, program);
  return step;
}

// The scripts that a step runs, and the words that it adds to them.
struct Reference {
  std::vector<std::string> names;
  Step arguments;
};

Reference scripts_matching(const Step& step, const Scripts& scripts) {
  Reference reference;
  for (std::string_view word : step) {
    if (word.starts_with('"') || word.starts_with('\'')) word = word.substr(1, word.size() - 2);
    const Patterns pattern = {word};
    for (const auto& [name, script] : scripts) {
      if (pattern.matches(name)) reference.names.push_back(name);
    }
  }
  return reference;
}

Reference reference_in(const Step& step, const Scripts& scripts) {
  if (is_one_of(step[0], {"run-s", "run-p", "npm-run-all"})) return scripts_matching(step, scripts);
  if (step.size() < 2 || !runner_of({step[0], step[1]}).empty()) return {};
  const bool has_verb = is_one_of(step[1], {"run", "run-script", "--run", "task"});
  const bool is_manager = is_one_of(step[0], {"npm", "pnpm", "yarn"}) ||
                          (has_verb && is_one_of(step[0], {"bun", "node", "deno"}));
  auto word = step.begin() + (has_verb ? 2 : 1);
  while (word != step.end() && is_one_of(*word, {"-s", "--silent"})) ++word;
  if (!is_manager || word == step.end() || !scripts.contains(*word)) return {};
  Reference reference{.names = {*word}, .arguments = {word + 1, step.end()}};
  const bool has_separator = !reference.arguments.empty() && reference.arguments[0] == "--";
  if (has_separator) reference.arguments.erase(reference.arguments.begin());
  // Without `--` they are npm's own, such as `--workspaces`.
  if (step[0] == "npm" && !has_separator && !reference.arguments.empty()) return {};
  return reference;
}

bool starts_a_runner(const std::vector<Step>& steps) {
  return std::ranges::any_of(steps, [](const Step& step) { return !runner_of(step).empty(); });
}

std::vector<Step> expand_script(const Scripts& scripts, const std::string& name, int depth);

// A script that leads to no runner is left to the package manager.
std::vector<Step> expand_step(const Scripts& scripts, const Step& step, int depth) {
  const Reference reference = reference_in(step, scripts);
  std::vector<Step> steps;
  for (const std::string& name : reference.names) {
    std::ranges::move(expand_script(scripts, name, depth + 1), std::back_inserter(steps));
  }
  if (!starts_a_runner(steps)) return {step};
  std::ranges::copy(reference.arguments, std::back_inserter(steps.back()));
  return steps;
}

std::vector<Step> expand_script(const Scripts& scripts, const std::string& name, int depth) {
  std::vector<Step> steps;
  for (const std::string& part : {"pre" + name, name}) {
    const auto script = scripts.find(part);
    if (script == scripts.end() || depth > deepest_reference) continue;
    for (const Step& step : split_steps(script->second)) {
      std::ranges::move(expand_step(scripts, without_coverage_wrapper(step), depth),
                        std::back_inserter(steps));
    }
  }
  return steps;
}

// With those of the script that npm runs after it.
std::vector<Step> all_test_steps(const Scripts& scripts) {
  for (const std::string name : {"test", "test:unit", "unit", "test:ci", "tests"}) {
    std::vector<Step> steps = expand_script(scripts, name, 0);
    if (!starts_a_runner(steps)) continue;
    append(steps, expand_script(scripts, "post" + name, 0));
    return steps;
  }
  return {};
}

}  // namespace

std::vector<Step> split_steps(std::string_view script) {
  std::vector<Step> steps(1);
  while (!(script = trim(script)).empty()) {
    const std::string_view word = take_word(script);
    if (word == "&&") {
      steps.emplace_back();
    } else {
      steps.back().emplace_back(word);
    }
  }
  std::erase(steps, Step());
  return steps;
}

std::string join_steps(const std::vector<Step>& steps) {
  std::string text;
  for (const Step& step : steps) {
    text += fmt::format("{}{}", text.empty() ? "" : " && ", fmt::join(step, " "));
  }
  return text;
}

std::string_view runner_of(const Step& step) {
  for (size_t index = 0; index < step.size(); ++index) {
    if (contains(step[index], "=")) continue;
    const std::string_view program = program_of(step[index]);
    const bool tests = index + 1 < step.size() && step[index + 1] == "test";
    if (program.ends_with("lint")) break;
    if (program == "jest") return "jest";
    if (program == "vitest") return "vitest";
    if (tests && is_one_of(program, {"react-scripts", "react-app-rewired", "craco"})) return "jest";
    if (tests && program == "deno") return "deno";
    if (tests && program == "bun") return "bun";
    if (is_one_of(program, {"node", "tsx"}) && holds(step, "--test")) return "node";
  }
  return "";
}

std::vector<Step> test_steps(const Scripts& scripts, std::string_view runner) {
  std::vector<Step> steps = all_test_steps(scripts);
  while (!steps.empty() && runner_of(steps.back()) != runner) steps.pop_back();
  std::erase_if(steps, [&](const Step& step) {
    return is_check(step) || !is_one_of(runner_of(step), {"", runner});
  });
  return steps;
}

std::vector<Step> later_steps(const Scripts& scripts) {
  std::vector<Step> steps;
  for (const Step& step : all_test_steps(scripts)) {
    if (!runner_of(step).empty()) {
      steps.clear();
    } else if (!is_check(step)) {
      steps.push_back(step);
    }
  }
  return steps;
}

}  // namespace testsift
