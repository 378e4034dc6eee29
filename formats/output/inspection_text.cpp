#include <fmt/ranges.h>

#include <span>

#include "formats/output/inspection.h"
#include "formats/output/page.h"
#include "formats/output/wording.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

constexpr size_t most_untouched_shown = 50;

void add_ties(Page& page, std::string_view title, std::span<const Tie> list) {
  page.heading(fmt::format("{}: {}", title, list.size()));
  for (const Tie& tie : list) page.line("  {:<6}  {}", tie.how, tie.name);
}

std::string chain_text(const std::vector<std::string>& chain) {
  return fmt::to_string(fmt::join(chain, " <- "));
}

}  // namespace

std::string as_text(const Rules& rules) {
  Page page;
  page.line("Config: {}", rules.config_path.empty() ? "none in the repository" : rules.config_path);
  page.line("max_age_days: {:g}", rules.max_age_days);
  page.heading("Everything runs when the map is missing, damaged, too old or of another history,");
  page.line("and when a changed path is tied to no test and is not ignored.");
  page.wrapped("always_run: a change here runs everything", rules.always_run.list());
  page.wrapped("ignore: a change here selects nothing, unless the map ties the file to a test",
               rules.default_ignore.list());
  page.wrapped("...but those defaults never apply in", rules.fixture_folders.list());
  page.wrapped("ignore, from the config", rules.ignore.list());
  page.wrapped("trust_coverage: an edit here selects just the tests that touched the file",
               rules.trust_coverage.list());
  page.wrapped("always_select: these tests always run", rules.always_select.list());
  page.wrapped("quarantine: these tests do not fail a run", rules.quarantine.list());
  page.wrapped("generated: these prefixes raise the codegen flag", rules.generated);
  page.wrapped("Runner litter: no change while untracked", rules.litter.list());
  page.wrapped("...and, outside fixture folders", rules.report_litter.list());
  if (!rules.links.empty()) page.heading("links");
  for (const DeclaredLink& link : rules.links) {
    page.line("  {} selects {}", link.paths.list()[0], fmt::join(link.tests.list(), ", "));
  }
  if (!rules.suites.empty()) page.heading("suites");
  for (const Suite& suite : rules.suites) {
    page.line(
        "  {}: {}, owns {}, depends on {}", suite.name, suite.runner,
        suite.root ? *suite.root + "/" : "no path",
        suite.depends_on ? fmt::format("[{}]", fmt::join(*suite.depends_on, ", ")) : "all others");
  }
  return page.finish();
}

std::string as_text(const FileExplanation& file) {
  Page page;
  page.line("{}{}", file.path, file.is_mapped ? "" : " is not in the map");
  if (file.ran_outside_tests) page.line("Part of it ran outside any test, or in set-up.");
  if (file.is_mapped) add_ties(page, "Tests that touched it", file.tests);
  if (!file.importers.empty()) page.heading(fmt::format("Imported by: {}", file.importers.size()));
  for (const std::string& importer : file.importers) page.line("  {}", importer);

  const ChangeVerdict& effect = file.effect;
  page.heading(
      file.is_changed
          ? fmt::format("Its current edit ({}) selects {}", edit_of(effect), count_of(effect))
          : fmt::format("It is unchanged. A change throughout would select {}", count_of(effect)));
  page.line("  {}",
            sentence_for({effect.reason.code, "", effect.reason.detail, effect.reason.cure}));
  for (const Route& route : effect.routes) {
    page.line("  {}", chain_text(route.chain));
    for (const std::string& test : route.tests) page.line("      {}", test);
  }
  return page.finish();
}

std::string as_text(const TestExplanation& test) {
  Page page;
  page.line("{}{}", test.id,
            test.test_count > 1 ? fmt::format(" ({} tests)", test.test_count) : "");
  if (test.result.outcome != Outcome::unknown)
    page.line("Outcome when measured: {}", name_of(test.result.outcome));
  if (test.result.microseconds) page.line("Duration: {}", duration_text(*test.result.microseconds));
  add_ties(page, "Files that it touched", test.files);
  page.heading(test.causes.empty() ? "The current change skips it."
                                   : "The current change selects it");
  for (const TestExplanation::Cause& cause : test.causes) {
    page.line("  {}{}", cause.edit ? fmt::format("({}) ", name_of(*cause.edit)) : "",
              sentence_for(cause.reason));
    if (cause.chain.size() > 1) page.line("      {}", chain_text(cause.chain));
  }
  return page.finish();
}

std::string as_text(const MapStats& stats) {
  Page page;
  page.line("Commit:          {}", stats.header.commit);
  page.line("Age:             {:.1f} days", stats.header.age_in_days());
  page.line("Tests:           {}", stats.header.test_count);
  page.line("Files:           {} touched by tests, of {}", stats.touched_files,
            stats.header.file_count);
  page.line("Tests per file:  {:.1f} mean, {} median", stats.mean_tests_per_file(),
            stats.median_tests_per_file);
  page.line("Always selected: {}", stats.always_selected);
  for (const MappedSuite& suite : stats.header.suites) {
    page.line("Suite {}: {}", suite.name, counted(suite.test_count, "test"));
  }
  if (!stats.most_depended_on.empty()) page.heading("Most depended-on files");
  for (const MapStats::File& file : stats.most_depended_on)
    page.line("  {:>7}  {}", file.tests, file.path);

  const std::span<const std::string> untouched = stats.untouched_sources;
  page.heading(fmt::format("Source that no test touches: {}", counted(untouched.size(), "file")));
  for (const std::string& path :
       untouched.first(std::min(untouched.size(), most_untouched_shown))) {
    page.line("  {}", path);
  }
  if (untouched.size() > most_untouched_shown)
    page.line("  and more; --format json lists them all");
  return page.finish();
}

}  // namespace testsift
