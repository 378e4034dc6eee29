// Draws files as nested tiles. Detail stops where tiles would be too small to point at, so the
// work depends on the size of the screen and not of the repository.
"use strict";

const smallestTileArea = 330;
const smallestFrame = { width: 96, height: 72 };
const frameHeader = 21;
const frameBorder = 2;
const tileGap = 2;

/** Each colour, with the share of the whole suite that it stays under. */
const heats = [
  { limit: 0.01, label: "under 1%" },
  { limit: 0.05, label: "1–5%" },
  { limit: 0.2, label: "5–20%" },
  { limit: 0.5, label: "20–50%" },
  { limit: Infinity, label: "50% or more" },
];

/** @param {MappedFile[]} members @param {Measure} measure */
function weightOf(members, measure) {
  return members.reduce((sum, file) => sum + file.cost[measure], 0);
}

/** The deepest folder above them all. @param {MappedFile[]} members In path order. */
function commonFolder(members) {
  let folder = folderOf(members[0].path);
  while (!isUnder(members[members.length - 1].path, folder)) folder = folderOf(folder);
  return folder;
}

/**
 * The files and subfolders of `folder`, heaviest first.
 * @param {MappedFile[]} members @param {string} folder @param {Measure} measure
 * @returns {Branch[]}
 */
function branchesOf(members, folder, measure) {
  const start = folder === "" ? 0 : folder.length + 1;
  /** @type {Map<string, MappedFile[]>} */
  const groups = new Map();
  for (const file of members) {
    const slash = file.path.indexOf("/", start);
    const key = slash < 0 ? file.path : file.path.slice(0, slash + 1);
    if (!groups.get(key)?.push(file)) groups.set(key, [file]);
  }
  const branches = [...groups].map(([key, group]) => {
    const kind = /** @type {Branch["kind"]} */ (key.endsWith("/") ? "folder" : "file");
    const path = kind === "folder" ? commonFolder(group) : key;
    const name = path.slice(start) + (kind === "folder" ? "/" : "");
    return { kind, path, name, files: group, weight: weightOf(group, measure) };
  });
  return branches.sort((left, right) => right.weight - left.weight);
}

/**
 * Joins the branches that would be too small into one, which leads to their folder.
 * @param {Branch[]} branches @param {string} folder @param {Box} box
 * @returns {Branch[]}
 */
function withSmallOnesJoined(branches, folder, box) {
  /** @param {Branch[]} some */
  const sum = (some) => some.reduce((total, branch) => total + branch.weight, 0);
  const least = (sum(branches) * smallestTileArea) / (box.width * box.height);
  const small = branches.filter((branch) => branch.weight < least);
  if (small.length < 2) return branches;
  const members = small.flatMap((branch) => branch.files);
  const name = counted(members.length, "small file");
  /** @type {Branch} */
  const rest = { kind: "rest", path: folder, name, files: members, weight: sum(small) };
  return [...branches.slice(0, -small.length), rest].sort((a, b) => b.weight - a.weight);
}

/**
 * Frames come before what they hold.
 * @param {MappedFile[]} members @param {string} folder @param {Box} box @param {Measure} measure
 * @returns {Tile[]}
 */
function layOut(members, folder, box, measure) {
  const branches = withSmallOnesJoined(branchesOf(members, folder, measure), folder, box);
  const weights = branches.map((branch) => branch.weight);
  return squarify(weights, box).flatMap((place, index) => {
    const branch = branches[index];
    const isFrame =
      branch.kind === "folder" &&
      place.width >= smallestFrame.width &&
      place.height >= smallestFrame.height;
    const tile = { ...branch, ...place, isFrame };
    if (!isFrame) return [tile];
    const inside = {
      left: place.left + frameBorder,
      top: place.top + frameHeader,
      width: place.width - 2 * frameBorder,
      height: place.height - frameHeader - frameBorder,
    };
    return [tile, ...layOut(branch.files, branch.path, inside, measure)];
  });
}

/** @param {Tile} tile @param {Measure} measure */
function meanCostText(tile, measure) {
  const mean = tile.weight / tile.files.length;
  return costText({ time: mean, tests: Math.round(mean) }, measure);
}

/** @param {Tile} tile @param {Measure} measure */
function meanShare(tile, measure) {
  return shareOf(tile.weight / tile.files.length, wholeCost[measure]);
}

