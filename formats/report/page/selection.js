// The latest selection: its size, its reasons, and what each change added to it.
"use strict";

/** @param {SelectionData} selection */
function selectionHeadline({ whole_suites: whole, selected, total }) {
  if (!whole) return `Run ${digits(selected)} of ${counted(total, "test")}`;
  return whole.length === 0 ? "Run everything" : `Run everything in ${whole.join(", ")}`;
}

/** Empty if a suite runs whole. @param {SelectionData} selection */
function savingsText({ whole_suites: whole, selected, total, selected_time, total_time }) {
  if (whole) return "";
  if (total_time === 0) return `Skips ${percent(1 - shareOf(selected, total))} of the tests`;
  return `Saves ${duration(Math.max(total_time - selected_time, 0))} of ${duration(total_time)}`;
}

/** @param {SelectionData} selection */
function verdictCard(selection) {
  const { run, whole_suites: whole } = selection;
  const source = run
    ? `From the run of ${moment(run.time)}, at ${shortCommit(run.commit)}`
    : "For the change in the checkout when this page was written";
  const bar = element("div", "");
  bar.style.width = `${100 * shareOf(selection.selected, selection.total)}%`;
  const summary = element(
    "div",
    "verdict",
    element("strong", "", selectionHeadline(selection)),
    element("p", "", [savingsText(selection), source].filter(Boolean).join(". "), "."),
    !whole && element("div", "meter", bar),
  );
  const reasons =
    selection.reasons.length > 0 && pagedList("Reasons", selection.reasons, reasonRow);
  return card(summary, reasons);
}

/** @param {SelectionData["reasons"][number]} reason @returns {Row} */
function reasonRow(reason) {
  const mark = tag(reason.code, reason.whole ? "warn" : "");
  if (!reason.path) return { name: element("span", "", reasonText(reason)), mark };
  return { name: reason.path, href: fileAddress(reason.path), note: reasonText(reason), mark };
}

/** @param {ChangeData} change @returns {Row} */
function changeRow({ path, edit, message, whole, tests }) {
  return {
    name: path,
    href: fileAddress(path),
    note: capitalised(message),
    mark: tag(edit, whole ? "warn" : ""),
    value: whole ? "everything" : counted(tests, "test"),
  };
}

/** @param {PickData} pick @returns {Row} */
function pickRow({ id, reason }) {
  return { name: id, href: testAddress(id), note: capitalised(report.reasons[reason].message) };
}

/** @returns {Content[]} */
function selectionSection() {
  const { selection } = report;
  if (!selection) {
    const advice = "The checkout has no change to judge, and no run is on record. Name a base:";
    return [card(emptyState("No selection yet", advice, "testsift report --since REF"))];
  }
  const lists = [
    selection.changes.length > 0 && pagedList("Changed files", selection.changes, changeRow),
    selection.picks.length > 0 && pagedList("Selected tests and files", selection.picks, pickRow),
  ].flatMap((list) => (list ? [card(list)] : []));
  return [verdictCard(selection), lists.length > 1 ? element("div", "pair", ...lists) : lists[0]];
}

/** @returns {Figure} */
function selectionFigure() {
  const { selection } = report;
  const frame = { label: "Latest selection", href: "#selection" };
  if (!selection) return { ...frame, value: "None", note: "No change, and no run" };
  if (selection.whole_suites) {
    const count = selection.whole_suites.length;
    const value = count === 0 ? "Everything" : counted(count, "suite");
    return { ...frame, value, note: "Could not be narrowed", tone: "warn" };
  }
  const value = `${digits(selection.selected)} of ${digits(selection.total)}`;
  return { ...frame, value, note: savingsText(selection) };
}
