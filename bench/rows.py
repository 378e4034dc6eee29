"""The measurements on the generated monorepo, by the names that `--rows` takes."""

from collections.abc import Callable, Iterator
from functools import partial

import builds
import queries
import selects
from generated import Benchmark
from table import Row

ROWS: dict[str, Callable[[Benchmark], Iterator[Row]]] = {
    "first-build": partial(builds.build, kind="lcov", first=True),
    **{f"build-{kind}": partial(builds.build, kind=kind, first=False) for kind in builds.FLOORS},
    "build-map": builds.build_from_map,
    "select-usual": selects.select_usual,
    "select-head": selects.select_head,
    "select-wide": selects.select_wide,
    "recorded": selects.select_recorded,
    "formats": queries.of_the_change,
    "stats": queries.stats,
    "report": queries.report,
}
