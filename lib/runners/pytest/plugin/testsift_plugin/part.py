"""Narrows a session to the tests that were asked for, and writes down what became of them.

pytest gets no test on its command line. It collects as it always does and is told what to leave
out, so a list has no limit, an id needs no quoting, and nothing runs that a plain run would not.
"""

from __future__ import annotations

import os
import zlib
from collections.abc import Generator, Iterable
from fnmatch import fnmatchcase
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import Any

import pytest

from testsift_plugin.journal import Journal, format_line


def _file_of(test: str) -> str:
    return test.partition("::")[0]


def names_for(test: str) -> tuple[str, str, str]:
    """A test may be asked for by itself, by its function or by its file."""
    file = _file_of(test)
    return test, file + test[len(file) :].partition("[")[0], file


def _outcome_of(report: pytest.TestReport) -> str:
    # An expected failure has run its code. Plug-ins invent outcomes such as "rerun".
    really_skipped = report.skipped and not hasattr(report, "wasxfail")
    return "failed" if report.failed else "skipped" if really_skipped else "passed"


class Part:
    def __init__(self, settings: dict[str, Any]) -> None:
        self._relative = cache(partial(os.path.relpath, start=settings["root"]))
        self._wants_file = cache(self._judge_file)
        self._only = None if settings["only"] is None else set(settings["only"])
        self._files = {_file_of(test) for test in self._only or ()}
        self._folders = {str(up) for file in self._files for up in PurePosixPath(file).parents}
        self._except = set(settings["except"])
        self._is_whole: bool = settings["is_whole"]
        self._not_ours = set(settings["not_ours"])
        self._exclude: list[str] = settings["exclude"]
        self._shard: int = settings["shard"]
        self._shard_count: int = settings["shard_count"]
        self._records: bool = settings["records"]
        self._journal = Journal(settings["journals"])
        self._ids: dict[pytest.Item, str] = {}
        self._reports: list[pytest.TestReport] = []

    def id_of(self, item: pytest.Item) -> str:
        return self._ids.get(item) or self._spell(item)

    def _spell(self, item: pytest.Item) -> str:
        _, separator, name = item.nodeid.partition("::")
        return self._relative(item.path) + separator + name

    def _is_excluded(self, name: str) -> bool:
        return name in self._not_ours or any(
            fnmatchcase(name, pattern) or fnmatchcase(name, pattern.removeprefix("**/"))
            for pattern in self._exclude
        )

    def _judge_file(self, file: str) -> bool:
        in_shard = zlib.crc32(os.fsencode(file)) % self._shard_count == self._shard
        asked_for = self._only is None or file in self._files
        return in_shard and asked_for and file not in self._except and not self._is_excluded(file)

    def _wants(self, test: str) -> bool:
        names = names_for(test)
        asked_for = self._only is None or not self._only.isdisjoint(names)
        is_ours = asked_for and self._except.isdisjoint(names)
        return is_ours and self._wants_file(_file_of(test)) and not self._is_excluded(test)

    def _write_results(self, tests: Iterable[str], outcome: str) -> None:
        self._journal.append("".join(format_line("result", test, outcome) for test in tests))

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        path = self._relative(collection_path)
        if collection_path.is_dir():
            wanted = path not in self._not_ours and (self._only is None or path in self._folders)
        else:  # Before pytest 8, ignoring __init__.py ignores its package.
            wanted = collection_path.name == "__init__.py" or self._wants_file(path)
        return None if wanted else True

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self._ids[item] = self._spell(item)  # xdist may rename it later.

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        report = (yield).get_result()
        file = self._relative(collector.path)
        if report.passed:
            return
        if not collector.path.is_dir():
            self._write_results(filter(self._wants_file, [file]), report.outcome)
        elif report.failed and self._records:
            pytest.exit(f"cannot collect {file}\n{report.longreprtext}")

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if not self._is_whole or self._exclude or self._not_ours:
            items[:] = [item for item in items if self._wants(self.id_of(item))]

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        tests = [self.id_of(item) for item in session.items]
        self._write_results(tests, "unknown")
        if self._only and not self._records:
            # Running more would not bring back what -k or -m deselects, or a file with no tests.
            existing = self._files.union(*map(names_for, self._ids.values()))
            self._write_results(
                (self._only & existing).difference(*map(names_for, tests)), "skipped"
            )

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not hasattr(report, "node"):  # xdist's controller hears what its workers have written.
            self._reports.append(report)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        test, self._reports = self.id_of(item), []
        self._journal.add("start", test)
        if (yield).excinfo is None and self._reports:
            outcome = max(
                map(_outcome_of, self._reports), key=["passed", "skipped", "failed"].index
            )
            seconds = sum(report.duration for report in self._reports)
            self._journal.add("result", test, outcome, str(max(0, round(seconds * 1e6))))
