"""Measure the order of tests on the trials that `testsift backtest` has left in each checkout.

`testsift train` replays them from the backtest's own runs. A sample of the faults is then run for
real, with `--fail-fast`, in both orders.
"""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from measure import Argv, Comparison, Run, output_of, progress, require, require_clean, run
from table import Row, ratio_row

SEED = 1
MOST_WAIT = 0.2
TESTS_FAILED = 1
STATE = ".testsift/backtest"


@dataclass
class Tally:
    """One order, over the lessons of one or more projects."""

    waits: list[int] = field(default_factory=list)
    runner_waits: list[int] = field(default_factory=list)
    caught: list[int] = field(default_factory=lambda: [0, 0, 0, 0])

    def add(self, order: Any, runner: Any) -> None:
        self.waits += order["wait_microseconds"]
        self.runner_waits += runner["wait_microseconds"]
        more = [*order["caught"], order["caught_by_a_third"]]
        self.caught = [sum(pair) for pair in zip(self.caught, more, strict=True)]

    def row(self, work: str, has_target: bool) -> Row:
        count = len(self.waits)
        ratio = sum(self.waits) / sum(self.runner_waits)
        middle = median(
            ours / theirs for ours, theirs in zip(self.waits, self.runner_waits, strict=True)
        )
        *budgets, by_count = (f"{caught / count:.1%}" for caught in self.caught)
        measured = (
            f"{count} lessons: {ratio:.3f}x, median {middle:.3f}x; "
            f"recall {', '.join(budgets)}; in a third of the tests {by_count}"
        )
        return Row(
            work,
            measured,
            f"≤ {MOST_WAIT:g}x" if has_target else "",
            ratio <= MOST_WAIT or not has_target,
        )


def caught_trials(root: Path) -> list[Any]:
    """Those in which the selection holds a test that runs and fails."""
    trials = map(json.loads, (root / STATE / "journal.jsonl").read_text().splitlines())
    return [
        trial
        for trial in trials
        if len(trial["failing"]) > len(trial["selected"]["missed"])
        if not trial["only_breaks_loading"]
    ]


def train_afresh(binary: Path, root: Path, first: int | None) -> Any:
    """In a clone, so that the checkout's own lessons neither count nor change."""
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch, "clone")
        run(["git", "clone", "--quiet", "--shared", root, clone], root)
        lines = (json.dumps(trial) + "\n" for trial in caught_trials(root)[:first])
        Path(scratch, "journal.jsonl").write_text("".join(lines))
        done = run([binary, "train", "--backtest", scratch, "--format", "json"], clone)
    progress(f"{root.name}: {done.stderr.strip()}")
    return json.loads(done.stdout)


def replayed_rows(binary: Path, checkouts: Sequence[Path], first: int | None) -> Iterator[Row]:
    pooled: dict[str, Tally] = defaultdict(Tally)
    for root in checkouts:
        training = train_afresh(binary, root, first)
        for comparison in training["comparisons"]:
            runner = comparison["orders"][0]
            for order in comparison["orders"]:
                name = f"{comparison['name']}: {order['name']}"
                pooled[name].add(order, runner)
                if name == "all: default":
                    own = Tally()
                    own.add(order, runner)
                    yield own.row(root.name, has_target=True)
        yield Row(f"{root.name}: training", training["result"])
    require(bool(pooled), "no trial made a lesson; run `testsift backtest` first")
    for name, tally in pooled.items():
        yield tally.row(name, has_target=name == "all: default")


def run_to_failure(binary: Path, root: Path, trial: Any, order: str) -> tuple[Run, int]:
    """Also returns how many tests ran. A new history keeps the last failure from going first."""
    with tempfile.TemporaryDirectory() as scratch:
        files: Argv = ["--map", trial["map"], "--history", Path(scratch, "history.db")]
        command: Argv = [binary, "run", "--since", "HEAD", "--fail-fast", "--order", order, *files]
        result = run(command, root, (TESTS_FAILED,))
    return result, int(result.stderr.partition("stopped after ")[2].split()[0])


def real_rows(binary: Path, root: Path, count: int) -> Iterator[Row]:
    require_clean(root)
    head = output_of(["git", "rev-parse", "HEAD"], root).strip()
    faults = [each for each in caught_trials(root) if not each["commit"] and each["base"] == head]
    comparison, ours, theirs = Comparison(), [], []
    for trial in Random(SEED).sample(faults, min(count, len(faults))):
        progress(f"{root.name}: {trial['title']}")
        run(["git", "apply", trial["patch"]], root)
        try:
            ranked, tests = run_to_failure(binary, root, trial, "safe")
            plain, plain_tests = run_to_failure(binary, root, trial, "runner")
        finally:
            run(["git", "apply", "--reverse", trial["patch"]], root)
        comparison.runs.append(ranked)
        comparison.floor_runs.append(plain)
        ours.append(tests)
        theirs.append(plain_tests)
    yield ratio_row(f"{root.name}: `run --fail-fast`", "`--order runner`", comparison, MOST_WAIT)
    yield Row(f"{root.name}: tests run, in both orders", f"{ours} and {theirs}")


def measure_ranking(
    binary: Path, checkouts: Sequence[Path], first: int | None, real: int
) -> Iterator[Row]:
    yield from replayed_rows(binary, checkouts, first)
    for root in checkouts if real else ():
        yield from real_rows(binary, root, real)
