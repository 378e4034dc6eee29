"""Compare the balance of `run --shard` with that of pytest-split, on a real pytest suite.

Both divide by each test's median time in the same five runs. The longest shard is then judged by
those times, and by the medians of five more runs, which neither has seen.
"""

import json
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean, median_high

from measure import Argv, progress, require, require_clean, run
from table import Row

SHARD_COUNTS = (2, 4, 8)
ALGORITHMS = ("duration_based_chunks", "least_duration")
RUNS = 5  # As many as the history takes its medians from.
MOST_EXCESS = 0.05
PYTEST: Argv = ["python", "-m", "pytest"]
LIST_ONLY: Argv = ["--collect-only", "--verbosity=-1"]
PASSED_OR_FAILED = (0, 1)

Durations = Mapping[str, float]


def excess(shards: list[list[str]], durations: Durations) -> float:
    """How far the longest shard is above an equal share, or the longest test if that is more."""
    # An id may hold the time of day, and so differ in each run.
    known = [test in durations for shard in shards for test in shard]
    require(mean(known) > 0.99, "the tests in the shards are not those that were timed")
    usual = mean(durations.values())
    times = [[durations.get(test, usual) for test in shard] for shard in shards]
    bound = max(sum(map(sum, times)) / len(shards), *(time for some in times for time in some))
    return max(map(sum, times)) / bound - 1


def medians(runs: Sequence[Durations]) -> Durations:
    return {test: median_high(r[test] for r in runs if test in r) for test in runs[-1]}


class Suite:
    def __init__(self, binary: Path, root: Path, scratch: Path) -> None:
        self._root, self._scratch = root, scratch
        self._run: Argv = [binary, "run", "--since", "HEAD", "--map", scratch / "absent.db"]
        pairs = [(self._measure("seen"), self._measure("unseen")) for _ in range(RUNS)]
        self.seen, self.unseen = map(medians, zip(*pairs, strict=True))
        (scratch / "seen.json").write_text(json.dumps(self.seen))

    def _measure(self, name: str) -> Durations:
        """One run leaves both a history for testsift and a file for pytest-split."""
        path = self._scratch / f"{name}.json"
        # As a word of its own, the path would move pytest's root, and so change every id.
        store: Argv = ["--", "--store-durations", "--clean-durations", f"--durations-path={path}"]
        history: Argv = ["--history", self._scratch / f"{name}.db"]
        run([*self._run, *history, *store], self._root, PASSED_OR_FAILED)
        durations: Durations = json.loads(path.read_text())
        return durations

    def _list(self, count: int, command_for: Callable[[int], Argv]) -> list[list[str]]:
        # pytest exits with 5 if a shard is empty.
        runs = [run([*command_for(i + 1), *LIST_ONLY], self._root, (0, 5)) for i in range(count)]
        return [[line for line in r.stdout.splitlines() if ".py::" in line] for r in runs]

    def testsift_shards(self, count: int) -> list[list[str]]:
        options: Argv = [*self._run, "--durations", self._scratch / "seen.db"]
        shards = self._list(count, lambda i: [*options, "--shard", f"{i}/{count}", "--"])
        times_run = Counter(test for shard in shards for test in shard)
        require(
            times_run.total() == len(times_run) == len(self.seen),
            f"{count} shards hold {times_run.total()} tests, and the suite {len(self.seen)}",
        )
        return shards

    def pytest_split_shards(self, count: int, algorithm: str) -> list[list[str]]:
        options: Argv = [*PYTEST, f"--splits={count}", f"--splitting-algorithm={algorithm}"]
        durations = f"--durations-path={self._scratch / 'seen.json'}"
        return self._list(count, lambda i: [*options, durations, f"--group={i}"])

    def describe(self, shards: list[list[str]]) -> str:
        files = sum(len({test.partition("::")[0] for test in shard}) for shard in shards)
        seen, unseen = excess(shards, self.seen), excess(shards, self.unseen)
        return f"{seen:+.1%}; {unseen:+.1%} on other runs; {files} files"


def measure_shards(binary: Path, root: Path) -> Iterator[Row]:
    require_clean(root)
    with tempfile.TemporaryDirectory() as scratch:
        suite = Suite(binary, root, Path(scratch))
        progress(f"{len(suite.seen)} tests, {sum(suite.seen.values()):.1f} s")
        for count in SHARD_COUNTS:
            shards = suite.testsift_shards(count)
            met = excess(shards, suite.seen) <= MOST_EXCESS
            yield Row(f"{count} shards", suite.describe(shards), f"≤ {MOST_EXCESS:+.0%}", met)
            for algorithm in ALGORITHMS:
                shards = suite.pytest_split_shards(count, algorithm)
                yield Row(f"{count} shards, pytest-split's `{algorithm}`", suite.describe(shards))
