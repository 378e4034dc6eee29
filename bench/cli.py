"""Measure testsift against its speed and memory targets, and print a Markdown table.

Ratios are of median wall times, from runs that alternate with the floor's. The exit code is 0 when
every target is met, 1 when one is missed, and 3 when a run fails or gives a wrong answer.
Needs Linux, git and GNU time; for the row `report` also Chromium, and for `recorded` pytest.
"""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path

from evidence import WRITERS
from generated import Benchmark
from measure import BenchmarkError, progress
from projects import GoProject, JestProject, Project, measure_project
from ranking import measure_ranking
from rival import compare_with_testmon
from rows import ROWS
from selects import flatness
from shards import measure_shards
from table import Row, table_head
from workspace import Workspace, open_workspace

DEFAULT_BINARY = Path(__file__).resolve().parent.parent / "build/testsift"
FLAT_ROW = "select-flat"
MISSED, FAILED = 1, 3


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def absolute(text: str) -> Path:
    return Path(text).resolve()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    monorepo = commands.add_parser("monorepo", help="measure on the generated monorepo")
    go = commands.add_parser("go", help="compare with `go list` on a Go module")
    jest = commands.add_parser("jest", help="compare with `jest --findRelatedTests`")
    testmon = commands.add_parser("testmon", help="compare with pytest-testmon on backtests")
    ranking = commands.add_parser("ranking", help="measure the order of tests on backtests")
    ranking.add_argument("checkouts", type=absolute, nargs="+", help="where `backtest` has run")
    ranking.add_argument("--first", type=positive, help="replay only so many trials of each")
    ranking.add_argument("--real", type=int, default=0, help="faults to run for real in each")
    ranking.add_argument("--binary", type=absolute, default=DEFAULT_BINARY)
    shards = commands.add_parser("shards", help="compare shards with pytest-split's")
    shards.add_argument("checkout", type=absolute, help="a clean checkout of a pytest suite")
    shards.add_argument("--binary", type=absolute, default=DEFAULT_BINARY)

    monorepo.add_argument("work", type=absolute, help="folder that caches the monorepo")
    monorepo.add_argument("--scale", type=float, default=1, help="units of 10,000 files")
    for command in (monorepo, go, jest, testmon):
        command.add_argument("--binary", type=absolute, default=DEFAULT_BINARY)
    for command, rounds in ((monorepo, 5), (go, 3), (jest, 3)):
        command.add_argument("--rounds", type=positive, default=rounds, help="timed runs of each")
    for command in (go, jest):
        command.add_argument("checkout", type=absolute, help="a clean git checkout")
        command.add_argument("--files", type=positive, default=20, help="source files to sample")
    monorepo.add_argument(
        "--rows",
        nargs="+",
        metavar="ROW",
        help=f"measure only some of: {', '.join([*ROWS, FLAT_ROW])} (above scale 1)",
    )
    monorepo.add_argument(
        "--map-from", choices=WRITERS, default="coverage", help="evidence for the rows that read"
    )
    jest.add_argument("--config", help="Jest's config file, relative to the checkout")
    testmon.add_argument("checkouts", type=absolute, nargs="+", help="where backtests have run")
    return parser.parse_args()


def print_table(rows: Iterable[Row]) -> int:
    print(table_head(), flush=True)
    code = 0
    for row in rows:
        print(row.markdown(), flush=True)
        if not row.met:
            code = MISSED
    return code


def summary(space: Workspace) -> str:
    manifest = space.manifest()
    return f"{manifest.files:,} files, {manifest.tests:,} tests, {manifest.pairs:,} pairs\n"


def monorepo_rows(options: argparse.Namespace, space: Workspace) -> Iterator[Row]:
    available = [*ROWS, FLAT_ROW] if options.scale > 1 else list(ROWS)
    for name in options.rows or ():
        if name not in available:
            raise BenchmarkError(f"there is no row {name}; choose from {', '.join(available)}")
    benchmark = Benchmark(options.binary, space, options.rounds, options.map_from)
    for name in options.rows or available:
        if name == FLAT_ROW:
            small = open_workspace(options.work, 1)
            yield from flatness(
                benchmark, Benchmark(options.binary, small, options.rounds, options.map_from)
            )
        else:
            yield from ROWS[name](benchmark)


def dispatch(options: argparse.Namespace) -> int:
    if options.command == "monorepo":
        space = open_workspace(options.work, options.scale)
        print(summary(space))
        return print_table(monorepo_rows(options, space))
    if options.command == "testmon":
        return 0 if compare_with_testmon(options.binary, options.checkouts) else MISSED
    if options.command == "ranking":
        return print_table(
            measure_ranking(options.binary, options.checkouts, options.first, options.real)
        )
    if options.command == "shards":
        return print_table(measure_shards(options.binary, options.checkout))
    project: Project = (
        GoProject(options.checkout)
        if options.command == "go"
        else JestProject(options.checkout, options.config)
    )
    return print_table(measure_project(options.binary, project, options.files, options.rounds))


def main() -> int:
    try:
        return dispatch(parse_arguments())
    except (BenchmarkError, OSError) as error:
        progress(f"bench/run: {error}")
        return FAILED
