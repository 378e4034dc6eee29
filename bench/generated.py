"""The measurements on the generated monorepo. Every timed run's answer is checked."""

import json
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from measure import (
    Argv,
    Run,
    compare,
    edited,
    output_of,
    peak_anonymous_mb,
    peak_rss_mb,
    require,
    run,
)
from table import Row, memory_row, ratio_row
from workspace import BASE_BRANCH, EDITED_BRANCH, Workspace

SELECT_LIMIT = 2.0
LARGE_SELECT_LIMIT = 1.3
LARGE_FILES = 100_000
HEAD_LIMIT = 1.0
# How much longer `select --head` may take than at scale 1, and still be called flat.
FLAT_LIMIT = 1.5
SELECT_MEMORY_MB = 50
BUILD_MEMORY_MB = 300
# Commands that take milliseconds are noisier than builds, and cheap to repeat.
QUICK_ROUNDS_FACTOR = 5

FETCH_ROWS = (
    "import sqlite3, sys; "
    "sqlite3.connect(sys.argv[1]).execute('select * from line_bits').fetchall()"
)
LOAD_JSON = "import json, sys; json.load(open(sys.argv[1]))"
# For each kind of evidence: the floor's name, its command without the file, and the limit.
BUILD_FLOORS: dict[str, tuple[str, Argv, float]] = {
    "lcov": ("`grep -c '^SF:'`", ["grep", "-c", "^SF:"], 2.0),
    "coverage": ("Python fetching `line_bits`", [sys.executable, "-c", FETCH_ROWS], 1.0),
    "json": ("Python's `json.load`", [sys.executable, "-c", LOAD_JSON], 1.5),
}


