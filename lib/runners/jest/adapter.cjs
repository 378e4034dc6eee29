// Attaches to Jest as its packages load. No option would do: reporters, set-up files and filters
// on the command line replace the project's own, or miss its `projects`.
"use strict";

const Module = require("node:module");
const path = require("node:path");
const { intercept } = require("../javascript/hooks.cjs");
const { becomeRunner, isBelowRunner, plan } = require("../javascript/plan.cjs");
const results = require("../javascript/results.cjs");

const recorder = () => require("../javascript/recorder.cjs");

// Jest loads these two by their paths.
const USUAL_RUNNER = /\/jest-runner\/build\/index\.js$/;
const USUAL_SEQUENCER = /\/@jest\/test-sequencer\/build\/index\.js$/;

/**
 * A copy of a package's exports, some of which are read-only, with replacements.
 * @param {object} exports
 * @param {object} replacements
 */
function withExports(exports, replacements) {
  return { __esModule: true, ...exports, ...replacements };
}

/** @param {any} result One of Jest's `testResults`. */
function hasFailed(result) {
  return result.numFailingTests > 0 || Boolean(result.testExecError);
}

/** @param {any} result */
function report(result) {
  results.report(result.testFilePath, {
    failed: hasFailed(result),
    skipped: result.numPendingTests > 0,
    milliseconds: result.perfStats.end - result.perfStats.start,
  });
}

/** @param {any} core The exports of `@jest/core`. */
function adaptCore(core) {
  intercept(core.SearchSource.prototype, "getTestPaths", async (proceed, args) => {
    const found = await proceed(...args);
    if (plan.recording) recorder().endSearch();
    const tests = found.tests.filter((/** @type {any} */ test) => results.admit(test.path));
    results.finishListing();
    return { ...found, tests };
  });
  /** @type {(options: object, projects: string[]) => Promise<any>} */
  const runCLI = async (options, projects) => {
    becomeRunner();
    if (plan.recording) recorder().watch({ sandboxed: true, phase: "configuring" });
    const finished = await core.runCLI({ ...options, ...overrides() }, projects);
    finished.results.testResults.forEach(report);
    return finished;
  };
  return withExports(core, { runCLI });
}

/**
 * Jest's own `bail` exits before it has handed over any result, so the run is interrupted instead.
 * @param {any} runner The exports of `jest-runner`.
 */
function adaptRunner(runner) {
  intercept(runner.default.prototype, "runTests", (proceed, [tests, watcher, ...rest], self) => {
    if (plan.failsFast) {
      const stop = () => watcher.setState({ interrupted: true });
      self.on("test-file-failure", stop);
      self.on(
        "test-file-success",
        (/** @type {any[]} */ [, result]) => hasFailed(result) && stop(),
      );
    }
    const hasOwnOrder = !USUAL_SEQUENCER.test(self._globalConfig.testSequencer);
    const ordered = hasOwnOrder ? tests : results.ranked(tests, (test) => test.path);
    return proceed(ordered, watcher, ...rest);
  });
  return runner;
}

function overrides() {
  return {
    watch: false,
    watchAll: false,
    // Thresholds would fail a part of the suite.
    ...(plan.narrowed && { coverage: false, collectCoverage: false, passWithNoTests: true }),
    // `ci` writes no snapshots.
    ...(plan.recording && { coverage: false, collectCoverage: false, bail: 0, ci: true }),
  };
}

/**
 * Unless it compiles each module alone, ts-jest fails a test for a type error in any line of a
 * file that it loads, run or not.
 * @returns {(file: string) => boolean}
 */
function typeCheckedFiles() {
  const name = Object.keys(require.cache).find((key) => key.endsWith("/ts-jest-transformer.js"));
  if (!name) return () => false;
  /** @type {any[] | undefined} */
  const setups = require.cache[name]?.exports.TsJestTransformer?._cachedConfigSets;
  return (file) =>
    /\.[cm]?tsx?$/.test(file) &&
    (setups?.some(
      ({ configSet }) => !configSet.isolatedModules && configSet.shouldReportDiagnostics(file),
    ) ??
      true);
}

/**
 * Jest makes one runtime for each test file, before the set-up files load.
 * @param {any} runtime The exports of `jest-runtime`.
 */
function adaptRuntime(runtime) {
  const Runtime = new Proxy(runtime.default, {
    construct(Original, args, subclass) {
      const testPath = args.find((argument) => typeof argument === "string");
      const instance = Reflect.construct(Original, args, subclass);
      if (!testPath) return instance;
      recorder().startTest(() => results.idOf(testPath));
      intercept(instance, "teardown", (proceed) => {
        recorder().saveTest(typeCheckedFiles());
        recorder().endTest();
        return proceed();
      });
      return instance;
    },
  });
  return withExports(runtime, { default: Runtime });
}

function install() {
  /** @type {Map<string, (exports: any) => object>} */
  const adapters = new Map(isBelowRunner ? [] : [["@jest/core", adaptCore]]);
  if (plan.recording) adapters.set("jest-runtime", adaptRuntime);
  if (!plan.recording && !isBelowRunner) adapters.set("jest-runner", adaptRunner);
  if (plan.recording && isBelowRunner) recorder().watch({ sandboxed: true, phase: "testing" });

  const forwarded = isBelowRunner ? [] : [...plan.forwarded];
  const forward = () => process.argv.push(...forwarded.splice(0));
  if (path.parse(process.argv[1] ?? "").name === "jest") forward();

  const adapted = new WeakMap();
  intercept(Module, "_load", (proceed, args) => {
    // Wrappers such as react-scripts load Jest, and then hand it their own arguments.
    if (args[0] === "jest") forward();
    const exports = proceed(...args);
    const adapt = adapters.get(USUAL_RUNNER.test(args[0]) ? "jest-runner" : args[0]);
    if (!adapt) return exports;
    if (!adapted.has(exports)) adapted.set(exports, adapt(exports));
    return adapted.get(exports);
  });
}

module.exports = { install };
