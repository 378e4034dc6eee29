// V8's block coverage, through the inspector. It changes no code, so the project's coverage
// settings and ignore comments have no say.
"use strict";

const { Session } = require("node:inspector");
const { getHeapStatistics } = require("node:v8");
const { projectScript } = require("./project.cjs");

/** @typedef {import("./hooks.cjs").Compiled} Compiled */
/** @typedef {import("node:inspector").Debugger.ScriptParsedEventDataType} Parsed */
/** @typedef {import("node:inspector").Profiler.ScriptCoverage} ScriptCoverage */

// Jest before 30 does not declare its wrapper with a column offset, as Vitest does.
const JEST_WRAPPER = /^\(\{"Object\.<anonymous>":function\([^)]*\)\{/;

const HEAP_GROWTH_LIMIT = 256 * 2 ** 20;

const session = new Session();
let connected = false;

/**
 * A session within its own thread answers at once.
 * @param {string} method
 * @param {object} [parameters]
 * @returns {any}
 */
function ask(method, parameters) {
  // Not sooner: the main process of `node --test` has no inspector.
  if (!connected) session.connect();
  connected = true;
  let [failure, answer] = /** @type {[Error | null, unknown]} */ ([null, undefined]);
  session.post(method, parameters, (...reply) => ([failure, answer] = reply));
  if (failure) throw failure;
  return answer;
}

/** The size of the heap when counting last started. */
let heapAtStart = 0;

/**
 * While it counts, V8 frees no function, and so no earlier test's context. Starting afresh frees
 * them, but walks the heap and discards all optimised code, so it waits until that pays.
 */
function startCounting() {
  const heap = getHeapStatistics().used_heap_size;
  if (heapAtStart && heap < heapAtStart + HEAP_GROWTH_LIMIT) return;
  ask(heapAtStart ? "Profiler.stopPreciseCoverage" : "Profiler.enable");
  ask("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  heapAtStart = heap;
}

/**
 * Calls `visit` with each of the project's live scripts. The debugger slows code down, so it is
 * on only meanwhile.
 * @param {(file: string, parsed: Parsed) => void} visit
 */
function forEachScript(visit) {
  /** @type {Parsed[]} */
  const scripts = [];
  session.on("Debugger.scriptParsed", ({ params }) => scripts.push(params));
  ask("Debugger.enable");
  session.removeAllListeners();
  try {
    for (const parsed of scripts) {
      const file = projectScript(parsed.url);
      if (file) visit(file, parsed);
    }
  } finally {
    ask("Debugger.disable");
  }
}

/** @param {ScriptCoverage} coverage */
function wasEvaluated({ functions: [topLevel] }) {
  const { startOffset, count } = topLevel.ranges[0];
  return topLevel.functionName === "" && startOffset === 0 && count > 0;
}

/**
 * The text of scripts that Node's own loaders compiled, which only the debugger has.
 * @param {ScriptCoverage[]} wanted
 */
function askForCode(wanted) {
  /** @type {Map<string, Compiled>} */
  const found = new Map();
  if (wanted.length === 0) return found;
  const ids = new Set(wanted.map((coverage) => coverage.scriptId));
  forEachScript((_, { scriptId, startColumn }) => {
    if (!ids.has(scriptId)) return;
    const code = ask("Debugger.getScriptSource", { scriptId }).scriptSource;
    found.set(scriptId, { code, columnOffset: startColumn });
  });
  return found;
}

/**
 * What ran since the last call: the project's scripts that were evaluated meanwhile, and the files
 * of older ones, whose counts are incomplete.
 * @param {Map<string, Compiled>} compiled By file. It spares the debugger's cost.
 */
function takeCoverage(compiled) {
  /** @type {ScriptCoverage[]} */
  const counted = ask("Profiler.takePreciseCoverage").result.filter(
    (/** @type {ScriptCoverage} */ coverage) => projectScript(coverage.url),
  );
  const known = (/** @type {ScriptCoverage} */ { url, functions }) => {
    const script = compiled.get(projectScript(url) ?? "");
    return script?.code.length === functions[0].ranges[0].endOffset ? script : undefined;
  };
  const asked = askForCode(
    counted.filter((coverage) => wasEvaluated(coverage) && !known(coverage)),
  );

  /** @type {import("./lines.cjs").Script[]} */
  const scripts = [];
  /** @type {string[]} */
  const older = [];
  for (const coverage of counted) {
    const file = projectScript(coverage.url) ?? "";
    const script = wasEvaluated(coverage) && (known(coverage) ?? asked.get(coverage.scriptId));
    if (!script) {
      older.push(file);
      continue;
    }
    const margin = JEST_WRAPPER.exec(script.code)?.[0].length ?? Math.max(0, -script.columnOffset);
    const ranges = coverage.functions.flatMap((counts) => counts.ranges);
    scripts.push({ file, code: script.code, margin, ranges });
  }
  return { scripts, older };
}

module.exports = { forEachScript, startCounting, takeCoverage };
