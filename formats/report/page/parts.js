// The parts that every section is made of. Text enters the page through `element` alone, and as
// text nodes alone: the page's policy forbids parsing a string as markup.
"use strict";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Content[]} children
 */
function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  for (const child of children) {
    if (child) made.append(typeof child === "string" ? legible(child) : child);
  }
  return made;
}

/** An element of page.html. @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id @param {Content[]} children */
function fill(id, ...children) {
  byId(id).replaceChildren(...element("div", "", ...children).childNodes);
}

/** @param {string} href @param {string} classes @param {Content[]} children */
function link(href, classes, ...children) {
  return Object.assign(element("a", classes, ...children), { href });
}

/** @param {"file" | "test" | "folder"} kind @param {string} name */
function addressOf(kind, name) {
  return `#${new URLSearchParams([[kind, name]])}`;
}

/** Nothing if the map does not know the path. @param {string} path */
function fileAddress(path) {
  return fileByPath.has(path) ? addressOf("file", path) : undefined;
}

/** A test file's path may stand for its tests. @param {string} id */
function testAddress(id) {
  return testsById.has(id) ? addressOf("test", id) : fileAddress(id);
}

/** A path or a test id, with its last part to the fore. @param {string} name */
function nameLabel(name) {
  const start = name.includes("::") ? name.indexOf("::") + 2 : name.lastIndexOf("/") + 1;
  const context = element("span", "context", name.slice(0, start));
  return element("code", "", context, element("wbr", ""), name.slice(start));
}

/** @param {string} text @param {Tone} tone */
function tag(text, tone = "") {
  return element("span", `tag ${tone}`, text);
}

/** @param {Row} parts */
function row({ name, href, note, mark, value }) {
  const title = typeof name === "string" ? nameLabel(name) : name;
  const cells = [
    element("div", "", title, note && element("p", "", note)),
    mark,
    value && element("span", "value", value),
  ];
  return href ? link(href, "row", ...cells) : element("div", "row", ...cells);
}

const rowsPerPage = 100;

/**
 * A titled list that makes its rows only as they are asked for.
 * @template Item
 * @param {string} title
 * @param {Item[]} items
 * @param {(item: Item) => Row} describe
 * @param {number} firstPage
 */
function pagedList(title, items, describe, firstPage = 10) {
  const list = element("ul", "");
  const more = element("button", "more");
  /** @param {number} count */
  const extend = (count) => {
    const page = items.slice(list.children.length, list.children.length + count);
    const rows = page.map((item) => row(describe(item)));
    list.append(...rows.map((each) => element("li", "", each)));
    const left = items.length - list.children.length;
    more.textContent = `Show more (${digits(left)} left)`;
    more.hidden = left === 0;
    return rows;
  };
  extend(firstPage);
  more.addEventListener("click", () => moveFocus(extend(rowsPerPage)[0]));
  const heading = element("h3", "list-title", title, element("span", "", digits(items.length)));
  return element("div", "list", heading, list, more);
}

/** @param {HTMLElement} target */
function moveFocus(target) {
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

/** @param {Content[]} children */
function card(...children) {
  return element("div", "card", ...children);
}

/** @param {Figure} parts */
function figure({ label, value, note, tone = "", href }) {
  const lines = [label, element("strong", "", value), note];
  return href
    ? link(href, `figure card ${tone}`, ...lines)
    : element("div", `figure ${tone}`, ...lines);
}

/** @param {Figure[]} list */
function figures(list) {
  return element("div", "figures", ...list.map(figure));
}

/** @param {string} title @param {string} advice @param {string} [command] */
function emptyState(title, advice, command) {
  const lines = [element("strong", "", title), element("p", "", advice)];
  return element("div", "empty", ...lines, command && element("code", "", command));
}

/** @param {string} colour A class that sets `--fill`. @param {string} meaning */
function legendEntry(colour, meaning) {
  return element("li", "", element("span", `swatch ${colour}`), meaning);
}

/** @param {ReasonData} reason */
function reasonText({ message, cure }) {
  return `${capitalised(message)}.${cure ? ` ${capitalised(cure)}.` : ""}`;
}