/** @param {Tile} tile @param {Measure} measure */
function tileSentence(tile, measure) {
  const cost = `${meanCostText(tile, measure)} (${percent(meanShare(tile, measure))})`;
  if (tile.kind === "file") return `${tile.path}: a change runs ${cost}`;
  const what = tile.kind === "rest" ? tile.name : counted(tile.files.length, "file");
  return `${tile.path || report.project}: ${what}, a change runs ${cost} on average`;
}

/** @param {Tile} tile @param {Measure} measure */
function tileColour(tile, measure) {
  if (tile.isFrame) return "frame";
  if (tile.files.every((file) => file.reason.whole)) return "whole";
  return `heat-${heats.findIndex(({ limit }) => meanShare(tile, measure) < limit)}`;
}

/** @param {Tile} tile @param {Measure} measure */
function tileLink(tile, measure) {
  const isFile = tile.kind === "file";
  const fitsName = tile.width >= 44 && tile.height >= 24;
  const fitsCost = fitsName && tile.height >= 40 && !tile.isFrame;
  const made = link(
    addressOf(isFile ? "file" : "folder", tile.path),
    `tile ${tileColour(tile, measure)}`,
    fitsName && element("span", "", tile.name),
    fitsCost && element("span", "", `${isFile ? "" : "mean "}${meanCostText(tile, measure)}`),
  );
  made.setAttribute("aria-label", legible(tileSentence(tile, measure)));
  made.tabIndex = -1;
  const [left, top] = [Math.round(tile.left), Math.round(tile.top)];
  Object.assign(made.style, {
    left: `${left + tileGap / 2}px`,
    top: `${top + tileGap / 2}px`,
    width: `${Math.max(Math.round(tile.left + tile.width) - left - tileGap, 1)}px`,
    height: `${Math.max(Math.round(tile.top + tile.height) - top - tileGap, 1)}px`,
  });
  return made;
}

/** @type {Record<string, {x: number, y: number} | undefined>} */
const arrowDirections = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** The tile that an arrow key leads to. @param {Element} from @param {{x: number, y: number}} way */
function tileBeside(from, way) {
  /** A frame stands at its header. @param {Element} tile */
  const centre = (tile) => {
    const { left, top, width, height } = tile.getBoundingClientRect();
    return { x: left + width / 2, y: top + (tile.matches(".frame") ? frameHeader : height) / 2 };
  };
  const origin = centre(from);
  let [nearest, least] = [from, Infinity];
  for (const tile of byId("treemap").children) {
    const { x, y } = centre(tile);
    const ahead = (x - origin.x) * way.x + (y - origin.y) * way.y;
    const aside = Math.abs((x - origin.x) * way.y + (y - origin.y) * way.x);
    if (ahead > 0 && ahead + 2 * aside < least) [nearest, least] = [tile, ahead + 2 * aside];
  }
  return /** @type {HTMLElement} */ (nearest);
}

/** The treemap is one stop for the Tab key, and the arrow keys move within it. */
function startTreemapControls() {
  const treemap = byId("treemap");
  /** @param {Event} event */
  const readOut = ({ target }) => {
    const tile = /** @type {Element} */ (target).closest(".tile");
    if (tile) fill("readout", tile.getAttribute("aria-label"));
  };
  treemap.addEventListener("pointerover", readOut);
  treemap.addEventListener("focusin", readOut);
  treemap.addEventListener("keydown", (event) => {
    const way = arrowDirections[event.key];
    if (!way || event.altKey || event.metaKey) return;
    event.preventDefault();
    const next = tileBeside(/** @type {Element} */ (event.target), way);
    treemap.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    next.tabIndex = 0;
    next.focus();
  });
  fill(
    "legend",
    element("li", "", "Share of all tests:"),
    ...heats.map(({ label }, index) => legendEntry(`heat-${index}`, label)),
    legendEntry("whole", "runs a suite whole"),
  );
}

/**
 * @param {MappedFile[]} members Those to draw, all under `folder`.
 * @param {string} folder
 * @param {Measure} measure
 * @returns {Map<Tile, HTMLElement>}
 */
function drawTreemap(members, folder, measure) {
  const { clientWidth: width, clientHeight: height } = byId("treemap");
  const tiles = layOut(members, folder, { left: 0, top: 0, width, height }, measure);
  const links = new Map(tiles.map((tile) => [tile, tileLink(tile, measure)]));
  fill("treemap", ...links.values());
  fill(
    "readout",
    element("span", "context", "Choose a file for its tests, or a folder to zoom in."),
  );
  return links;
}
