// Watches Node's own modules for uses of files, compiled code, and new processes and threads.
"use strict";

const childProcess = require("node:child_process");
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const threads = require("node:worker_threads");
const vm = require("node:vm");
const { PRELOAD, TASK } = require("./plan.cjs");

/** @typedef {"read" | "check" | "list" | "walk" | "copy"} Use */
/** @typedef {import("./plan.cjs").Task} Task */
/** @typedef {"thread" | "node" | "other"} ChildKind "node" is Node and nothing else. */
/** @typedef {{code: string, columnOffset: number}} Compiled */

/** @type {Record<string, Use>} Each also stands for its `Sync` and its promise form. */
const USES = {
  access: "check",
  copyFile: "read",
  cp: "copy",
  createReadStream: "read",
  exists: "check",
  lstat: "check",
  open: "read",
  openAsBlob: "read",
  opendir: "list",
  readFile: "read",
  readdir: "list",
  readlink: "check",
  stat: "check",
};

const NODE_PROGRAM = /(?:^|\/)node$/;
const PLAIN_NODE_COMMAND = /^\s*["']?(?:\S*\/)?node["']?\s[^;&|<>`$()\n]*$/;

/**
 * Routes calls of a method through `call`. A proxy keeps the method's own properties.
 * @param {any} object
 * @param {string} name
 * @param {(proceed: (...args: any[]) => any, args: any[], self: any) => any} call
 */
function intercept(object, name, call) {
  if (typeof object[name] !== "function") return;
  object[name] = new Proxy(object[name], {
    apply: (method, self, args) => call((...passed) => method.apply(self, passed), args, self),
  });
}

/**
 * Calls `before` ahead of each construction of a class.
 * @param {any} object
 * @param {string} name
 * @param {(args: any[]) => void} before
 */
function interceptNew(object, name, before) {
  if (typeof object[name] !== "function") return;
  object[name] = new Proxy(object[name], {
    construct: (Class, args, subclass) => (before(args), Reflect.construct(Class, args, subclass)),
  });
}

/** @param {(use: Use, name: unknown) => void} onUse */
function watchFiles(onUse) {
  /** @type {(object: object, method: string, use: Use) => void} */
  const watch = (object, method, use) =>
    intercept(object, method, (proceed, args) => {
      const onlyWrites = method.startsWith("open") && (args[1] === "w" || args[1] === "a");
      if (!onlyWrites) onUse(use === "list" && args[1]?.recursive ? "walk" : use, args[0]);
      return proceed(...args);
    });
  for (const [method, use] of Object.entries(USES)) {
    watch(fs, method, use);
    watch(fs, `${method}Sync`, use);
    watch(fs.promises, method, use);
  }
  for (const [object, method] of [
    [process, "loadEnvFile"],
    [process, "dlopen"],
  ]) {
    intercept(object, String(method), (proceed, args) => {
      onUse("read", method === "dlopen" ? args[1] : (args[0] ?? ".env"));
      return proceed(...args);
    });
  }
  syncBuiltinESMExports();
}

/**
 * Runners compile the tests' modules through `vm`.
 * @param {(name: string, compiled: Compiled) => void} onCompile
 */
function watchCompiles(onCompile) {
  /** @param {any[]} args */
  const tell = (args) => {
    const { filename, identifier = filename, columnOffset = 0 } = Object(args.at(-1));
    if (typeof identifier === "string") onCompile(identifier, { code: args[0], columnOffset });
  };
  for (const method of ["compileFunction", "runInContext", "runInThisContext"]) {
    intercept(vm, method, (proceed, args) => (tell(args), proceed(...args)));
  }
  for (const kind of ["Script", "SourceTextModule"]) interceptNew(vm, kind, tell);
  syncBuiltinESMExports();
}

/**
 * The variables that make a Node process record `task`.
 * @param {Task} task
 * @param {string} nodeOptions What it would have had.
 */
function environmentFor(task, nodeOptions = "") {
  const options = nodeOptions.includes(PRELOAD) ? nodeOptions : `${PRELOAD} ${nodeOptions}`;
  return { NODE_OPTIONS: options, [TASK]: JSON.stringify(task) };
}

/**
 * Hands `task` to the process that `ChildProcess.spawn` is about to start.
 * @param {{envPairs: string[]}} options
 * @param {Task} task
 */
function handOver(options, task) {
  const pairs = options.envPairs.map((pair) => pair.split(/=(.*)/s, 2));
  const given = Object.fromEntries(pairs);
  const merged = { ...given, ...environmentFor(task, given.NODE_OPTIONS) };
  options.envPairs = Object.entries(merged).map((pair) => pair.join("="));
}

/**
 * @param {string} text For a shell.
 * @returns {ChildKind}
 */
function kindOfCommand(text) {
  return PLAIN_NODE_COMMAND.test(text) ? "node" : "other";
}

/**
 * @param {string} program
 * @returns {ChildKind}
 */
function kindOfProgram(program) {
  return NODE_PROGRAM.test(program) ? "node" : "other";
}

/**
 * `newTask` returns nothing for a child that is none of the tests' business.
 * @param {(kind: ChildKind) => Task | undefined} newTask
 */
function watchChildren(newTask) {
  intercept(childProcess.ChildProcess.prototype, "spawn", (proceed, [options]) => {
    const [, flag, command] = options.args ?? [];
    const isShell = flag === "-c" && options.file.endsWith("sh");
    const task = newTask(isShell ? kindOfCommand(command) : kindOfProgram(options.file));
    if (task && options.envPairs) handOver(options, task);
    return proceed(options);
  });
  for (const method of ["spawnSync", "execFileSync", "execSync"]) {
    intercept(childProcess, method, (proceed, args) => {
      const hasList = method !== "execSync" && (Array.isArray(args[1]) || args[1] == null);
      const leading = args.slice(0, 1).concat(hasList ? [args[1] ?? []] : []);
      const options = args[leading.length] ?? {};
      const throughShell = method === "execSync" || options.shell;
      const task = newTask(
        throughShell ? kindOfCommand(leading.flat().join(" ")) : kindOfProgram(args[0]),
      );
      if (!task) return proceed(...args);
      const given = options.env ?? process.env;
      const env = { ...given, ...environmentFor(task, given.NODE_OPTIONS) };
      return proceed(...leading, { ...options, env });
    });
  }
  interceptNew(threads, "Worker", () => threads.setEnvironmentData(TASK, newTask("thread")));
  syncBuiltinESMExports();
}

module.exports = { handOver, intercept, watchChildren, watchCompiles, watchFiles };
