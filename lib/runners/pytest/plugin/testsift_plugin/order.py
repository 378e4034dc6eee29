"""Makes the second pass the mirror image of the first, so that no test is first in both.

Each process of the first pass lists its tests as it runs them. The second takes that order rather
than its own, which a plug-in may shuffle, and under xdist keeps each worker's tests together.
"""

from __future__ import annotations

from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from testsift_plugin.journal import Journal, format_line


class Forwards:
    def __init__(self, folder: str) -> None:
        self._order = Journal(folder)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        self._order.add(item.nodeid)


class Backwards:
    def __init__(self, folder: str) -> None:
        self._places = {
            line: (file.name, position)
            for file in Path(folder).iterdir()
            for position, line in enumerate(file.read_text("utf-8", "surrogateescape").split("\n"))
        }

    def _place_of(self, node_id: str) -> tuple[str, int]:
        return self._places.get(format_line(node_id)[:-1], ("", 0))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None, Any, None]:
        yield
        items.sort(key=lambda item: self._place_of(item.nodeid))
        items.reverse()

    @pytest.hookimpl(optionalhook=True, tryfirst=True)
    def pytest_xdist_make_scheduler(self, config: pytest.Config, log: Any) -> Any:
        scheduler = pytest.importorskip("xdist.scheduler").LoadScopeScheduling(config, log)
        scheduler._split_scope = lambda node_id: self._place_of(node_id)[0]
        return scheduler
