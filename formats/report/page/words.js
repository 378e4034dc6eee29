// Numbers and names, as the page spells them.
"use strict";

/** @param {number} number */
function digits(number) {
  return number.toLocaleString("en");
}

/** "1 test", "2 tests". @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${digits(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Never rounds some to none, or most to all. @param {number} share */
function percent(share) {
  if (share > 0 && share < 0.01) return "<1%";
  return share > 0.99 && share < 1 ? ">99%" : `${Math.round(share * 100)}%`;
}

/** @param {number} part @param {number} whole */
function shareOf(part, whole) {
  return whole === 0 ? 0 : Math.min(part / whole, 1);
}

/** @param {number} microseconds */
function duration(microseconds) {
  const seconds = microseconds / 1e6;
  if (seconds > 0 && seconds < 0.001) return "<1 ms";
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 120) return `${seconds.toFixed(1)} s`;
  return seconds < 7200 ? `${(seconds / 60).toFixed(1)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** In the reader's time zone. @param {number} unixSeconds */
function moment(unixSeconds) {
  return new Date(unixSeconds * 1000).toLocaleString("en-GB", {
    dateStyle: "medium",
    timeStyle: "short",
  });
}

/** @param {string} commit */
function shortCommit(commit) {
  return commit.slice(0, 8);
}

/** @param {string} phrase */
function capitalised(phrase) {
  return phrase.charAt(0).toUpperCase() + phrase.slice(1);
}

/**
 * Spells out the characters by which a name could hide or reorder its text.
 * @param {string} text
 */
function legible(text) {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, (character) => {
    const code = character.charCodeAt(0).toString(16).padStart(2, "0");
    return code.length === 2 ? `\\x${code}` : `\\u${code.padStart(4, "0")}`;
  });
}
