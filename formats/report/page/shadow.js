// Accuracy and savings, from the runs that ran everything anyway.
"use strict";

const mostColumns = 40;

/** @param {TrialData[]} trials @param {(trial: TrialData) => number} amount */
function sumOver(trials, amount) {
  return trials.reduce((sum, trial) => sum + amount(trial), 0);
}

/** Imported reports may have no durations. @param {TrialData[]} trials @returns {Measure} */
function measureOf(trials) {
  return trials.some((trial) => trial.all.time > 0) ? "time" : "tests";
}

/** @param {TrialData[]} trials */
function savingsOf(trials) {
  const measure = measureOf(trials);
  const all = sumOver(trials, (trial) => trial.all[measure]);
  const saved = all - sumOver(trials, (trial) => trial.selected[measure]);
  /** @param {number} amount */
  const text = (amount) => costText({ time: amount, tests: amount }, measure);
  return { share: shareOf(saved, all), text: `${text(saved)} of ${text(all)}` };
}

/** @param {TrialData[]} trials */
function failuresOf(trials) {
  const failures = sumOver(trials, (trial) => trial.failures);
  const missed = sumOver(trials, (trial) => trial.misses.length);
  return { failures, missed, caught: failures - missed };
}

/** Neighbours share a column once there are too many for one each. @param {TrialData[]} trials */
function columnGroups(trials) {
  const count = Math.min(trials.length, mostColumns);
  /** @param {number} column */
  const start = (column) => Math.floor((column * trials.length) / count);
  return Array.from({ length: count }, (_, at) => trials.slice(start(at), start(at + 1)));
}

/** When the first and the last ended, or the only one. @param {TrialData[]} trials */
function periodOf(trials) {
  return [...new Set([trials[0], trials[trials.length - 1]].map(({ time }) => moment(time)))];
}

/** @param {TrialData[]} trials */
function savingsChart(trials) {
  const columns = columnGroups(trials).map((group) => {
    const { share, text } = savingsOf(group);
    const title = `${periodOf(group).join(" to ")}: ${text} (${percent(share)})`;
    return { title, parts: [{ value: share, colour: "saved" }] };
  });
  const title = measureOf(trials) === "time" ? "Test time saved" : "Tests skipped";
  const period = periodOf(trials);
  return columnChart({ title, columns, top: 1, topLabel: "100%", period, legend: [] });
}

/** @param {TrialData[]} trials */
function failuresChart(trials) {
  const groups = columnGroups(trials);
  const top = Math.max(...groups.map((group) => failuresOf(group).failures));
  if (top === 0) {
    const advice = "Only a failing test can be missed, so these runs say nothing about accuracy.";
    return card(emptyState("No failure seen yet", advice));
  }
  const columns = groups.map((group) => {
    const { caught, missed } = failuresOf(group);
    const parts = [
      { value: missed, colour: "missed" },
      { value: caught, colour: "caught" },
    ];
    return { title: `${periodOf(group).join(" to ")}: ${caught} caught, ${missed} missed`, parts };
  });
  const legend = ["caught", "missed"].map((label) => ({ label, colour: label }));
  const period = periodOf(trials);
  return columnChart({
    title: "Failing tests",
    columns,
    top,
    topLabel: digits(top),
    period,
    legend,
  });
}

/** @param {TrialData} trial @returns {Row} */
function trialRow(trial) {
  const { failures, missed } = failuresOf([trial]);
  const share = `${digits(trial.selected.tests)} of ${counted(trial.all.tests, "test")} selected`;
  const selected = trial.runs > 1 ? `${share}, over ${counted(trial.runs, "run")}` : share;
  return {
    name: shortCommit(trial.commit),
    note: `${moment(trial.time)} · ${selected}`,
    mark: missed
      ? tag(`${missed} missed`, "bad")
      : failures > 0 && tag(`${failures} caught`, "good"),
    value: `${percent(savingsOf([trial]).share)} saved`,
  };
}

/** Newest first. @param {TrialData[]} trials */
function missesCard(trials) {
  const misses = trials.flatMap((trial) => trial.misses.map((miss) => ({ trial, miss }))).reverse();
  if (misses.length === 0) return undefined;
  const list = pagedList("Failed, and would have been skipped", misses, ({ trial, miss }) => ({
    name: miss.id || element("span", "", `The runner of ${miss.suite}, with no test named`),
    href: testAddress(miss.id),
    note: `${moment(trial.time)} · at ${shortCommit(trial.commit)}`,
    mark: miss.flaky ? tag("flaky", "warn") : tag("missed", "bad"),
  }));
  return card(list);
}

/** @param {TrialData[]} trials @returns {Figure} */
function caughtFigure(trials) {
  const { failures, missed, caught } = failuresOf(trials);
  const label = "Failures caught";
  const sample = `in ${counted(trials.length, "measured change")}`;
  if (failures === 0) return { label, value: "None seen", note: `No failure ${sample}` };
  const value = `${digits(caught)} of ${digits(failures)}`;
  return {
    label,
    value,
    note: `${digits(missed)} missed ${sample}`,
    tone: missed ? "bad" : "good",
  };
}

/** @param {ShadowData} shadow */
function accuracyCard({ trials, runs, failing, would_have_passed: passed, miss_bound: bound }) {
  const savings = savingsOf(trials);
  /** @type {Figure[]} */
  const facts = [
    { label: "Sample", value: counted(trials.length, "change"), note: counted(runs, "full run") },
    { label: "Would have saved", value: percent(savings.share), note: savings.text },
    caughtFigure(trials),
  ];
  if (bound !== undefined) {
    facts.push(
      {
        label: "Would have passed wrongly",
        value: digits(passed),
        note: `of ${counted(failing, "failing change")}`,
        tone: passed ? "bad" : "",
      },
      {
        label: "Failing changes with a miss",
        value: `≤ ${Math.ceil(bound * 100)}%`,
        note: "with 95% confidence",
      },
    );
  }
  return card(figures(facts));
}

/** @returns {Content[]} */
function shadowSection() {
  const { trials } = report.shadow;
  if (trials.length === 0) {
    const advice = "Run in shadow mode for a while to learn what selecting would save and miss.";
    return [card(emptyState("No shadow run yet", advice, "testsift run --shadow"))];
  }
  const misses = missesCard(trials);
  const changes = card(pagedList("Measured changes", [...trials].reverse(), trialRow, 5));
  return [
    accuracyCard(report.shadow),
    element("div", "pair level", savingsChart(trials), failuresChart(trials)),
    misses ? element("div", "pair", misses, changes) : changes,
  ];
}

/** @returns {Figure} */
function shadowFigure() {
  const { trials } = report.shadow;
  const unmeasured = trials.length === 0 && { value: "Unknown", note: "No shadow run yet" };
  return { ...caughtFigure(trials), ...unmeasured, href: "#shadow" };
}
