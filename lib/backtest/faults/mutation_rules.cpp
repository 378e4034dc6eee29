#include "lib/backtest/faults/mutation_rules.h"

#include <algorithm>
#include <array>
#include <utility>

namespace testsift::backtest {
namespace {

using enum NameSource;
using enum Place;

constexpr auto swaps = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"+", "-"},        {"-", "+"},        {"*", "+"},        {"/", "*"},       {"%", "*"},
    {"==", "!="},      {"!=", "=="},      {"===", "!=="},    {"!==", "==="},   {"<", ">="},
    {"<=", "<"},       {">", "<="},       {">=", ">"},       {"&&", "||"},     {"||", "&&"},
    {"and", "or"},     {"or", "and"},     {"is", "is not"},  {"is not", "is"}, {"in", "not in"},
    {"not in", "in"},  {"??", "&&"},      {"+=", "-="},      {"-=", "+="},     {"true", "false"},
    {"false", "true"}, {"True", "False"}, {"False", "True"},
});

constexpr std::string_view python_stub = "def {0}(*args, **kwargs): return None";

const MutationRules python = {
    .functions = "function_definition",
    .classes = "class_definition",
    .bases = "argument_list",
    .calls = "call decorator",
    .variables = "assignment",
    .sharing_signs =
        "cache lru_cache cached_property global __init_subclass__ __set_name__ "
        "__new__ mcs scope setUpClass setup_class setup_module",
    .rewrites =
        {
            {"number", "integer float", "({0} + 1)"},
            {"string", "string_content", "X{0}"},
            {"None", "none", "1", "default_parameter typed_default_parameter assignment"},
            {"negated condition", "if_statement elif_clause", "not ({0})", "", "condition"},
            {"removed statement", "expression_statement raise_statement return_statement", "pass"},
            {"removed import", "import_statement import_from_statement", "pass"},
            {"removed decorator", "decorator", "@(lambda plain: plain)"},
            {"removed function", "function_definition", "{0}_gone", "", "name"},
            {"removed base", "class_definition", "()", "", "superclasses"},
            {"default", "default_parameter typed_default_parameter", "not ({0})", "", "value"},
            {"renamed parameter", "default_parameter typed_default_parameter", "{0}_", "", "name"},
            {"argument", "keyword_argument", "None", "", "value"},
            {"value", "assignment", "None", "", "right"},
            {"entry", "pair", "None", "", "value"},
            {"annotation", "type", "bytes", "assignment typed_parameter"},
            {"early return", "function_definition", "return None\n{1}{0}", "", "body"},
            {"unreachable yield", "function_definition", "{0}\n{1}return\n{1}yield", "", "body"},
            {"added assignment", "assignment", "{0}; {2} = None", "expression_statement"},
        },
    .additions =
        {
            {"shadowed builtin", end_of_file, mentioned, python_stub,
             "len isinstance getattr hasattr sorted min max any all enumerate zip range repr next "
             "iter sum reversed callable map open issubclass"},
            {"redefined function", end_of_file, in_scope, python_stub},
            {"rebound variable", end_of_file, variables, "{0} = None"},
            {"override", end_of_class, inherited, python_stub},
            {"overridden attribute", end_of_class, inherited, "{0} = None"},
            {"dispatched method", end_of_class, siblings, python_stub},
            {"special method", end_of_class, missing, python_stub,
             "__eq__ __bool__ __getattr__ __setattr__ __str__ __iter__ __hash__"},
            {"patched class", end_of_file, own_members, "{1}.{0} = None"},
        },
};

constexpr std::string_view script_method = "{0}() {{ return undefined; }}";

const MutationRules javascript = {
    .functions =
        "function_declaration function_expression generator_function_declaration "
        "arrow_function method_definition",
    .classes = "class_declaration abstract_class_declaration",
    .bases = "class_heritage",
    .calls = "call_expression new_expression decorator",
    .variables = "variable_declarator",
    .sharing_signs = "cache cached memo memoize once instance globalThis beforeAll",
    .rewrites =
        {
            {"number", "number", "({0} + 1)"},
            {"string", "string_fragment", "X{0}"},
            {"pattern", "regex_pattern", "X{0}"},
            {"negated condition", "if_statement ternary_expression", "(!({0}))", "", "condition"},
            {"removed statement", "expression_statement throw_statement return_statement", ";"},
            {"removed import", "import_statement", ";"},
            {"removed decorator", "decorator", ""},
            {"removed base", "class_heritage", ""},
            {"removed export", "export_specifier", "{0} as gone"},
            {"removed function", "function_declaration method_definition", "{0}Gone", "", "name"},
            {"default", "assignment_pattern", "undefined", "", "right"},
            {"default", "required_parameter", "undefined", "", "value"},
            {"value", "variable_declarator pair public_field_definition field_definition",
             "undefined", "", "value"},
            {"annotation", "type_annotation", ": never"},
            {"early return", "statement_block", "{{ return; {0} }}",
             "function_declaration method_definition arrow_function"},
        },
    .additions =
        {
            {"shadowed builtin", end_of_file, mentioned, "function {0}() {{}}",
             "String Number Boolean Object Array JSON Math Error Map Set Date RegExp URL Promise "
             "parseInt isNaN encodeURI encodeURIComponent decodeURIComponent"},
            {"shadowed export", end_of_file, exported, "export function {0}() {{}}", "",
             "export *"},
            {"override", end_of_class, inherited, script_method},
            {"dispatched method", end_of_class, siblings, script_method},
            {"special method", end_of_class, missing, script_method, "toString toJSON valueOf"},
            {"patched class", end_of_file, own_members, "{1}.prototype.{0} = undefined;"},
        },
};

