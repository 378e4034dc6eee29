"""Puts the likeliest tests first, without breaking up what the project means to keep together."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from itertools import groupby
from typing import Any

import pytest

from testsift_plugin.part import Part, names_for

# With these, a test may need another to have run. pytest-dependency would skip it without a word.
ORDER_MARKS = {"dependency", "depends", "incremental", "order", "run"}
OWNERS = {"class": pytest.File, "module": pytest.File, "package": pytest.Package}


def _fixture_owners(item: pytest.Item) -> Iterator[Any]:
    """The files and packages whose fixtures would be set up again if the test were moved away."""
    fixtures = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
    for definitions in fixtures.values():
        for kind in filter(None, (OWNERS.get(each.scope) for each in definitions)):
            yield from (node for node in item.listchain() if isinstance(node, kind))


class Ranked:
    def __init__(self, order: list[str], part: Part) -> None:
        self._places: dict[str, int] = {}
        for place, name in enumerate(order):
            for each in names_for(name)[:2]:  # A new case takes the place of its function.
                self._places.setdefault(each, place)
        self._last_place = len(order)
        self._part = part
        self._collected: dict[pytest.Item, int] = {}

    def _place_of(self, item: pytest.Item) -> int:
        names = names_for(self._part.id_of(item))
        return next(
            (self._places[each] for each in names if each in self._places), self._last_place
        )

    def _fixed_nodes(self, items: list[pytest.Item]) -> set[Any] | None:
        """What must move in one piece. None if the project has put the files in its own order."""
        fixed = {owner for item in items for owner in _fixture_owners(item)}
        latest = -1
        for file, tests in groupby(items, lambda item: item.getparent(pytest.File)):
            positions = [self._collected.get(test, -1) for test in tests]
            if min(positions) <= latest:
                return None
            if positions != sorted(positions):
                fixed.add(file)
            latest = max(positions)
        return fixed

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self._collected[item] = len(self._collected)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None, Any, None]:
        yield
        fixed = self._fixed_nodes(items)
        marks = {mark.name for item in items for mark in item.iter_markers()}
        if fixed is None or marks & ORDER_MARKS:
            return
        pieces: dict[Any, list[pytest.Item]] = {}
        for item in items:
            piece = next((node for node in item.listchain() if node in fixed), item)
            pieces.setdefault(piece, []).append(item)
        ranked = sorted(pieces.values(), key=lambda piece: min(map(self._place_of, piece)))
        items[:] = [item for piece in ranked for item in piece]
