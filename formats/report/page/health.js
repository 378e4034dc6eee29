// Flaky tests and untested source.
"use strict";

/** @param {FlakyData} test @returns {Row} */
function flakyRow({ id, failures, runs, last_failure, broken }) {
  return {
    name: id,
    href: testAddress(id),
    note: `Failed ${digits(failures)} of ${counted(runs, "run")}, last on ${moment(last_failure)}`,
    mark: broken && tag("now broken", "bad"),
    value: percent(failures / runs),
  };
}

/** @returns {Content[]} */
function flakySection() {
  if (report.flaky.length > 0) return [card(pagedList("Flakiest first", report.flaky, flakyRow))];
  if (report.runs === 0) {
    const advice = "Each run adds to the history, and so does each imported JUnit report.";
    return [card(emptyState("No history yet", advice, "testsift run"))];
  }
  const advice = `No test both passed and failed on one content in ${counted(report.runs, "run")}.`;
  return [card(emptyState("No flaky test seen", advice))];
}

/** @returns {Figure} */
function flakyFigure() {
  const frame = { label: "Flaky tests", href: "#flaky" };
  if (report.runs === 0) return { ...frame, value: "Unknown", note: "No history yet" };
  const count = report.flaky.length;
  const note = `in ${counted(report.runs, "recorded run")}`;
  return { ...frame, value: digits(count), note, tone: count ? "warn" : "" };
}

/** @param {string} path @returns {Row} */
function untestedRow(path) {
  const file = fileByPath.get(path);
  const mark = file && (wholeMark(file) || tag(`selects ${counted(file.cost.tests, "test")}`));
  return { name: path, href: fileAddress(path), mark };
}

/** @returns {Content[]} */
function untestedSection() {
  if (!report.untested) {
    const advice = "This map has imports only, which do not show what a test runs.";
    return [card(emptyState("No coverage in the map", advice, "testsift record"))];
  }
  if (report.untested.length > 0) return [card(pagedList("Files", report.untested, untestedRow))];
  return [card(emptyState("No untested source", "Some test ran or opened every source file."))];
}

/** @returns {Figure} */
function untestedFigure() {
  const frame = { label: "Untested source", href: "#untested" };
  if (!report.untested) return { ...frame, value: "Unknown", note: "No coverage in the map" };
  const note = `of ${counted(files.length, "file")} in the map`;
  return { ...frame, value: digits(report.untested.length), note };
}
