"""The rows of `select` on the generated monorepo: the usual change, and the awkward ones."""

import json
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from generated import RUN_EVERYTHING, Benchmark
from measure import Argv, Comparison, Run, compare, edited, peak_rss_mb, run
from table import Row, memory_row, ratio_row
from workspace import BASE_BRANCH, EDITED_BRANCH, LATE_BASE_BRANCH, LATE_BRANCH, SWEEPING_BRANCH

LIMIT = 2.0
LARGE_LIMIT = 1.3
LARGE_FILES = 100_000
HEAD_LIMIT = 1.0
# How much longer `select --head` may take than at scale 1, and still be called flat.
FLAT_LIMIT = 1.5
MEMORY_LIMIT_MB = 50

CONFIG = {
    "suites": [{"name": "pytest", "runner": "pytest", "root": "."}],
    "links": {"src/*": ["tests/test_core_*"]},
}


def against_status(
    bench: Benchmark, work: str, argv: Argv, changed: Mapping[str, str], limit: float | None
) -> Iterator[Row]:
    select = partial(bench.checked_select, argv, changed)
    comparison = bench.compare_quick(select, bench.git_status)
    yield ratio_row(with_id_count(work, comparison), "`git status`", comparison, limit)
    yield memory_row(f"{work}: peak RSS", peak_rss_mb(argv, bench.repo), MEMORY_LIMIT_MB)


def with_id_count(work: str, comparison: Comparison) -> str:
    last = comparison.runs[-1]
    count = "all" if last.code == RUN_EVERYTHING else f"{len(last.stdout.splitlines()):,} ids"
    return f"{work} ({count})"


def select_edits(
    bench: Benchmark, what: str, edits: Mapping[str, str], options: Argv = ()
) -> Iterator[Row]:
    limit = LARGE_LIMIT if bench.manifest.files >= LARGE_FILES else LIMIT
    with edited(bench.repo, edits):
        argv = [*bench.select, *options]
        yield from against_status(bench, f"`select`, {what}", argv, edits, limit)


def usual_edits(bench: Benchmark) -> dict[str, dict[str, str]]:
    return {
        "five function bodies": bench.manifest.body_edits,
        "five declarations": bench.manifest.declaration_edits,
        "the function that most tests run": bench.manifest.popular_edit,
    }


def select_usual(bench: Benchmark) -> Iterator[Row]:
    bench.ensure_map()
    for what, edits in usual_edits(bench).items():
        yield from select_edits(bench, what, edits)


def head_argv(bench: Benchmark) -> Argv:
    bench.ensure_map()
    return [*bench.select, "--head", EDITED_BRANCH]


def select_head(bench: Benchmark) -> Iterator[Row]:
    edits = bench.manifest.body_edits
    return against_status(bench, "`select --head`", head_argv(bench), edits, HEAD_LIMIT)


def flatness(large: Benchmark, small: Benchmark) -> Iterator[Row]:
    def head_run(bench: Benchmark) -> Callable[[], Run]:
        return partial(bench.checked_select, head_argv(bench), bench.manifest.body_edits)

    comparison = large.compare_quick(head_run(large), head_run(small))
    yield ratio_row("`select --head`", "the same at scale 1", comparison, FLAT_LIMIT)


def select_wide(bench: Benchmark, label: str = "", options: Argv = ()) -> Iterator[Row]:
    """Thousands of changed files must each be read, so the floor is git reading them."""
    if not options:
        bench.ensure_map()
    config = bench.space.folder / "config.json"
    config.write_text(json.dumps(CONFIG))
    changes: list[tuple[str, str, str, Argv]] = [
        ("a 5,000-file diff", BASE_BRANCH, SWEEPING_BRANCH, []),
        (
            "a 5,000-file diff, with suites and links",
            BASE_BRANCH,
            SWEEPING_BRANCH,
            ["--config", config],
        ),
        ("a map 2,000 commits old", LATE_BASE_BRANCH, LATE_BRANCH, []),
    ]
    codes = (0, RUN_EVERYTHING) if options else (0,)
    for what, base, head, more in changes:
        argv = [bench.binary, "select", "--since", base, "--head", head, *options, *more]
        comparison = compare(
            partial(bench.checked_select, argv, bench.manifest.body_edits, codes),
            partial(run, ["git", "diff", "--numstat", BASE_BRANCH, head], bench.repo),
            bench.rounds,
        )
        work = f"`select`, {label}{what}"
        yield ratio_row(with_id_count(work, comparison), "`git diff --numstat`", comparison)
        yield memory_row(f"{work}: peak RSS", peak_rss_mb(argv, bench.repo, codes), None)


def select_new_file(bench: Benchmark, options: Argv) -> Iterator[Row]:
    """Who imports a new file is known only once every import has been resolved again."""
    new = bench.repo / "src/core/arrival.py"
    importer = f"from core import arrival\n{bench.manifest.body_edits[bench.sample]}"
    new.write_text("RATE = 1\n")
    try:
        yield from select_edits(bench, "recorded, a new file", {bench.sample: importer}, options)
    finally:
        new.unlink()


def select_recorded(bench: Benchmark) -> Iterator[Row]:
    """Record the suite once, and then select by names."""
    options: Argv = ["--map", bench.space.folder / "recorded/impact.db"]
    plain = run(["pytest", "--quiet"], bench.repo)
    recording = run([bench.binary, "record", *options], bench.repo)
    bench.check_map(*options)
    yield ratio_row("`record`, both orders", "`pytest`", Comparison([recording], [plain]))
    for what, edits in usual_edits(bench).items():
        yield from select_edits(bench, f"recorded, {what}", edits, options)
    yield from select_new_file(bench, options)
    yield from select_wide(bench, "recorded, ", options)
