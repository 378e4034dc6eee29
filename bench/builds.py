"""The rows that write a map of the generated monorepo."""

import shutil
import sys
from collections.abc import Iterator
from functools import partial

from generated import Benchmark
from measure import Argv, Run, compare, peak_anonymous_mb, run
from table import Row, memory_row, ratio_row

MEMORY_LIMIT_MB = 300

FETCH_ROWS = (
    "import sqlite3, sys; "
    "rows = sqlite3.connect(sys.argv[2]).execute('select * from ' + sys.argv[1]); "
    "rows.fetchall()"
)
LOAD_JSON = "import json, sys; json.load(open(sys.argv[1]))"
# For each kind of evidence: the floor's name, its command without the file, and the limit.
FLOORS: dict[str, tuple[str, Argv, float]] = {
    "lcov": ("`grep -c '^SF:'`", ["grep", "-c", "^SF:"], 2.0),
    "lcov-files": ("`grep -rc '^SF:'`", ["grep", "-rc", "^SF:"], 2.0),
    "coverage": ("Python fetching rows", [sys.executable, "-c", FETCH_ROWS, "line_bits"], 1.0),
    "coverage-branch": ("Python fetching rows", [sys.executable, "-c", FETCH_ROWS, "arc"], 1.0),
    "json": ("Python's `json.load`", [sys.executable, "-c", LOAD_JSON], 1.5),
    "testwise": ("Python's `json.load`", [sys.executable, "-c", LOAD_JSON], 1.5),
}


def build(bench: Benchmark, kind: str, *, first: bool) -> Iterator[Row]:
    def timed_build() -> Run:
        if first:
            bench.remove_map()
        return bench.build_map(kind)

    floor_name, floor_argv, limit = FLOORS[kind]
    evidence = bench.space.evidence(kind)
    floor = partial(run, [*floor_argv, evidence], bench.repo)
    files = [evidence] if evidence.is_file() else list(evidence.rglob("*.*"))
    size = f"{sum(file.stat().st_size for file in files) / 1e6:,.0f} MB in {len(files):,}"
    work = f"{'first' if first else 'repeated'} `build` from {kind}"
    comparison = compare(timed_build, floor, bench.rounds)
    yield ratio_row(f"{work} ({size})", floor_name, comparison, None if first else limit)
    if first:
        bench.remove_map()
    peak = peak_anonymous_mb(bench.build_argv(kind), bench.repo)
    yield memory_row(f"{work}: anonymous memory", peak, None if first else MEMORY_LIMIT_MB)


def build_from_map(bench: Benchmark) -> Iterator[Row]:
    """Join maps as a nightly job does with its shards. The floor is the build that made the map."""
    bench.build_map("coverage")
    copy = shutil.copy(bench.repo / ".testsift/impact.db", bench.space.folder / "shard.db")

    def join() -> Run:
        result = run([bench.binary, "build", "--from", f"map:{copy}"], bench.repo)
        bench.check_map()
        return result

    comparison = compare(join, partial(bench.build_map, "coverage"), bench.rounds)
    yield ratio_row("repeated `build` from a map", "`build` from coverage", comparison)
