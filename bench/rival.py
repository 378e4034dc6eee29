"""Run pytest-testmon on the trials in the journals of `testsift backtest`, and compare the two."""

import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from typing import Any

from measure import output_of, progress, require, run
from table import duration, table_line

STATE = ".testsift/backtest"
PROBE = Path(__file__).with_name("testmon_probe.py")
LEAST_SPEEDUP = 20
# pytest's exit codes.
RAN_TO_THE_END = (0, 1)
ANY_BUT_A_CRASH = (0, 1, 2, 4, 5)

Trial = dict[str, Any]


@dataclass(frozen=True)
class Choice:
    """What one selector made of one trial."""

    share: float
    missed: int
    cpu: float


@dataclass(frozen=True)
class Duel:
    trial: Trial
    testmon: Choice
    testsift: Choice


def function_of(test: str) -> str:
    return test.partition("[")[0]


def is_shown(test: str, answer: dict[str, Any], known: set[str]) -> bool:
    """Whether running testmon's selection shows this failure."""
    file = test.partition("::")[0]
    if test in answer["selected"] or file in answer["unloadable"]:
        return True
    # An id with a date or an address in it differs in every process.
    return test not in known and function_of(test) in map(function_of, answer["selected"])


class Arena:
    """A clone of one project. What testmon says is kept beside the journal."""

    def __init__(self, checkout: Path, scratch: Path) -> None:
        self.kept = checkout / STATE / "testmon"
        self.kept.mkdir(exist_ok=True)
        self.scratch = scratch
        self.tree = scratch / "tree" / checkout.name
        run(["git", "clone", "--shared", "--no-checkout", checkout, self.tree], scratch)
        shutil.copy(PROBE, scratch)

    def check_out(self, commit: str, patch: str = "") -> None:
        run(["git", "checkout", "--force", "--detach", commit], self.tree)
        run(["git", "clean", "-ffdx"], self.tree)
        if patch:
            run(["git", "apply", "--allow-empty", patch], self.tree)

    def pytest(self, data: Path, answer: Path, codes: Sequence[int], *flags: str) -> None:
        search_path = filter(None, [str(self.scratch), os.environ.get("PYTHONPATH")])
        settings = [
            f"TESTMON_DATAFILE={data}",
            f"PROBE_ANSWER={answer}",
            f"PYTHONPATH={os.pathsep.join(search_path)}",
        ]
        # Unforced, testmon selects everything in a project whose settings have `-m`.
        command = ["python", "-m", "pytest", "-p", PROBE.stem, "--testmon-forceselect", *flags]
        run(["env", *settings, *command], self.tree, codes)

    def recording(self, commit: str) -> Path:
        """A folder with testmon's database of a commit, and the tests that went into it."""
        folder = self.kept / commit
        if not (folder / "tests.json").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            self.check_out(commit)
            self.pytest(folder / "data", folder / "draft.json", RAN_TO_THE_END)
            (folder / "draft.json").rename(folder / "tests.json")
        return folder

    def testmon(self, trial: Trial) -> Choice:
        recording = self.recording(trial["map_commit"])
        path = recording / f"{trial['base']}-{Path(trial['patch']).stem}.json"
        if not path.exists():
            self.check_out(trial["base"], trial["patch"])
            copy = self.scratch / "recording"
            shutil.rmtree(copy, ignore_errors=True)
            shutil.copytree(recording, copy, ignore=shutil.ignore_patterns("*.json"))
            self.pytest(copy / "data", path, ANY_BUT_A_CRASH, "--collect-only")
        if not path.exists():  # pytest no longer starts, which shows the fault.
            return Choice(1, 0, 0)
        answer = json.loads(path.read_text())
        known = set(json.loads((recording / "tests.json").read_text())["selected"])
        missed = sum(not is_shown(test, answer, known) for test in trial["failing"])
        return Choice(len(answer["selected"]) / trial["tests"], missed, answer["cpu"])

    def testsift(self, binary: Path, trial: Trial) -> Choice:
        self.check_out(trial["base"], trial["patch"])
        output_of(["git", "status"], self.tree)  # A checkout at rest has a fresh index.
        done = run([binary, "select", "--since", "HEAD", "--map", trial["map"]], self.tree, (0, 10))
        score = trial["selected"]
        return Choice(score["tests"] / trial["tests"], len(score["missed"]), done.cpu)


def duels_in(checkout: Path, binary: Path) -> Iterator[Duel]:
    lines = (checkout / STATE / "journal.jsonl").read_text().splitlines()
    with tempfile.TemporaryDirectory() as scratch:
        arena = Arena(checkout, Path(scratch))
        for trial in map(json.loads, lines):
            if not trial["touches_always_run"] and (trial["commit"] or trial["failing"]):
                progress(f"{checkout.name}: {trial['title']}")
                yield Duel(trial, arena.testmon(trial), arena.testsift(binary, trial))


def compare_with_testmon(binary: Path, checkouts: Sequence[Path]) -> bool:
    """Print the table, and return whether every target is met."""
    duels = [duel for checkout in checkouts for duel in duels_in(checkout, binary)]
    commits = [duel for duel in duels if duel.trial["commit"]]
    faults = [duel for duel in duels if not duel.trial["commit"]]
    require(bool(commits and faults), "the journals need both commits and test-breaking faults")
    verdicts = []

    def row(
        figure: str,
        of: Callable[[Callable[[Duel], Choice]], float],
        show: Callable[[float], str],
        target: str = "",
        is_met: Callable[[float, float], bool] = lambda theirs, ours: True,
    ) -> None:
        theirs, ours = of(lambda duel: duel.testmon), of(lambda duel: duel.testsift)
        verdicts.append(is_met(theirs, ours))
        result = ("met" if verdicts[-1] else "**missed**") if target else ""
        print(table_line([figure, show(theirs), show(ours), target, result]))

    print(table_line(["Figure", "pytest-testmon", "testsift", "Target", "Result"]))
    print(table_line(["---"] * 5))
    row(
        f"Faults with a skipped failing test, of {len(faults)}",
        lambda side: sum(side(duel).missed > 0 for duel in faults),
        str,
        "0",
        lambda theirs, ours: ours == 0,
    )
    row(
        "Faults that go green",
        lambda side: sum(side(duel).missed == len(duel.trial["failing"]) for duel in faults),
        str,
    )
    row(
        f"Tests selected, median of {len(commits)} commits",
        lambda side: median(side(duel).share for duel in commits),
        "{:.1%}".format,
        "a third of testmon's",
        lambda theirs, ours: ours <= theirs / 3,
    )
    row(
        "Tests selected, mean",
        lambda side: mean(side(duel).share for duel in commits),
        "{:.1%}".format,
        "below testmon's",
        lambda theirs, ours: ours < theirs,
    )
    row(
        "CPU time to decide, median commit",
        lambda side: median(side(duel).cpu for duel in commits),
        duration,
        f"{LEAST_SPEEDUP}x faster",
        lambda theirs, ours: ours * LEAST_SPEEDUP <= theirs,
    )
    return all(verdicts)
