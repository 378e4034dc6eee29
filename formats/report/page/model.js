// The embedded data, and the questions that the page asks of it.
"use strict";

/** @type {ReportData} */
const report = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** For each test, the time of all that come before it. Then the time of all. */
const timeBefore = [0];
report.tests.forEach((test, number) => timeBefore.push(timeBefore[number] + (test.time ?? 0)));

/** @type {Cost} */
const wholeCost = { tests: report.tests.length, time: timeBefore[report.tests.length] };

/** @param {number} set @param {(first: number, end: number) => void} visit */
function forEachRun(set, visit) {
  const runs = report.sets[set];
  for (let at = 0, end = 0; at < runs.length; at += 2) {
    const first = end + runs[at];
    end = first + runs[at + 1];
    visit(first, end);
  }
}

/** @param {number} set */
function membersOf(set) {
  /** @type {number[]} */
  const members = [];
  forEachRun(set, (first, end) => {
    for (let test = first; test < end; test++) members.push(test);
  });
  return members;
}

/** @param {number} set @param {number} test */
function setHolds(set, test) {
  const runs = report.sets[set];
  let at = 0;
  for (let end = 0; at < runs.length; at++) {
    end += runs[at];
    if (test < end) break;
  }
  return at % 2 === 1;
}

/** @param {FileData} file @returns {Cost} */
function costOf(file) {
  const cost = { tests: file.unmapped ?? 0, time: 0 };
  forEachRun(file.selected, (first, end) => {
    cost.tests += end - first;
    cost.time += timeBefore[end] - timeBefore[first];
  });
  return cost;
}

/** @type {MappedFile[]} */
const files = report.files.map((file) => ({
  ...file,
  reason: report.reasons[file.reason],
  cost: costOf(file),
}));
const fileByPath = new Map(files.map((file) => [file.path, file]));

/** Two suites may each have a test of one id. @type {Map<string, number[]>} */
const testsById = new Map();
report.tests.forEach(({ id }, test) => testsById.set(id, [...(testsById.get(id) ?? []), test]));

/** "ran", "opened" or "loaded", if it did any. @param {MappedFile} file @param {number} test */
function tieBetween(file, test) {
  return Object.entries(file.ties ?? {}).find(([, set]) => setHolds(set, test))?.[0];
}

/** The tests that a change selects, with those that touched the file first. @param {MappedFile} file */
function testsSelectedBy(file) {
  /** @type {Map<number, string | undefined>} */
  const tests = new Map();
  const selected = new Set(membersOf(file.selected));
  for (const [tie, set] of Object.entries(file.ties ?? {}).reverse()) {
    for (const test of membersOf(set)) if (selected.delete(test)) tests.set(test, tie);
  }
  for (const test of selected) tests.set(test, undefined);
  return [...tests].map(([test, tie]) => ({ test: report.tests[test], tie }));
}

/** The files whose change selects one of these, with those they touched first. @param {number[]} tests */
function filesSelecting(tests) {
  const found = files
    .filter((file) => tests.some((test) => setHolds(file.selected, test)))
    .map((file) => ({ file, tie: tests.map((test) => tieBetween(file, test)).find(Boolean) }));
  /** @param {(typeof found)[number]} each */
  const distance = ({ file, tie }) => (tie ? 0 : file.reason.whole ? 2 : 1);
  return found.sort((left, right) => distance(left) - distance(right));
}

/** The files and tests whose names hold every word, in any case. @param {string} query */
function search(query) {
  const words = query.toLowerCase().split(/\s+/);
  /** @param {string} name */
  const fits = (name) => {
    const lowered = name.toLowerCase();
    return words.every((word) => lowered.includes(word));
  };
  return {
    files: files.filter((file) => fits(file.path)),
    tests: report.tests.filter((test) => fits(test.id)),
  };
}

/** @param {string} path @param {string} folder "" for the root. */
function isUnder(path, folder) {
  return folder === "" || path.startsWith(`${folder}/`);
}

/** @param {string} path */
function folderOf(path) {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

const untimedTests = report.tests.filter((test) => test.time === undefined).length;

/** Time, unless it would leave out most tests. @type {Measure} */
const usualMeasure = wholeCost.time > 0 && untimedTests <= wholeCost.tests / 2 ? "time" : "tests";

/** @param {Cost} cost @param {Measure} measure */
function costText(cost, measure) {
  return measure === "time" ? duration(cost.time) : counted(cost.tests, "test");
}
