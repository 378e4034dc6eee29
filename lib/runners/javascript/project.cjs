// Tells the project's files from installed packages and the rest of the machine.
"use strict";

const path = require("node:path");
const { fileURLToPath } = require("node:url");
const { plan } = require("./plan.cjs");

const realpath = require("node:fs").realpathSync.native;
const SCRIPT = /\.[cm]?[jt]sx?$/;
const IN_PACKAGE = /^(.*\/node_modules\/(?:@[^/]+\/)?[^/]+)(\/.*)$/s;

/** @type {Map<string, string>} */
const packageFolders = new Map();

/** @param {string} file */
function followLinks(file) {
  try {
    return realpath(file);
  } catch {
    return file;
  }
}

/**
 * A workspace's own packages are links in node_modules.
 * @param {string} file
 */
function leaveLinkedPackage(file) {
  const [, link, rest] = IN_PACKAGE.exec(file) ?? [];
  if (!link) return file;
  if (!packageFolders.has(link)) packageFolders.set(link, followLinks(link));
  return packageFolders.get(link) + rest;
}

/** @param {string} file Absolute. */
function isInProject(file) {
  return `${file}/`.startsWith(`${plan.root}/`) && !file.includes("/node_modules/");
}

/**
 * The absolute path that an argument of `fs` names, if it is the project's.
 * @param {unknown} name
 */
function projectPath(name) {
  if (typeof name === "number" || name == null) return undefined;
  const text = String(name);
  const file = leaveLinkedPackage(path.resolve(pathOfUrl(text) ?? text));
  return isInProject(file) ? file : undefined;
}

/** @param {string} url */
function pathOfUrl(url) {
  try {
    return url.startsWith("file:") ? fileURLToPath(url) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The project's file that V8 names a script after, with any query that Vite left on it.
 * @param {string} name
 */
function projectScript(name) {
  if (name.includes("/node_modules/")) return undefined;
  const file = pathOfUrl(name) ?? name;
  return isInProject(file) ? file : undefined;
}

/** @param {string} file */
function isScript(file) {
  return SCRIPT.test(file);
}

module.exports = { followLinks, isScript, pathOfUrl, projectPath, projectScript };
