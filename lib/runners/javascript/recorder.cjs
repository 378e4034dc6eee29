// Decides whose work a use of a file, a child or a script is, and writes it down.
"use strict";

const { existsSync, readdirSync, statSync } = require("node:fs");
const path = require("node:path");
const { getEnvironmentData, isMainThread } = require("node:worker_threads");
const { currentCaller } = require("./callers.cjs");
const coverage = require("./coverage.cjs");
const { intercept, watchChildren, watchCompiles, watchFiles } = require("./hooks.cjs");
const journal = require("./journal.cjs");
const { linesRun } = require("./lines.cjs");
const { TASK, inheritedTask } = require("./plan.cjs");
const { followLinks, isScript, projectPath, projectScript } = require("./project.cjs");

/** @typedef {import("./hooks.cjs").Use} Use */

/**
 * Until it is testing, a runner reads the whole tree. A process that its config starts, such as
 * `git describe`, is not taken for a service that tests use.
 * @typedef {"configuring" | "searching" | "testing"} Phase
 */

const OUTSIDE_TESTS = "";

const state = {
  /** @type {(() => string) | undefined} Names the test that is running. */
  currentTest: undefined,
  /** Tests have a module loader of their own, so what Node's loads is shared by them all. */
  sandboxed: false,
  /** @type {Phase} */
  phase: "configuring",
  /** The recorder itself is at work. */
  busy: false,
};

/** @type {Set<string>} */
const written = new Set();
/** @type {Map<string, import("./hooks.cjs").Compiled>} The latest code of each file. */
const compiled = new Map();

/**
 * @param {string} touch
 * @param {string} test
 * @param {string} file
 */
function note(touch, test, file, lines = "") {
  const key = [touch, test, file, lines].join("\0");
  if (!written.has(key)) journal.write(touch, test, file, lines);
  written.add(key);
}

/**
 * A fault here must not fail the test, nor pass for a test that touched nothing.
 * @param {() => void} work
 */
function guarded(work) {
  if (state.busy) return;
  state.busy = true;
  try {
    work();
  } catch (error) {
    process.stderr.write(`testsift: cannot record this test, so it will always run: ${error}\n`);
    journal.claimUnmeasured(state.currentTest?.() ?? OUTSIDE_TESTS);
  } finally {
    state.busy = false;
  }
}

/**
 * @param {Use} use
 * @param {string} test
 * @param {string} file
 */
function noteUse(use, test, file) {
  if (!existsSync(file)) {
    // Its appearing may change the result.
    note("listed", test, path.dirname(file));
  } else if (!statSync(file).isDirectory()) {
    note("opened", test, file);
    note("opened", test, followLinks(file));
  } else if (use !== "check") {
    note("listed", test, followLinks(file));
    if (use !== "list" && use !== "read") noteTree(use, test, file);
  }
}

/**
 * @param {"walk" | "copy"} use
 * @param {string} test
 * @param {string} folder
 */
function noteTree(use, test, folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.name === "node_modules" || entry.name === ".git") continue;
    if (entry.isDirectory() || use === "copy") noteUse(use, test, path.join(folder, entry.name));
  }
}

/**
 * A module that coverage cannot describe: JSON, a style sheet, a file imported as text.
 * @param {string} test
 * @param {string} file
 */
function noteWholeModule(test, file) {
  note("loaded", test, file);
  note("opened", test, file);
}

/**
 * @param {Use} use
 * @param {string} file
 */
function attribute(use, file) {
  const caller = currentCaller();
  const test = state.currentTest?.();
  if (caller === "project" || (caller === "library" && test !== undefined)) {
    noteUse(use, test ?? OUTSIDE_TESTS, file);
  } else if (use === "read") {
    attributeToolRead(caller, test, file);
  } else if (use !== "check" && caller === "library" && state.phase === "testing") {
    noteUse(use, OUTSIDE_TESTS, file);
  }
}

/**
 * @param {string} caller
 * @param {string | undefined} test
 * @param {string} file
 */
function attributeToolRead(caller, test, file) {
  if (caller === "node" && (test === undefined || state.sandboxed)) {
    note("opened", OUTSIDE_TESTS, file);
  } else if (isScript(file)) {
    return; // Coverage tells who runs it.
  } else if (test !== undefined && (caller !== "compiler" || inheritedTask)) {
    noteWholeModule(test, file);
  } else if (state.phase === "testing") {
    // A compiler reads it once for all tests. The driver finds out whether it is a module.
    note("loaded", OUTSIDE_TESTS, file);
  }
}

