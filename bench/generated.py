"""One binary on one generated monorepo, and the checks that every timed answer must pass."""

import json
import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from measure import Argv, Comparison, Run, compare, output_of, require, run
from workspace import BASE_BRANCH, Workspace

RUN_EVERYTHING = 10
# Commands that take milliseconds are noisier than builds, and cheap to repeat.
QUICK_ROUNDS_FACTOR = 5


class Benchmark:
    def __init__(self, binary: Path, space: Workspace, rounds: int, map_kind: str) -> None:
        self.binary = binary
        self.space = space
        self.repo = space.repo
        self.manifest = space.manifest()
        self.rounds = rounds
        self.sample = next(iter(self.manifest.body_edits))
        self.select: Argv = [binary, "select", "--since", BASE_BRANCH]
        self._map_kind = map_kind
        self._built_from = ""
        # A run that was killed may have left its edits behind.
        output_of(["git", "checkout", "--", *self.manifest.affected], self.repo)

    def build_argv(self, kind: str) -> Argv:
        source = f"{kind.partition('-')[0]}:{self.space.evidence(kind)}"
        return [self.binary, "build", "--from", source]

    def remove_map(self) -> None:
        shutil.rmtree(self.repo / ".testsift", ignore_errors=True)
        self._built_from = ""

    def build_map(self, kind: str) -> Run:
        build = run(self.build_argv(kind), self.repo)
        self._built_from = kind
        self.check_map()
        return build

    def ensure_map(self) -> None:
        if self._built_from != self._map_kind:
            self.build_map(self._map_kind)

    def check_map(self, *options: str | Path) -> None:
        argv = [*self.select, *options, "--format", "json", self.sample]
        probe = json.loads(output_of(argv, self.repo))
        total, tests = probe["total"], self.manifest.tests
        require(total == tests, f"the map has {total} tests, not {tests}")
        self.check_selection(probe["tests"], [self.sample])

    def check_selection(self, ids: Iterable[str], changed: Iterable[str]) -> None:
        selected = set(ids)
        for path in changed:
            for test in self.manifest.affected[path]:
                found = test in selected or test.partition("::")[0] in selected
                require(found, f"{test} runs the edit in {path}, and was not selected")

    def checked_select(
        self, argv: Argv, changed: Iterable[str], codes: Sequence[int] = (0,)
    ) -> Run:
        result = run(argv, self.repo, codes)
        if result.code != RUN_EVERYTHING:
            self.check_selection(result.stdout.splitlines(), changed)
        return result

    def printing(self, argv: Argv, expected: str) -> Run:
        result = run(argv, self.repo)
        found = expected in result.stdout.replace(",", "")
        require(found, f"`{' '.join(map(str, argv))}` did not print {expected}")
        return result

    def git_status(self) -> Run:
        return run(["git", "status"], self.repo)

    def compare_quick(self, subject: Callable[[], Run], floor: Callable[[], Run]) -> Comparison:
        return compare(subject, floor, self.rounds * QUICK_ROUNDS_FACTOR)
