// The squarified treemap layout: items go in strips along the shorter side of the space that is
// left, and a strip grows for as long as that makes its worst rectangle more square.
"use strict";

/**
 * @param {number[]} weights Positive, and largest first.
 * @param {Box} box
 * @returns {Box[]} One for each weight, with an area in proportion to it.
 */
function squarify(weights, box) {
  const scale = (box.width * box.height) / weights.reduce((sum, weight) => sum + weight, 0);
  const areas = weights.map((weight) => weight * scale);
  const space = { ...box };
  /** @type {Box[]} */
  const boxes = [];
  while (boxes.length < areas.length) {
    const isColumn = space.width >= space.height;
    const side = isColumn ? space.height : space.width;
    const { end, thickness } = bestStrip(areas, boxes.length, side);
    let offset = 0;
    for (const area of areas.slice(boxes.length, end)) {
      const length = area / thickness;
      boxes.push(
        isColumn
          ? { left: space.left, top: space.top + offset, width: thickness, height: length }
          : { left: space.left + offset, top: space.top, width: length, height: thickness },
      );
      offset += length;
    }
    space[isColumn ? "left" : "top"] += thickness;
    space[isColumn ? "width" : "height"] -= thickness;
  }
  return boxes;
}

/** @param {number[]} areas @param {number} first @param {number} side */
function bestStrip(areas, first, side) {
  let best = { end: first + 1, thickness: areas[first] / side, worstRatio: Infinity };
  for (let last = first, sum = 0; last < areas.length; last++) {
    sum += areas[last];
    const thickness = sum / side;
    const worstRatio = Math.max(areas[first] / thickness ** 2, thickness ** 2 / areas[last]);
    if (worstRatio > best.worstRatio) break;
    best = { end: last + 1, thickness, worstRatio };
  }
  return best;
}
