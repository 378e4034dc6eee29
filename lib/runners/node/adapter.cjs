// Attaches to `node --test`, which starts one process for each test file. That process is recorded
// like any child of a test, and its exit status is the file's result.
"use strict";

const { ChildProcess, spawnSync } = require("node:child_process");
const { writeSync } = require("node:fs");
const path = require("node:path");
const { isMainThread } = require("node:worker_threads");
const { handOver, intercept } = require("../javascript/hooks.cjs");
const journal = require("../javascript/journal.cjs");
const { becomeRunner, plan } = require("../javascript/plan.cjs");
const results = require("../javascript/results.cjs");

const STAGE = "TESTSIFT_NODE_STAGE";
const LISTING_DESCRIPTOR = 3;

// How a test's process says that it skipped a test: this key, as `v8.serialize` spells it. The
// runner's own events name the file that called `test()`, which may be a helper.
const SKIP_KEY = Buffer.from('"\x04skip');

const SHARED_PROCESS = /^--(?:experimental-)?test-isolation=none$/;
// The recorder takes V8's counts, and thresholds would fail a part of the suite.
const COVERAGE = /^--experimental-test-coverage$/;

/**
 * Calls `start` in place of starting each test file's process.
 * @param {(file: string, options: any, spawn: () => ChildProcess) => void} start
 */
function interceptTestFiles(start) {
  intercept(ChildProcess.prototype, "spawn", (proceed, [options], child) => {
    const isTestFile = options.envPairs.includes("NODE_TEST_CONTEXT=child-v8");
    if (!isTestFile) return proceed(options);
    start(path.resolve(options.args.at(-1)), options, () => (proceed(options), child));
    return 0;
  });
}

/**
 * Runs Node again, as a later stage of this adapter.
 * @param {string} stage
 * @param {string[]} flags
 * @param {import("node:child_process").StdioOptions} stdio
 */
function relaunch(stage, flags, stdio) {
  const env = { ...process.env, [STAGE]: stage };
  const words = [...flags, ...process.argv.slice(1)];
  return spawnSync(process.execPath, words, { env, stdio, maxBuffer: Infinity });
}

function printTestFiles() {
  interceptTestFiles((file, options, spawn) => {
    writeSync(LISTING_DESCRIPTOR, `${file}\0`);
    Object.assign(options, { file: "true", args: ["true"] });
    spawn();
  });
}

/** Node cannot list test files, and each version finds them differently, so it has a dry run. */
function listTestFiles() {
  const flags = process.execArgv.filter((flag) => flag === "--test" || flag.endsWith("-types"));
  const { status, output } = relaunch("list", flags, ["ignore", "ignore", "inherit", "pipe"]);
  if (status !== 0) process.exit(1);
  return String(output[LISTING_DESCRIPTOR]).split("\0").slice(0, -1);
}

/**
 * From version 21, arguments are globs, in which braces expand even between brackets.
 * @param {string} file
 */
function asArgument(file) {
  if (parseInt(process.versions.node) < 21) return file;
  return `./${path.relative("", file)}`.replace(/[[*?(]/g, "[$&]").replace(/[{}\\]/g, "?");
}

function narrow() {
  const files = listTestFiles().filter(results.admit);
  results.finishListing();
  if (files.length === 0) process.exit(0);
  process.argv = [process.argv[0], ...files.map(asArgument)];
}

function watchTestFiles() {
  interceptTestFiles((file, options, spawn) => {
    const test = results.idOf(file);
    if (plan.recording) handOver(options, { test, claim: journal.claimUnmeasured(test) });
    const start = performance.now();
    const child = spawn();
    let [skipped, tail] = [false, Buffer.alloc(0)];
    child.stdout?.on("data", (chunk) => {
      const bytes = Buffer.concat([tail, chunk]);
      skipped ||= bytes.includes(SKIP_KEY);
      tail = bytes.subarray(-SKIP_KEY.length);
    });
    child.on("close", (status) => {
      const milliseconds = performance.now() - start;
      results.report(file, { failed: status !== 0, skipped, milliseconds });
    });
  });
}

/** Node has read its flags before any script loads, so other flags take another process. */
function relaunchIfFlagsDiffer() {
  const isUnwanted = (/** @type {string} */ flag) =>
    SHARED_PROCESS.test(flag) ||
    flag === "--watch" ||
    ((plan.recording || plan.narrowed) && COVERAGE.test(flag));
  const kept = process.execArgv.filter((flag) => !isUnwanted(flag));
  if (kept.length === process.execArgv.length && plan.forwarded.length === 0) return;
  process.exit(relaunch("run", [...kept, ...plan.forwarded], "inherit").status ?? 1);
}

function install() {
  if (!isMainThread || !process.execArgv.includes("--test")) return;
  const stage = process.env[STAGE];
  if (stage === "list") return printTestFiles();
  if (stage !== "run") relaunchIfFlagsDiffer();
  narrow();
  becomeRunner();
  // A global set-up module runs in this process.
  if (plan.recording)
    require("../javascript/recorder.cjs").watch({ sandboxed: false, phase: "searching" });
  watchTestFiles();
}

module.exports = { install };
