// Attaches to Vitest as a custom coverage provider: the one extension that reaches every project
// and pool from the command line, and is called around each test file, even one that fails to load.
"use strict";

const path = require("node:path");
const { intercept } = require("../javascript/hooks.cjs");
const journal = require("../javascript/journal.cjs");
const { becomeRunner, isBelowRunner, plan } = require("../javascript/plan.cjs");
const results = require("../javascript/results.cjs");

const recorder = () => require("../javascript/recorder.cjs");

/**
 * Vitest refuses an option that is given twice.
 * @param {string[]} words
 */
function withoutCoverageOptions(words) {
  const isOption = (word = "") => /^--(?:no-)?coverage(?:[.=]|$)/.test(word);
  const takesValue = (word = "") => /^--coverage\.[^=]+$/.test(word);
  return words.filter(
    (word, index) => !isOption(word) && (word.startsWith("-") || !takesValue(words[index - 1])),
  );
}

function rewriteArguments() {
  const words = withoutCoverageOptions([...process.argv.splice(2), ...plan.forwarded]);
  // After `--`, options are plain words.
  words.splice(
    words.includes("--") ? words.indexOf("--") : words.length,
    0,
    "--coverage.enabled",
    "--coverage.provider=custom",
    `--coverage.customProviderModule=${path.join(__dirname, "provider.mjs")}`,
    ...(words.includes("--run") ? [] : ["--run"]),
  );
  process.argv.push(...words);
}

/**
 * @param {any} task A file, a suite or a test.
 * @returns {boolean}
 */
function hasSkipped(task) {
  if (task.mode === "todo") return false;
  if (task.tasks?.length > 0) return task.tasks.some(hasSkipped);
  return task.mode === "skip" || task.result?.state !== "pass";
}

/** @param {any} vitest */
function reportResults(vitest) {
  const errors = vitest.state.getUnhandledErrors();
  for (const file of vitest.state.getFiles()) {
    // An error that names no file may be any file's.
    const threw = errors.some(
      (/** @type {any} */ error) => (error?.VITEST_TEST_PATH ?? file.filepath) === file.filepath,
    );
    results.report(file.filepath, {
      failed: threw || file.result?.state === "fail",
      skipped: hasSkipped(file),
      milliseconds: (file.collectDuration ?? 0) + (file.result?.duration ?? 0),
    });
    if (file.meta?.typecheck || ["browser", "typescript"].includes(file.pool)) {
      journal.write("child", results.idOf(file.filepath));
    }
  }
}

/**
 * Without isolation, only the first test file in a worker is seen to load a module.
 * @param {any} config
 */
function prepareForRecording(config) {
  if (!`${config.pool}`.startsWith("vm")) config.isolate = true;
  for (const pool of ["forks", "threads"]) Object(config.poolOptions?.[pool]).isolate = true;
  config.bail = 0;
  config.snapshotOptions.updateSnapshot = "none";
}

/**
 * Vitest's own filters are substrings, so the files are picked from its list instead.
 * @param {any} vitest
 */
function narrow(vitest) {
  for (const project of vitest.projects) {
    intercept(project, "globTestFiles", async (proceed, args) => {
      const found = await proceed(...args);
      results.finishListing();
      if (Array.isArray(found)) return found.filter(results.admit); // Vitest 1.
      const testFiles = found.testFiles.filter(results.admit);
      const typecheckTestFiles = found.typecheckTestFiles.filter(results.admit);
      return { ...found, testFiles, typecheckTestFiles };
    });
  }
  if (plan.narrowed) vitest.config.passWithNoTests = true;
}

/**
 * A project that shuffles its files, or has a sequencer of its own, keeps that order.
 * @param {any} sequence That part of the config.
 */
function rank(sequence) {
  if (sequence.sequencer.name !== "BaseSequencer") return;
  // Before Vitest 2.1, a specification is a pair of project and file.
  const fileOf = (/** @type {any} */ specification) => specification.moduleId ?? specification[1];
  sequence.sequencer = class extends sequence.sequencer {
    async sort(/** @type {any[]} */ specifications) {
      return results.ranked(await super.sort(specifications), fileOf);
    }
  };
}

/** @param {any} vitest */
function reporterFor(vitest) {
  const owners = [vitest, ...vitest.projects];
  const viteConfigs = owners.map((owner) => (owner.vite ?? owner.server).config);
  const onStart = () => plan.recording && recorder().endSearch();
  const onEnd = () => {
    reportResults(vitest);
    if (!plan.recording) return;
    recorder().saveSharedCode(viteConfigs.flatMap((config) => config.configFileDependencies));
  };
  const onInit = () => {
    // To a DOM environment, Vite serves only files in these folders.
    for (const config of viteConfigs) config.server.fs.allow.push(__dirname);
    narrow(vitest);
    if (!plan.recording) rank(vitest.config.sequence);
    if (plan.failsFast) owners.forEach((owner) => (owner.config.bail = 1));
    if (plan.recording) owners.forEach((owner) => prepareForRecording(owner.config));
  };
  // Vitest 3 renamed the events, and sends both kinds.
  return "_testRun" in vitest
    ? { onInit, onTestRunStart: onStart, onTestRunEnd: onEnd }
    : { onInit, onPathsCollected: onStart, onFinished: onEnd };
}

function provider() {
  /** @type {object} */
  let options;
  const nothing = () => {};
  return {
    name: "testsift",
    initialize(/** @type {any} */ vitest) {
      options = vitest.config.coverage;
      vitest.reporters.push(reporterFor(vitest));
    },
    resolveOptions: () => options,
    clean: nothing,
    onAfterSuiteRun: nothing,
    generateCoverage: nothing,
    reportCoverage: nothing,
  };
}

/** @type {WeakMap<object, Set<string>>} The tests that have run under each global object. */
const testsByGlobal = new WeakMap();

/** @param {any} global That of the tests. */
function workerHooks(global) {
  const currentTest = () => results.idOf(global.__vitest_worker__.filepath);
  return {
    startCoverage() {
      // Vitest 5 leaves source maps out of the code unless a debugger may want them.
      Object(global.__vitest_worker__.config.inspector).openInMainProcess = true;
      recorder().startTest(currentTest);
    },
    takeCoverage() {
      const earlierTests = testsByGlobal.get(global) ?? new Set();
      recorder().saveTest();
      if (earlierTests.size > 0) recorder().inheritFrom(earlierTests);
      testsByGlobal.set(global, earlierTests.add(currentTest()));
    },
    stopCoverage: () => recorder().endTest(),
  };
}

/** @param {object} global */
function providerModule(global) {
  return { getProvider: provider, ...(plan.recording && workerHooks(global)) };
}

function install() {
  const isRunner = !isBelowRunner && path.parse(process.argv[1] ?? "").name === "vitest";
  if (!isRunner && !isBelowRunner) return;
  Object.defineProperty(process, Symbol.for("testsift.vitest"), { value: providerModule });
  if (plan.recording)
    recorder().watch({ sandboxed: false, phase: isBelowRunner ? "testing" : "configuring" });
  if (!isRunner) return;
  becomeRunner();
  rewriteArguments();
}

module.exports = { install };
