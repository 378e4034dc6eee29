// Fills in the page.
"use strict";

/** @returns {Figure} */
function medianFigure() {
  const costs = files.map((file) => file.cost).filter((cost) => cost.tests > 0);
  costs.sort((left, right) => left[usualMeasure] - right[usualMeasure]);
  const median = costs[Math.floor(costs.length / 2)] ?? { tests: 0, time: 0 };
  return {
    label: "The median file triggers",
    value: percent(shareOf(median[usualMeasure], wholeCost[usualMeasure])),
    note: `${costText(median, usualMeasure)} of ${costText(wholeCost, usualMeasure)}`,
    href: "#impact",
  };
}

function provenance() {
  const { commit, built_at } = report.map;
  const size = `${counted(wholeCost.tests, "test")} and ${counted(files.length, "file")}`;
  const map = `The map has ${size}, and was built at ${shortCommit(commit)} on ${moment(built_at)}.`;
  return `${map} Written by testsift ${report.version} on ${moment(report.written_at)}.`;
}

function showPage() {
  document.title = `${legible(report.project)} · testsift report`;
  fill("project", report.project);
  const summary = [medianFigure, selectionFigure, shadowFigure, flakyFigure, untestedFigure];
  fill("summary", ...summary.map((describe) => figure(describe())));
  const sections = {
    selection: selectionSection,
    shadow: shadowSection,
    flaky: flakySection,
    untested: untestedSection,
  };
  for (const [id, content] of Object.entries(sections)) {
    byId(id).append(element("div", "stack", ...content()));
  }
  fill("provenance", provenance());
  startExplorer();
}

showPage();
