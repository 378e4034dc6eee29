// Reads the call stack to tell a test's use of a file from the runner's loading of it.
"use strict";

const { scratch } = require("./plan.cjs");
const { projectScript } = require("./project.cjs");

/** @param {string[]} packages Patterns. */
function anyPackage(packages) {
  return new RegExp(`/node_modules/(?:${packages.join("|")})/`);
}

const FRAME = /^ +at (?:.*? \((.*):\d+:\d+\)|(?:async )?(.*):\d+:\d+)$/gm;
const NODE_LOADER = /^node:internal\/(?:modules|source_map)\//;
const PASSES_CALLS_ON = /^node:|\/node_modules\/graceful-fs\//;
const LOADER = anyPackage([
  "jest-(?:runtime|runner|resolve|message-util|haste-map)",
  "(?:@cspotcode/|@jest/)?source-map(?:-support)?",
  "vite-node",
]);
const COMPILER = anyPackage([
  "@jest/transform",
  "ts-jest",
  "tsx",
  "ts-node",
  "@swc-node",
  "pirates",
]);

/** The file of each frame, innermost first. */
function callStack() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_, frames) => frames.map((frame) => frame.getFileName() ?? "node:");
  Error.stackTraceLimit = Infinity;
  const stack = /** @type {string[] | string} */ (new Error().stack);
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  // While one stack is being prepared, V8 spells out any other as text.
  const files =
    typeof stack === "string"
      ? [...stack.matchAll(FRAME)].map(([, named, bare]) => named ?? bare)
      : stack;
  return files.filter((file) => !file.startsWith(scratch));
}

/**
 * Who is calling: Node's module loader, a runner's loader, a compiler, the project's own code
 * (perhaps through a library), or a library that the stack ties to nobody.
 * @returns {"node" | "loader" | "compiler" | "project" | "library"}
 */
function currentCaller() {
  const stack = callStack();
  const direct = stack.find((file) => NODE_LOADER.test(file) || !PASSES_CALLS_ON.test(file)) ?? "";
  if (NODE_LOADER.test(direct)) return "node";
  if (LOADER.test(direct)) return "loader";
  const origin = stack.find((file) => COMPILER.test(file) || projectScript(file));
  if (!origin) return "library";
  return COMPILER.test(origin) ? "compiler" : "project";
}

module.exports = { currentCaller };
