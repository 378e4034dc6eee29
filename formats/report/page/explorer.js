// Keeps the treemap, the panel and the address in step. The address names what is open
// (#file=..., #test=... or #folder=...), so links can be shared and Back works.
"use strict";

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
const withWholeBox = /** @type {HTMLInputElement} */ (byId("with-whole"));

/** @type {{measure: Measure, folder: string, file?: MappedFile, tests?: number[]}} */
const view = { measure: usualMeasure, folder: "" };

function filesInView() {
  return files.filter(
    (file) =>
      file.cost.tests > 0 &&
      isUnder(file.path, view.folder) &&
      (withWholeBox.checked || !file.reason.whole),
  );
}

function showCrumbs() {
  const parts = view.folder === "" ? [] : view.folder.split("/");
  const crumbs = parts.map((part, index) =>
    link(addressOf("folder", parts.slice(0, index + 1).join("/")), "", part),
  );
  fill("crumbs", link(addressOf("folder", ""), "", "All files"), ...crumbs);
}

function leadText() {
  const size = view.measure === "time" ? "test time" : "number of tests";
  const lead = `Each file is sized by the ${size} that a change throughout it triggers.`;
  if (wholeCost.time === 0) return `${lead} The map has no durations.`;
  const hasGaps = view.measure === "time" && untimedTests > 0;
  return hasGaps ? `${lead} No duration is known for ${counted(untimedTests, "test")}.` : lead;
}

/** Returns whether the open file, if there is one, has a tile of its own. */
function showTreemap() {
  showCrumbs();
  fill("impact-lead", leadText());
  const drawn = filesInView().filter((file) => file.cost[view.measure] > 0);
  const tiles = drawTreemap(drawn, view.folder, view.measure);
  if (tiles.size === 0) {
    fill("treemap", emptyState("Nothing to draw", "No file here selects a part of the tests."));
    fill("readout");
  }
  const related = view.tests && new Set(filesSelecting(view.tests).map(({ file }) => file));
  let [stop] = tiles.values();
  for (const [tile, made] of tiles) {
    const isApart = related && !tile.isFrame && !tile.files.some((file) => related.has(file));
    made.classList.toggle("dimmed", Boolean(isApart));
    if (tile.kind === "file" && tile.files[0] === view.file) stop = made;
  }
  const isShown =
    view.file !== undefined && stop?.getAttribute("href") === fileAddress(view.file.path);
  if (isShown) stop.setAttribute("aria-current", "true");
  if (stop) stop.tabIndex = 0;
  return isShown;
}

function showPanel() {
  const query = searchBox.value.trim();
  if (query) {
    const found = search(query);
    const counts = [counted(found.files.length, "file"), counted(found.tests.length, "test")];
    fill("search-status", `Found ${counts.join(" and ")}`);
    fill("detail", ...searchDetail(found, view.measure));
  } else if (view.file) {
    fill("detail", ...fileDetail(view.file, view.measure));
  } else {
    const detail = view.tests ? testDetail(view.tests) : folderDetail(filesInView(), view.measure);
    fill("detail", ...detail);
  }
  byId("detail").scrollTop = 0;
}

function showExplorer() {
  showTreemap();
  showPanel();
}

/** Opens what the address names. An address of a section leaves the explorer as it is. */
function followAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const namesSomething = ["file", "test", "folder"].some((kind) => wanted.has(kind));
  if (!namesSomething && location.hash !== "") return;
  const wasInTreemap = document.activeElement?.closest(".map") != null;
  view.file = fileByPath.get(wanted.get("file") ?? "");
  view.tests = testsById.get(wanted.get("test") ?? "");
  if (!view.file) view.folder = wanted.get("folder") ?? "";
  if (view.file?.reason.whole) withWholeBox.checked = true;
  if (!showTreemap() && view.file?.cost.tests) {
    view.folder = folderOf(view.file.path);
    showTreemap();
  }
  searchBox.value = "";
  showPanel();
  if (!namesSomething) return;

  // What was clicked is gone, so the keyboard needs a new place.
  const tile = byId("treemap").querySelector('[tabindex="0"]');
  const title = byId("detail").querySelector("h3");
  moveFocus(/** @type {HTMLElement} */ ((wasInTreemap && tile) || title || searchBox));
  const shown = wanted.has("folder") ? ".map" : ".panel";
  document.querySelector(shown)?.scrollIntoView({ block: "nearest" });
}

function startSearchControls() {
  searchBox.addEventListener("input", showPanel);
  searchBox.addEventListener("keydown", ({ key }) => {
    if (key === "Enter" && searchBox.value.trim()) byId("detail").querySelector("a")?.click();
  });
  document.querySelector(".panel")?.addEventListener("keydown", (event) => {
    const step = arrowDirections[/** @type {KeyboardEvent} */ (event).key]?.y;
    if (!step) return;
    event.preventDefault();
    const stops = [searchBox, ...byId("detail").querySelectorAll("a, button:not([hidden])")];
    const at = Math.max(stops.indexOf(/** @type {Element} */ (event.target)), 0);
    /** @type {HTMLElement | undefined} */ (stops[at + step])?.focus();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === searchBox || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    searchBox.focus();
  });
}

function startViewControls() {
  byId("measure").hidden = wholeCost.time === 0;
  for (const choice of byId("measure").querySelectorAll("input")) {
    choice.checked = choice.value === view.measure;
    choice.addEventListener("change", () => {
      view.measure = /** @type {Measure} */ (choice.value);
      showExplorer();
    });
  }
  // Each of these costs as much as a file can, so many of them would crowd out all the rest.
  const whole = files.filter((file) => file.reason.whole);
  const share = shareOf(weightOf(whole, view.measure), weightOf(files, view.measure));
  withWholeBox.checked = share <= 0.5 || share === 1;
  withWholeBox.addEventListener("change", showExplorer);
  byId("whole-option").hidden = whole.length === 0;
  fill("whole-label", `Files that run a suite whole (${digits(whole.length)})`);
}

function startExplorer() {
  startTreemapControls();
  startSearchControls();
  startViewControls();
  if (byId(location.hash.slice(1))) showExplorer();
  else followAddress();
  addEventListener("hashchange", followAddress);
  addEventListener("click", ({ target }) => {
    // A link to the current address raises no event of its own.
    if (/** @type {Element} */ (target).closest("a")?.hash === location.hash) followAddress();
  });
  let width = byId("treemap").clientWidth;
  new ResizeObserver(() => {
    if (width === byId("treemap").clientWidth) return;
    width = byId("treemap").clientWidth;
    showTreemap();
  }).observe(byId("treemap"));
}
