// Turns V8's ranges, which count characters of the code that ran, into lines of the files that
// the project keeps. A file whose lines cannot be trusted gets none, which stands for all of it.
"use strict";

const { readFileSync } = require("node:fs");
const { forEachSegment, loadSourceMap } = require("./source_map.cjs");

/**
 * @typedef {object} Script
 * @property {string} file
 * @property {string} code As V8 compiled it.
 * @property {number} margin The length of the wrapper that a runner put on its first line.
 * @property {import("node:inspector").Profiler.CoverageRange[]} ranges
 */

/** @typedef {(boolean | undefined)[]} Marks Whether each line ran. Unknown if it has no code. */

// Space and closing punctuation belong to the enclosing range, so `});` would make the last line
// of a callback look run.
const INERT = new Uint8Array(128);
for (const letter of " \t\r\n;,)]") INERT[letter.charCodeAt(0)] = 1;

const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/g;
const BREAK_UNKNOWN_TO_GIT = /\r(?!\n)|[\u2028\u2029]/;

/** @param {string} file */
function textOf(file) {
  try {
    return withoutByteOrderMark(readFileSync(file, "utf8"));
  } catch {
    return undefined;
  }
}

/** @param {string} text */
function withoutByteOrderMark(text) {
  return text.startsWith("\uFEFF") ? text.slice(1) : text;
}

/** @param {string} text */
function lineStarts(text, margin = 0) {
  const starts = [margin];
  for (const found of text.matchAll(LINE_BREAK)) starts.push(found.index + found[0].length);
  return starts;
}

/**
 * @param {Script} script
 * @returns {(from: number, to: number) => boolean | undefined} Whether any code there ran.
 */
function judgeOf({ code, ranges }) {
  const ran = new Uint8Array(code.length);
  // Ranges nest, and the innermost one counts.
  ranges.sort((a, b) => a.startOffset - b.startOffset || b.endOffset - a.endOffset);
  for (const range of ranges) ran.fill(range.count ? 1 : 0, range.startOffset, range.endOffset);
  return (from, to) => {
    let verdict;
    for (let at = from; at < to && !verdict; ++at) {
      if (!INERT[code.charCodeAt(at)]) verdict = ran[at] === 1;
    }
    return verdict;
  };
}

/**
 * Like `1-4,9`. Lines with no code count as run between two lines that ran.
 * @param {Marks} marks
 */
function spell(marks) {
  /** @type {[number, number][]} */
  const runs = [];
  let inRun = false;
  marks.forEach((ran, index) => {
    if (ran && inRun) runs[runs.length - 1][1] = index + 1;
    else if (ran) runs.push([index + 1, index + 1]);
    inRun = ran ?? inRun;
  });
  return runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(",");
}

/**
 * The lines of a script that is its file's text, in a wrapper or with types blanked out.
 * @param {Script} script
 */
function linesInPlace(script) {
  const text = textOf(script.file);
  if (text === undefined || BREAK_UNKNOWN_TO_GIT.test(text)) return "";
  const margin = script.margin + Number(script.code[script.margin] === "\uFEFF");
  const starts = lineStarts(script.code, margin);
  const expected = lineStarts(text);
  if (expected.some((start, line) => starts[line] !== start + margin)) return "";
  const judge = judgeOf(script);
  return spell(
    expected.map((_, line) => judge(starts[line], starts[line + 1] ?? margin + text.length)),
  );
}

/**
 * The marks of each source. A segment reaches to the next one, or to the end of its line.
 * @param {Script} script
 * @param {import("./source_map.cjs").SourceMap} map
 */
function marksThrough(script, map) {
  const starts = lineStarts(script.code, script.margin);
  const judge = judgeOf(script);
  const marks = map.sources.map(() => /** @type {Marks} */ ([]));
  /** @type {{from: number, lineEnd: number, marks: Marks, line: number} | undefined} */
  let open;
  const close = (/** @type {number} */ next) => {
    if (!open || open.marks[open.line]) return;
    const to = Math.min(Math.max(next, open.from + 1), open.lineEnd);
    open.marks[open.line] = judge(open.from, to) ?? open.marks[open.line];
  };
  forEachSegment(map.mappings, (line, column, source, sourceLine) => {
    const from = starts[line] + column;
    close(from);
    const lineEnd = starts[line + 1] ?? script.code.length;
    open = { from, lineEnd, marks: marks[source] ?? [], line: sourceLine };
  });
  close(Infinity);
  return marks;
}

/**
 * Whether the map describes the source as it is now, which a stale build's does not.
 * @param {{file: string, text?: string}} source
 * @param {boolean} justCompiled
 */
function isCurrent(source, justCompiled) {
  const text = textOf(source.file);
  if (text === undefined || BREAK_UNKNOWN_TO_GIT.test(text)) return false;
  return source.text === undefined ? justCompiled : withoutByteOrderMark(source.text) === text;
}

/**
 * The script's own file and the sources that it was compiled from, with the lines that ran.
 * @param {Script} script
 * @returns {Map<string, string>}
 */
function linesRun(script) {
  const map = loadSourceMap(script.code, script.file);
  /** @type {Map<string, string>} */
  const lines = new Map();
  if (map) {
    const marks = marksThrough(script, map);
    map.sources.forEach((source, index) => {
      const trusted = isCurrent(source, map.inline && source.file === script.file);
      lines.set(source.file, trusted && !lines.has(source.file) ? spell(marks[index]) : "");
    });
  }
  if (!lines.has(script.file)) lines.set(script.file, linesInPlace(script));
  return lines;
}

module.exports = { linesRun };
