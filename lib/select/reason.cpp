#include "lib/select/reason.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace testsift {
namespace {

constexpr std::string_view rebuild = "build the map again with `testsift build`";
constexpr std::string_view declare =
    "tie it to its tests under \"links\", or list it under \"ignore\" if no test depends on it";

constexpr std::string_view declare_new =
    "build the map again once it is merged, or list it under \"links\" or \"ignore\"";

constexpr auto codes = std::to_array<CodeInfo>({
    {Code::map_missing, "map_missing", "there is no map",
     "make one with `testsift record` or `testsift build --from KIND:PATH`, or pass --map"},
    {Code::map_damaged, "map_damaged", "the map cannot be read", rebuild},
    {Code::map_schema, "map_schema", "the map is of an unknown schema",
     "use the testsift that built it, or build it again"},
    {Code::map_partial, "map_partial", "the map is one shard of a recording",
     "join all the shards with `testsift build --from map:DIR`"},
    {Code::map_too_old, "map_too_old", "the map is too old",
     "build the map again, or raise \"max_age_days\""},
    {Code::map_commit_absent, "map_commit_absent", "the map's commit is not in this clone",
     "fetch it, or build the map at a commit of this history"},
    {Code::map_not_ancestor, "map_not_ancestor", "the map's commit is not an ancestor of this one",
     "merge or rebase onto the map's commit, or use a map from before the branch point"},
    {Code::history_unusable, "history_unusable", "the tests that are failing are unknown", ""},
    {Code::always_run, "always_run", "it can affect any test",
     "keep such changes in pull requests of their own"},
    {Code::unexplained_source, "unexplained_source", "no test is tied to this source file",
     declare},
    {Code::unexplained_file, "unexplained_file", "no test is tied to this file", declare},
    {Code::new_source, "new_source", "the map does not know who uses this new source file",
     declare_new},
    {Code::new_file, "new_file", "the map does not know who uses this new file", declare_new},
    {Code::unmeasured_lines, "unmeasured_lines",
     "the language has no grammar here, and the edit is not confined to lines that tests alone ran",
     "list the file under \"trust_coverage\" if its coverage tells the whole story"},
    {Code::reach_unknown, "reach_unknown", "not every test that depends on it can be named",
     "measure the test files too, or start each test id with its file"},
    {Code::too_many_names, "too_many_names", "too many names depend on the change to follow them",
     "if the map is old, refresh it"},
    {Code::link_matches_nothing, "link_matches_nothing",
     "its entry under \"links\" matches no test", "correct the test patterns"},
    {Code::suite_not_mapped, "suite_not_mapped", "the map has no test of this suite",
     "add its coverage with `testsift build --suite NAME`"},
    {Code::cannot_format, "cannot_format", "a selected test cannot be passed to this runner",
     "use --format json, or start each test id with its file"},

    {Code::ignored, "ignored", "ignored", ""},
    {Code::drift_left_out, "drift_left_out", "left out, as the branch changes only ignored files",
     ""},
    {Code::test_file, "test_file", "a test file, with its importers", ""},
    {Code::new_file_reached, "new_file_reached", "the tests that reach this new file", ""},
    {Code::trusted, "trusted", "the tests that touched it, as its coverage is trusted", ""},
    {Code::linked, "linked", "the tests that the config links to it", ""},
    {Code::touched, "touched", "the tests that touched it", ""},
    {Code::comments, "comments", "only the tests that read it as data", ""},
    {Code::function_bodies, "function_bodies", "the tests that ran the edited functions", ""},
    {Code::edited_lines, "edited_lines", "the tests that ran the edited lines, or reuse their work",
     ""},
    {Code::names, "names", "the tests that ran the edit, or a line that names what it changes", ""},
    {Code::names_end, "names_end", "the reach of a file, as names do not show who is affected", ""},
    {Code::reused_work, "reused_work",
     "its tests, and those of functions that may keep its results", ""},
    {Code::shared_code, "shared_code", "its reach, as its work may be shared between tests", ""},
    {Code::reach, "reach", "its reach: the tests of the file and of all that import it", ""},

    {Code::did_not_pass, "did_not_pass",
     "they failed, were skipped or were cut short when measured", ""},
    {Code::still_failing, "still_failing",
     "they failed in an earlier run, and have not passed since", ""},
    {Code::unseen_test_file, "unseen_test_file", "the map has no evidence of these test files",
     "measure the test files too, as in --cov=src --cov=tests"},
    {Code::starts_processes, "starts_processes", "they start processes whose work was not measured",
     ""},
    {Code::always_select, "always_select", "the config always selects them", ""},
    {Code::load_check, "load_check", "each shows whether its file still loads", ""},

    {Code::drift, "drift", "files changed between the map and the base, and count as changed too",
     "refresh the map to leave them out"},
    {Code::generated, "generated", "generated code changed, so check that its generator was run",
     ""},
    {Code::always_select_matches_nothing, "always_select_matches_nothing",
     "a pattern under \"always_select\" matches no test in the map", "correct or remove it"},
});

}  // namespace

const CodeInfo& info_of(Code code) {
  return *std::ranges::find(codes, code, &CodeInfo::code);
}

std::optional<Code> code_named(std::string_view name) {
  const auto* const found = std::ranges::find(codes, name, &CodeInfo::name);
  return found == codes.end() ? std::nullopt : std::optional(found->code);
}

std::string Reason::message() const {
  const std::string_view meaning = info_of(code).meaning;
  return detail.empty() ? std::string(meaning) : fmt::format("{} ({})", meaning, detail);
}

}  // namespace testsift
