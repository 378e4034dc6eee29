// What the driver asks for, and what a process learns from the one that started it.
"use strict";

const { readFileSync } = require("node:fs");
const path = require("node:path");

const scratch = path.dirname(__dirname);

/**
 * @type {{runner: string, root: string, recording: boolean, narrowed: boolean,
 *         failsFast: boolean, forwarded: string[]}}
 */
const plan = JSON.parse(readFileSync(path.join(scratch, "plan.json"), "utf8"));

/**
 * The work of a child process or thread.
 * @typedef {object} Task
 * @property {string} test Whose work it is. Empty outside any test.
 * @property {string} claim The file to remove once that work is in the journal.
 */

const PRELOAD = `--require ${JSON.stringify(path.join(__dirname, "preload.cjs"))}`;
const TASK = "TESTSIFT_TASK";
const BELOW_RUNNER = "TESTSIFT_BELOW_RUNNER";

const inheritedTask = /** @type {Task | undefined} */ (
  require("node:worker_threads").getEnvironmentData(TASK) ??
    (process.env[TASK] && JSON.parse(process.env[TASK]))
);

const isBelowRunner = BELOW_RUNNER in process.env;

/** Makes workers of the processes that this one starts. Unless recorded, they get no plug-in. */
function becomeRunner() {
  const { env } = process;
  env[BELOW_RUNNER] = "1";
  if (plan.recording) return;
  env.NODE_OPTIONS = env.NODE_OPTIONS?.replace(PRELOAD, "").trim() ?? "";
  env.PATH = env.PATH?.replace(`${scratch}/bin:`, "");
}

/** @param {"unwanted" | "order"} name The ids that must not run, or the likeliest to fail first. */
function readIds(name) {
  return readFileSync(path.join(scratch, name), "utf8").split("\0");
}

module.exports = {
  PRELOAD,
  TASK,
  becomeRunner,
  inheritedTask,
  isBelowRunner,
  plan,
  readIds,
  scratch,
};
