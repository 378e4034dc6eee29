// Names test files, picks and orders those that are to run, and reports their results.
"use strict";

const path = require("node:path");
const journal = require("./journal.cjs");
const { plan, readIds } = require("./plan.cjs");
const { sourceOf } = require("./source_map.cjs");

/** @type {Set<string> | undefined} */
let unwanted;
/** @type {Set<string>} */
const started = new Set();

/** @type {Map<string, string>} */
const ids = new Map();

/**
 * A compiled test goes by the name of its source.
 * @param {string} file
 */
function idOf(file) {
  const id = ids.get(file) ?? path.relative(plan.root, sourceOf(file));
  ids.set(file, id);
  return id;
}

/**
 * Whether to run a test file that the runner found. If so, a result is now owed for it.
 * @param {string} file
 */
function admit(file) {
  const id = idOf(file);
  unwanted ??= new Set(readIds("unwanted"));
  if (unwanted.has(id)) return false;
  if (!started.has(id)) journal.write("start", id);
  started.add(id);
  return true;
}

/**
 * Puts the likeliest test files first. The rest keep the runner's order.
 * @template Test
 * @param {Test[]} tests
 * @param {(test: Test) => string} fileOf
 */
function ranked(tests, fileOf) {
  const places = new Map(readIds("order").map((id, place) => [id, place]));
  const placeOf = (/** @type {Test} */ test) => places.get(idOf(fileOf(test))) ?? places.size;
  return [...tests].sort((one, other) => placeOf(one) - placeOf(other));
}

/**
 * One skipped test makes the file skipped, since its evidence lacks what that test would touch.
 * @param {string} file
 * @param {{failed: boolean, skipped: boolean, milliseconds: number}} result
 */
function report(file, { failed, skipped, milliseconds }) {
  const outcome = failed ? "failed" : skipped ? "skipped" : "passed";
  journal.write("result", idOf(file), outcome, Math.round(milliseconds * 1000));
}

/** Tells the driver that the runner has looked for its tests, even if it found none to run. */
function finishListing() {
  journal.mark("listed");
}

module.exports = { admit, finishListing, idOf, ranked, report };