/**
 * The child inherits the task even if it is not Node, for the sake of any Node below it.
 * @param {import("./hooks.cjs").ChildKind} kind
 */
function newTask(kind) {
  const caller = currentCaller();
  const test = state.currentTest?.();
  if (test === undefined && (caller !== "project" || state.phase === "configuring")) return;
  // A compiler's helpers run none of the tests' code, but `tsx FILE` starts a Node that does.
  if (caller === "compiler" && kind !== "node") return;
  const claim = journal.claimUnmeasured(test ?? OUTSIDE_TESTS);
  return { test: test ?? OUTSIDE_TESTS, claim: kind === "other" ? "" : claim };
}

function watchUses() {
  watchFiles((use, name) =>
    guarded(() => {
      const file = projectPath(name);
      if (file) attribute(use, file);
    }),
  );
}

/** @param {{sandboxed: boolean, phase: Phase}} situation */
function watch(situation) {
  Object.assign(state, situation);
  watchUses();
  watchChildren(newTask);
  watchCompiles((name, script) => {
    const file = projectScript(name);
    if (file) compiled.set(file, script);
    if (file && !state.currentTest) note("opened", OUTSIDE_TESTS, withoutQuery(file));
  });
}

function endSearch() {
  state.phase = "testing";
}

/** @param {() => string} currentTest */
function startTest(currentTest) {
  state.currentTest = currentTest;
  coverage.startCounting();
}

/** @param {string} file As a script names it. */
function withoutQuery(file) {
  return existsSync(file) ? file : file.split("?")[0];
}

/**
 * @param {string} test
 * @param {import("./lines.cjs").Script} script
 * @param {(file: string) => boolean} usesWhole
 */
function noteScript(test, script, usesWhole) {
  const file = withoutQuery(script.file);
  if (file !== script.file || !isScript(file)) return noteWholeModule(test, file);
  const sources = [...linesRun(script)].filter(([source]) => projectScript(source));
  for (const [source, lines] of sources) {
    if (isScript(source)) note("ran", test, source, usesWhole(source) ? "" : lines);
    else note("opened", test, source);
    // The driver takes a loaded file that git ignores for a build of unknown sources.
    if (source !== file || sources.length === 1) note("loaded", test, source);
  }
}

/**
 * Credits the running test with the code that ran.
 * @param {(file: string) => boolean} usesWhole Whether lines that did not run matter too.
 */
function saveTest(usesWhole = () => false) {
  guarded(() => {
    const test = state.currentTest?.() ?? OUTSIDE_TESTS;
    const { scripts, older } = coverage.takeCoverage(compiled);
    for (const script of scripts) noteScript(test, script, usesWhole);
    for (const file of older) noteWholeModule(test, withoutQuery(file));
  });
}

/**
 * Where tests share their modules, the running one may use anything that those before it left.
 * @param {Set<string>} earlierTests
 */
function inheritFrom(earlierTests) {
  const test = state.currentTest?.() ?? OUTSIDE_TESTS;
  for (const key of [...written]) {
    const [touch, user, file] = key.split("\0");
    if (earlierTests.has(user)) note(touch === "listed" ? touch : "opened", test, file);
  }
  journal.mark("not-isolated");
}

function endTest() {
  state.currentTest = undefined;
}

/**
 * Makes every test depend on the code that the runner's own process has evaluated.
 * @param {string[]} otherFiles What else it depends on.
 */
function saveSharedCode(otherFiles) {
  guarded(() => {
    coverage.forEachScript((file) => note("opened", OUTSIDE_TESTS, withoutQuery(file)));
    for (const file of otherFiles) note("opened", OUTSIDE_TESTS, file);
  });
}

/** @param {import("./plan.cjs").Task} task */
function recordChild({ test, claim }) {
  if (!isMainThread && !getEnvironmentData(TASK)) {
    // A loader's or a compiler's thread. It runs none of the test's code, but reads its JSON.
    state.currentTest = () => test;
    watchUses();
    return;
  }
  watch({ sandboxed: false, phase: "testing" });
  startTest(() => test);
  intercept(process, "emit", (proceed, args) => {
    const hadListeners = proceed(...args);
    if (args[0] === "exit") {
      saveTest();
      if (claim) journal.withdraw(claim);
    }
    return hadListeners;
  });
}

module.exports = {
  endSearch,
  endTest,
  inheritFrom,
  recordChild,
  saveSharedCode,
  saveTest,
  startTest,
  watch,
};
