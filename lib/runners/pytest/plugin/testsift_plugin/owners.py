"""Tells the recording whose work it is watching."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Generator, Iterable
from typing import Any

import pytest
from _pytest.assertion import rewrite

from testsift_plugin.journal import OUTSIDE_TESTS, format_line
from testsift_plugin.part import Part
from testsift_plugin.recording import Recording


def _name_of(fixture: Any) -> str:
    """The same in every process, and unlike any test's id."""
    return f"<fixture {fixture.baseid}::{fixture.argname}>"


def _wide(fixtures: Iterable[Any]) -> set[str]:
    return {_name_of(fixture) for fixture in fixtures if fixture.scope != "function"}


def _distrust_moved_bytecode() -> None:
    """Before pytest 9, a copied checkout's cached tests still carry the original's file names."""
    read_cached = rewrite._read_pyc

    def read_if_in_place(source: Any, *arguments: Any) -> Any:
        code = read_cached(source, *arguments)
        return code if code and code.co_filename == str(source) else None

    rewrite._read_pyc = read_if_in_place  # type: ignore[assignment]


class UntracedReports:
    """A trace function slows all code down, and a third of pytest's own goes into reporting."""

    HOOKS = ("pytest_runtest_makereport", "pytest_runtest_logreport")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self) -> Generator[None, Any, None]:
        tracer = sys.gettrace()
        sys.settrace(None)
        yield
        sys.settrace(tracer)

    pytest_runtest_logreport = pytest_runtest_makereport


class Owners:
    def __init__(self, recording: Recording, part: Part) -> None:
        self._recording = recording
        self._part = part
        self._interrupted: list[str] = []
        self._needs: dict[str, set[str]] = {}
        recording.reads.watch_source_reads(inspect)
        _distrust_moved_bytecode()

    def _enter(self, owner: str) -> None:
        self._interrupted.append(self._recording.owner)
        self._recording.switch_to(owner)

    def _leave(self) -> None:
        self._recording.switch_to(self._interrupted.pop() if self._interrupted else OUTSIDE_TESTS)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        self._enter(self._part.id_of(item))
        if path := self._recording.project.locate(str(item.path)):
            # A doctest or a YAML case is the text of its file, and runs no line of it.
            self._recording.touch("loaded" if isinstance(item, pytest.Function) else "opened", path)
        yield
        self._leave()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> None:
        """By now the fixtures that were asked for by name at run time are known too."""
        declared = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
        requested = getattr(getattr(item, "_request", None), "_fixture_defs", {})
        used = _wide(requested.values()).union(*map(_wide, declared.values()))
        used = used.union(*(self._needs.get(fixture, ()) for fixture in used))
        test = self._part.id_of(item)
        if used:
            self._recording.journal.append("".join(format_line("uses", test, f) for f in used))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Generator[None, Any, None]:
        if fixturedef.scope == "function":
            yield
            return
        name = _name_of(fixturedef)
        self._recording.journal.add("uses", self._part.id_of(request._pyfuncitem), name)
        # Finalizers run last to first, so these two enclose the fixture's own.
        fixturedef.addfinalizer(self._leave)
        self._enter(name)
        yield
        self._leave()
        fixturedef.addfinalizer(lambda: self._enter(name))
        if "request" in fixturedef.argnames:  # It may have asked for others by name.
            self._needs.setdefault(name, set()).update(_wide(request._fixture_defs.values()))

    def pytest_sessionstart(self) -> None:
        # An xdist worker joined as a child. If it dies, that cuts short only the test that it ran.
        self._recording.hand_in_ticket()

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        plugins = session.config.pluginmanager
        reporters = (
            inspect.getfile(implementation.function)
            for hook in UntracedReports.HOOKS
            for implementation in getattr(plugins.hook, hook).get_hookimpls()
        )
        if sys.gettrace() and not any(map(self._recording.project.locate, reporters)):
            plugins.register(UntracedReports())

    def pytest_unconfigure(self) -> None:
        self._recording.finish()


def note_early_imports(recording: Recording) -> None:
    """A plug-in or a sitecustomize may have run the project's code before it could be measured."""
    for module in list(sys.modules.values()):
        if path := recording.project.locate_module(module):
            recording.touch("opened", path)
