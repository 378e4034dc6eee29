// What the panel beside the treemap shows: a folder, a file, a test, or what a search found.
"use strict";

const panelPage = 40;

/** @param {MappedFile} file */
function wholeMark(file) {
  return file.reason.whole && tag("whole suite", "warn");
}

/** @param {MappedFile} file @param {Measure} measure @returns {Row} */
function fileRow(file, measure) {
  const value = costText(file.cost, measure);
  return { name: file.path, href: fileAddress(file.path), mark: wholeMark(file), value };
}

/** @param {TestData} test @returns {Row} */
function testRow({ id, time }) {
  return { name: id, href: testAddress(id), value: time !== undefined && duration(time) };
}

/** How a file and a test that it selects are related. @param {MappedFile} file @param {string} [tie] */
function tieMark(file, tie) {
  return tie ? tag(tie, "good") : wholeMark(file) || tag("indirect");
}

/** @param {string} name @param {Figure[]} facts @param {Content} note */
function subject(name, facts, note) {
  const title = element("h3", "", nameLabel(name));
  return element("div", "subject", title, figures(facts), note && element("p", "", note));
}

/** @param {MappedFile[]} members @param {Measure} measure @returns {Content[]} */
function folderDetail(members, measure) {
  if (members.length === 0) return [emptyState("No file to list", "Search for one above.")];
  const costliest = [...members].sort((left, right) => right.cost[measure] - left.cost[measure]);
  return [pagedList("Costliest files", costliest, (file) => fileRow(file, measure), panelPage)];
}

/** @param {MappedFile} file @param {Measure} measure @returns {Content[]} */
function fileDetail(file, measure) {
  const facts = [
    { label: "Tests", value: digits(file.cost.tests) },
    { label: "Test time", value: wholeCost.time > 0 ? duration(file.cost.time) : "unknown" },
    { label: "Share", value: percent(shareOf(file.cost[measure], wholeCost[measure])) },
  ];
  const tests = testsSelectedBy(file);
  return [
    subject(file.path, facts, `Rule: ${reasonText(file.reason)}`),
    tests.length > 0 &&
      pagedList(
        "Tests that a change selects",
        tests,
        ({ test, tie }) => ({ ...testRow(test), mark: tieMark(file, tie) }),
        panelPage,
      ),
  ];
}

/** @param {number[]} numbers The tests of one id. @returns {Content[]} */
function testDetail(numbers) {
  const { id, time, outcome = "passed" } = report.tests[numbers[0]];
  const found = filesSelecting(numbers);
  /** @type {Figure[]} */
  const facts = [
    { label: "Files touched", value: digits(found.filter(({ tie }) => tie).length) },
    { label: "Time", value: time === undefined ? "unknown" : duration(time) },
    { label: "When mapped", value: outcome.replace("_", " ") },
  ];
  return [
    subject(id, facts, numbers.length > 1 && `${numbers.length} suites have a test of this id.`),
    pagedList(
      "Files whose change selects it",
      found,
      ({ file, tie }) => ({
        name: file.path,
        href: fileAddress(file.path),
        mark: tieMark(file, tie),
      }),
      panelPage,
    ),
  ];
}

/** @param {ReturnType<typeof search>} found @param {Measure} measure @returns {Content[]} */
function searchDetail(found, measure) {
  if (found.files.length + found.tests.length === 0) {
    return [emptyState("Nothing matches", "Search by any words of a path or a test id.")];
  }
  return [
    found.files.length > 0 && pagedList("Files", found.files, (file) => fileRow(file, measure), 6),
    found.tests.length > 0 && pagedList("Tests", found.tests, testRow, panelPage),
  ];
}
