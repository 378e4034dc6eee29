// Stacked columns over time.
"use strict";

/** @param {Column} column @param {number} top */
function chartColumn({ title, parts }, top) {
  const blocks = parts
    .filter(({ value }) => value > 0)
    .map(({ value, colour }) => {
      const block = element("div", colour);
      block.style.height = `${100 * shareOf(value, top)}%`;
      return block;
    });
  return Object.assign(element("div", "column", ...blocks), { title });
}

/** @param {Chart} chart */
function columnChart({ title, columns, top, topLabel, period, legend }) {
  /** @param {string} classes @param {string[]} labels */
  const axis = (classes, labels) =>
    element("div", classes, ...labels.map((label) => element("span", "", label)));
  const plot = element("div", "plot", ...columns.map((column) => chartColumn(column, top)));
  const drawing = element(
    "div",
    "chart",
    axis("scale", [topLabel, "0"]),
    plot,
    axis("period", period),
  );
  drawing.setAttribute("role", "img");
  drawing.setAttribute("aria-label", `${title}. The list of measured changes has the figures.`);
  const key = element(
    "ul",
    "legend",
    ...legend.map((each) => legendEntry(each.colour, each.label)),
  );
  return card(element("div", "list-title", element("h3", "", title), key), drawing);
}
