// Finds and decodes source maps (ECMA-426).
"use strict";

const { existsSync, readFileSync } = require("node:fs");
const path = require("node:path");
const { pathOfUrl } = require("./project.cjs");

/**
 * @typedef {object} SourceMap
 * @property {string} mappings
 * @property {{file: string, text?: string}[]} sources
 * @property {boolean} inline
 */

// Only more comments and a wrapper's end may follow, or it is text in a string.
const MAP_COMMENT = /^\/\/# sourceMappingURL=(\S+)(?:\s*\/\/.*)*[\s});]*$/;

const DIGITS = new Int8Array(128);
[..."ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"].forEach((digit, value) => {
  DIGITS[digit.charCodeAt(0)] = value;
});

/**
 * Nothing if the map is missing, malformed or made of sections.
 * @param {string} code
 * @param {string} script The script's path.
 * @returns {SourceMap | undefined}
 */
function loadSourceMap(code, script) {
  const url = MAP_COMMENT.exec(code.slice(code.lastIndexOf("//# sourceMappingURL=")))?.[1];
  if (!url) return undefined;
  const inline = url.startsWith("data:");
  const place = inline ? script : (pathOfUrl(url) ?? path.resolve(path.dirname(script), url));
  try {
    const bytes = inline
      ? Buffer.from(url.slice(url.indexOf(",") + 1), "base64")
      : readFileSync(place);
    const { mappings, sourceRoot, sources, sourcesContent } = JSON.parse(bytes.toString());
    return {
      inline,
      mappings: mappings.toString(),
      sources: sources.map((/** @type {string} */ name, /** @type {number} */ index) => ({
        file: pathOfUrl(name) ?? path.resolve(path.dirname(place), sourceRoot ?? "", name),
        text: sourcesContent?.[index] ?? undefined,
      })),
    };
  } catch {
    return undefined;
  }
}

/**
 * The one file that a script was compiled from, or else the script.
 * @param {string} script
 */
function sourceOf(script) {
  const code = existsSync(script) ? readFileSync(script, "utf8") : "";
  const [source, ...others] = loadSourceMap(code, script)?.sources ?? [];
  return source && others.length === 0 && existsSync(source.file) ? source.file : script;
}

/**
 * Calls `visit` for each segment that has a source, in order. All four numbers count from 0.
 * @param {string} mappings
 * @param {(line: number, column: number, source: number, sourceLine: number) => void} visit
 */
function forEachSegment(mappings, visit) {
  const fields = [0, 0, 0, 0, 0];
  let [line, field, value, shift] = [0, 0, 0, 0];
  for (let at = 0; at <= mappings.length; ++at) {
    const letter = at < mappings.length ? mappings[at] : ";";
    if (letter === "," || letter === ";") {
      if (field >= 4) visit(line, fields[0], fields[1], fields[2]);
      field = 0;
      if (letter === ";") {
        ++line;
        fields[0] = 0;
      }
      continue;
    }
    const digit = DIGITS[mappings.charCodeAt(at)];
    value |= (digit & 31) << shift;
    shift += 5;
    if (digit & 32) continue;
    fields[field++] += value & 1 ? -(value >>> 1) : value >>> 1;
    value = shift = 0;
  }
}

module.exports = { forEachSegment, loadSourceMap, sourceOf };