const MutationRules go = {
    .functions = "function_declaration method_declaration func_literal",
    .classes = "type_spec",
    .calls = "call_expression",
    .variables = "var_spec",
    .sharing_signs = "init TestMain Once OnceValue once cache",
    .rewrites =
        {
            {"number", "int_literal float_literal", "({0} + 1)"},
            {"string", "interpreted_string_literal_content raw_string_literal_content", "X{0}"},
            {"negated condition", "if_statement", "!({0})", "", "condition"},
            {"removed statement",
             "expression_statement assignment_statement inc_statement defer_statement",
             "if false {{ {0} }}", "block statement_list"},
            {"removed entry", "literal_value", "{{}}", "composite_literal"},
            {"removed method", "method_declaration", "{0}Gone", "", "name"},
        },
    .additions =
        {
            {"shadowed constant", end_of_file, mentioned, "const {0} = 0 != 0", "true"},
            {"shadowed builtin", end_of_file, mentioned,
             "func {0}[T any](list []T, _ ...T) []T {{ return list }}", "append"},
            {"shadowed builtin", end_of_file, mentioned, "func {0}(any) int {{ return 0 }}", "len"},
            {"added init", end_of_file, variables,
             "func wipe[T any](value *T) {{ *value = *new(T) }}\n\nfunc init() {{ wipe(&{0}) }}"},
            {"special method", end_of_file, missing, "func ({1}) {0}() string {{ return \"X\" }}",
             "String Error"},
            {"special method", end_of_file, missing,
             "func ({1}) {0}() ([]byte, error) {{ return []byte(\"0\"), nil }}", "MarshalJSON"},
        },
};

const MutationRules ruby = {
    .functions = "method singleton_method",
    .classes = "class",
    .bases = "superclass",
    .calls = "call",
    .sharing_signs = "inherited included extended",
    .rewrites =
        {
            {"number", "integer float", "({0} + 1)"},
            {"string", "string_content", "X{0}"},
            {"negated condition", "if unless if_modifier unless_modifier", "!({0})", "",
             "condition"},
            {"removed statement", "call assignment return", "nil", "body_statement then program"},
            {"removed base", "superclass", ""},
            {"default", "optional_parameter keyword_parameter", "nil", "", "value"},
        },
};

const MutationRules java = {
    .functions = "method_declaration constructor_declaration lambda_expression",
    .classes = "class_declaration",
    .bases = "superclass",
    .calls = "method_invocation object_creation_expression",
    .sharing_signs = "BeforeAll BeforeClass getInstance computeIfAbsent",
    .rewrites =
        {
            {"number", "decimal_integer_literal", "({0} + 1)"},
            {"string", "string_fragment", "X{0}"},
            {"negated condition", "if_statement", "(!{0})", "", "condition"},
            {"removed statement", "expression_statement", ";", "block"},
            {"removed annotation", "marker_annotation annotation", ""},
        },
};

const MutationRules rust = {
    .functions = "function_item closure_expression",
    .calls = "call_expression",
    .sharing_signs = "const OnceLock OnceCell LazyLock get_or_init",
    .rewrites =
        {
            {"number", "integer_literal", "({0} + 1)"},
            {"string", "string_content", "X{0}"},
            {"negated condition", "if_expression", "!({0})", "", "condition"},
            {"removed statement", "expression_statement", "if false {{ {0} }}", "block"},
        },
};

}  // namespace

const MutationRules* mutation_rules_for(Family family) {
  static constexpr std::array<const MutationRules*, family_count> by_family = {
      nullptr, &python, &javascript, &go, &ruby, &java, &rust, nullptr};
  return by_family.at(static_cast<size_t>(family));
}

std::string_view swap_for(std::string_view token) {
  const auto* found = std::ranges::find(swaps, token, &decltype(swaps)::value_type::first);
  return found == swaps.end() ? "" : found->second;
}

}  // namespace testsift::backtest
