"""The rows of the other commands and formats that read the generated monorepo's map."""

from collections.abc import Iterator
from functools import partial

from generated import Benchmark
from measure import Argv, Run, compare, edited, peak_rss_mb, require, run
from table import Row, memory_row, ratio_row
from workspace import BASE_BRANCH


def query(bench: Benchmark, arguments: list[str], expected: str, name: str = "") -> Row:
    printing = partial(bench.printing, [bench.binary, *arguments], expected)
    comparison = bench.compare_quick(printing, bench.git_status)
    return ratio_row(f"`{name or ' '.join(arguments)}`", "`git status`", comparison)


def of_the_change(bench: Benchmark) -> Iterator[Row]:
    bench.ensure_map()
    test = bench.manifest.affected[bench.sample][0]
    file = test.partition("::")[0]
    total = str(bench.manifest.tests)
    since = ["--since", BASE_BRANCH]
    with edited(bench.repo, bench.manifest.body_edits):
        for name, expected in {
            "select --format pytest": file,
            "select --format json": file,
            "select --format human": total,
            "select --format markdown": total,
            "select --shard 1/2": "tests/",
            "select --matrix 60": "shard",
            "rank": file,
        }.items():
            yield query(bench, [*name.split(), *since], expected, name)
        yield query(bench, ["explain", bench.sample, *since], file, "explain FILE")
        yield query(bench, ["explain", "--test", test, *since], bench.sample, "explain --test ID")


def stats(bench: Benchmark) -> Iterator[Row]:
    bench.ensure_map()
    yield query(bench, ["stats"], str(bench.manifest.tests))


def open_in_chromium(bench: Benchmark, address: str, expected: str) -> Run:
    # Its sandbox refuses to start as root.
    flags = ["--headless", "--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND"]
    return bench.printing(["chromium", *flags, "--dump-dom", address], expected)


def report(bench: Benchmark) -> Iterator[Row]:
    bench.ensure_map()
    argv: Argv = [bench.binary, "report"]
    page = bench.repo / ".testsift/report.html"

    def write() -> Run:
        result = run(argv, bench.repo)
        test = bench.manifest.affected[bench.sample][0]
        require(test in page.read_text(), f"the page does not have {test}")
        return result

    comparison = compare(write, bench.git_status, bench.rounds)
    yield ratio_row(f"`report` ({page.stat().st_size / 1e6:.1f} MB)", "`git status`", comparison)
    yield memory_row("`report`: peak RSS", peak_rss_mb(argv, bench.repo), None)
    opening = compare(
        lambda: open_in_chromium(bench, page.as_uri(), 'class="tile'),
        lambda: open_in_chromium(bench, "about:blank", "<body>"),
        bench.rounds,
    )
    yield ratio_row("Chromium opening that page", "a blank page", opening)
