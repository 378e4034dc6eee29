// NODE_OPTIONS loads this file into every Node process and thread below the suite's command, so
// the command can be the project's own, however it starts the runner. Each process is one of:
//
//   the runner     its adapter narrows the tests and reports their results
//   a worker       its adapter says when a test file starts and ends
//   a child        a test started it, so all its work is that test's
//   anything else  npm, a linter, a compiler: left alone
"use strict";

const { plan, inheritedTask } = require("./plan.cjs");

if (inheritedTask) {
  if (plan.recording) require("./recorder.cjs").recordChild(inheritedTask);
} else {
  require(`../${plan.runner}/adapter.cjs`).install();
}