class Benchmark:
    """One binary on one workspace. Each public method yields rows of the table."""

    def __init__(self, binary: Path, space: Workspace, rounds: int, map_kind: str) -> None:
        self._binary = binary
        self._space = space
        self._repo = space.repo
        self._manifest = space.manifest()
        self._rounds = rounds
        self._map_kind = map_kind
        self._built_from = ""
        self._sample = next(iter(self._manifest.affected))
        self._select: Argv = [binary, "select", "--since", BASE_BRANCH]
        self._select_head: Argv = [*self._select, "--head", EDITED_BRANCH]
        # A run that was killed may have left its edits behind.
        output_of(["git", "checkout", "--", *self._manifest.affected], self._repo)

    def build(self, kind: str, *, first: bool) -> Iterator[Row]:
        def timed_build() -> Run:
            if first:
                self._remove_map()
            return self._build_map(kind)

        floor_name, floor_argv, limit = BUILD_FLOORS[kind]
        floor = partial(run, [*floor_argv, self._space.evidence(kind)], self._repo)
        work = f"{'first' if first else 'repeated'} `build` from {kind}"
        comparison = compare(timed_build, floor, self._rounds)
        yield ratio_row(work, floor_name, comparison, None if first else limit)
        if first:
            self._remove_map()
        peak = peak_anonymous_mb(self._build_argv(kind), self._repo)
        yield memory_row(f"{work}: anonymous memory", peak, None if first else BUILD_MEMORY_MB)

    def select_bodies(self) -> Iterator[Row]:
        return self._select_edits("function bodies", self._manifest.body_edits)

    def select_declarations(self) -> Iterator[Row]:
        return self._select_edits("declarations", self._manifest.declaration_edits)

    def select_head(self) -> Iterator[Row]:
        self._ensure_map()
        yield from self._select_rows("`select --head`", self._select_head, HEAD_LIMIT)

    def flatness(self, small: "Benchmark") -> Iterator[Row]:
        comparison = compare(self._head_run(), small._head_run(), self._quick_rounds)
        yield ratio_row("`select --head`", "the same at scale 1", comparison, FLAT_LIMIT)

    def explain(self) -> Iterator[Row]:
        return self._query("`explain FILE`", ["explain", self._sample], self._sample)

    def stats(self) -> Iterator[Row]:
        return self._query("`stats`", ["stats"], str(self._manifest.tests))

    def report(self) -> Iterator[Row]:
        self._ensure_map()
        argv: Argv = [self._binary, "report"]
        page = self._repo / ".testsift/report.html"

        def write() -> Run:
            result = run(argv, self._repo)
            test = self._manifest.affected[self._sample][0]
            require(test in page.read_text(), f"the page does not have {test}")
            return result

        comparison = compare(write, self._git_status, self._rounds)
        work = f"`report` ({page.stat().st_size / 1e6:.1f} MB)"
        yield ratio_row(work, "`git status`", comparison)
        yield memory_row("`report`: peak RSS", peak_rss_mb(argv, self._repo), None)
        opening = compare(
            lambda: self._open_in_chromium(page.as_uri(), 'class="tile'),
            lambda: self._open_in_chromium("about:blank", "<body>"),
            self._rounds,
        )
        yield ratio_row("Chromium opening that page", "a blank page", opening)

    def _open_in_chromium(self, address: str, expected: str) -> Run:
        # Its sandbox refuses to start as root.
        flags = ["--headless", "--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND"]
        result = run(["chromium", *flags, "--dump-dom", address], self._repo)
        require(expected in result.stdout, f"Chromium did not draw {address}")
        return result

    @property
    def _quick_rounds(self) -> int:
        return self._rounds * QUICK_ROUNDS_FACTOR

    def _build_argv(self, kind: str) -> Argv:
        return [self._binary, "build", "--from", f"{kind}:{self._space.evidence(kind)}"]

    def _remove_map(self) -> None:
        shutil.rmtree(self._repo / ".testsift", ignore_errors=True)

    def _build_map(self, kind: str) -> Run:
        build = run(self._build_argv(kind), self._repo)
        self._built_from = kind
        probe = json.loads(output_of([*self._select, "--format", "json", self._sample], self._repo))
        total, tests = probe["total"], self._manifest.tests
        require(total == tests, f"the map from {kind} has {total} tests, not {tests}")
        self._check_selection(probe["tests"], [self._sample])
        return build

    def _ensure_map(self) -> None:
        if self._built_from != self._map_kind:
            self._build_map(self._map_kind)

    def _check_selection(self, ids: Iterable[str], changed: Iterable[str]) -> None:
        selected = set(ids)
        for path in changed:
            for test in self._manifest.affected[path]:
                found = test in selected or test.partition("::")[0] in selected
                require(found, f"{test} runs the edit in {path}, and was not selected")

    def _checked_select(self, argv: Argv) -> Run:
        result = run(argv, self._repo)
        self._check_selection(result.stdout.splitlines(), self._manifest.affected)
        return result

    def _head_run(self) -> Callable[[], Run]:
        self._ensure_map()
        return partial(self._checked_select, self._select_head)

    def _git_status(self) -> Run:
        return run(["git", "status"], self._repo)

    def _select_edits(self, what: str, edits: dict[str, str]) -> Iterator[Row]:
        self._ensure_map()
        limit = LARGE_SELECT_LIMIT if self._manifest.files >= LARGE_FILES else SELECT_LIMIT
        with edited(self._repo, edits):
            yield from self._select_rows(f"`select`, five {what}", self._select, limit)

    def _select_rows(self, work: str, argv: Argv, limit: float) -> Iterator[Row]:
        select = partial(self._checked_select, argv)
        comparison = compare(select, self._git_status, self._quick_rounds)
        printed = len(comparison.runs[-1].stdout.splitlines())
        yield ratio_row(f"{work} ({printed:,} ids)", "`git status`", comparison, limit)
        yield memory_row(f"{work}: peak RSS", peak_rss_mb(argv, self._repo), SELECT_MEMORY_MB)

    def _query(self, work: str, arguments: Argv, expected: str) -> Iterator[Row]:
        def query() -> Run:
            result = run([self._binary, *arguments], self._repo)
            require(expected in result.stdout.replace(",", ""), f"{work} did not print {expected}")
            return result

        self._ensure_map()
        yield ratio_row(work, "`git status`", compare(query, self._git_status, self._quick_rounds))


ROWS: dict[str, Callable[[Benchmark], Iterator[Row]]] = {
    **{f"first-{kind}": partial(Benchmark.build, kind=kind, first=True) for kind in BUILD_FLOORS},
    **{f"build-{kind}": partial(Benchmark.build, kind=kind, first=False) for kind in BUILD_FLOORS},
    "select-bodies": Benchmark.select_bodies,
    "select-declarations": Benchmark.select_declarations,
    "select-head": Benchmark.select_head,
    "explain": Benchmark.explain,
    "stats": Benchmark.stats,
    "report": Benchmark.report,
}
