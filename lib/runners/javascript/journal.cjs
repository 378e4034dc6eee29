// Writes the format of lib/record/journal.h.
"use strict";

// Taken now, before a test can replace them.
const { openSync, rmSync, writeFileSync, writeSync } = require("node:fs");
const path = require("node:path");
const { threadId } = require("node:worker_threads");
const { scratch } = require("./plan.cjs");

// Process ids come round again in a long run.
const stem = path.join(scratch, "journal", `${process.pid}-${threadId}-${process.hrtime.bigint()}`);

/** @type {number | undefined} */
let descriptor;
let claims = 0;

/** @param {(string | number)[]} fields */
function lineOf(fields) {
  const escaped = fields.map((field) =>
    `${field}`.replaceAll("\\", "\\\\").replaceAll("\t", "\\t").replaceAll("\n", "\\n"),
  );
  return `${escaped.join("\t")}\n`;
}

/** @param {(string | number)[]} fields */
function write(...fields) {
  descriptor ??= openSync(stem, "a");
  const line = Buffer.from(lineOf(fields));
  if (writeSync(descriptor, line) < line.length) throw new Error(`cannot write ${stem}`);
}

/**
 * Says that some of a test's work is unmeasured, in a file of its own. Whoever measures that work
 * withdraws the claim, so a crash or a kill leaves it standing.
 * @param {string} test
 */
function claimUnmeasured(test) {
  const claim = `${stem}-${++claims}`;
  writeFileSync(claim, lineOf(["child", test]));
  return claim;
}

/** @param {string} claim */
function withdraw(claim) {
  rmSync(claim, { force: true });
}

/**
 * Leaves the driver a fact about the whole run.
 * @param {"listed" | "not-isolated"} fact
 */
function mark(fact) {
  writeFileSync(path.join(scratch, fact), "");
}

module.exports = { claimUnmeasured, mark, withdraw, write };
