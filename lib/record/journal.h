// How plug-ins in any language tell a driver what happened: they append lines to files in one
// folder, a file for each process. Tabs separate the fields, in which a backslash, a tab and a
// newline are spelt \\, \t and \n.
//
//   start     TEST                        written, and flushed, before the test runs
//   ran       TEST  PATH  [LINES]         also: prepared, loaded, opened, listed (see Touch)
//   child     TEST                        it started a process whose work was not measured
//   result    TEST  OUTCOME  [MICROSECONDS]     passed, skipped or failed
//   uses      TEST  SETUP                 it depends on set-up that serves several tests
//   function  PATH  LINES                 where functions are, in a language with no grammar
//
// An empty TEST is work outside any test. PATH is absolute or relative to the repository. LINES is
// like `1-4,9`. Order does not matter, within a file or between files.
//
// A SETUP stands in the place of TEST in the lines that say what it did. That is credited to each
// of its users, as `prepared`, and counts as work outside tests too.
//
// Of several results for one test the worst counts, and their times add up. A writer may be
// killed at any point: an unfinished last line is dropped, and a test with more starts than
// results was cut short.
#pragma once

#include "lib/base/files.h"
#include "lib/model/evidence.h"
#include "lib/record/test_results.h"

namespace testsift {

// Reads every file directly in the folder. Throws Failure on a line that breaks the format.
EvidenceLog read_journals(const fs::path& folder);

// The tests that have a result.
TestResults results_of(const EvidenceLog& log);

}  // namespace testsift
