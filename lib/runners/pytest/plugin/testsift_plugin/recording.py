"""Credits all that one process does to its current owner: a test, a fixture, or neither."""

from __future__ import annotations

import atexit
import contextlib
import os
import sys
from typing import Any, NoReturn

from testsift_plugin.children import PARENT_VARIABLE, Children
from testsift_plugin.journal import OUTSIDE_TESTS, Journal, format_line
from testsift_plugin.lines import fastest_lines
from testsift_plugin.project import Project
from testsift_plugin.reads import Reads

_current: Recording | None = None


class Recording:
    def __init__(self, project: Project, journals: str, owner: str) -> None:
        self.project = project
        self.owner = owner
        self.journal = Journal(journals)
        self._journals = journals
        self._touched: set[tuple[str, str]] = set()
        self._ticket = ""
        self._lines = fastest_lines(project.locate)
        self.reads = Reads(project, self.touch)

    def start(self) -> None:
        children = Children(self)
        handlers = self.reads.audit_handlers | children.audit_handlers
        exit_now = os._exit

        def on_audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers:
                handlers[event](*arguments)

        def on_exit_now(status: int) -> NoReturn:
            self.finish()
            exit_now(status)

        self.reads.watch_computed_imports()
        children.watch_subprocess()
        sys.addaudithook(on_audit)
        os.register_at_fork(after_in_child=self._on_fork)
        os._exit = on_exit_now
        atexit.register(self.finish)
        os.putenv(PARENT_VARIABLE, self.handover())
        self._lines.resume()

    def switch_to(self, owner: str) -> None:
        self._write_lines()
        self._touched.clear()
        self.owner = owner
        # multiprocessing and shells pass this on, and os.environ stays as the test expects it.
        os.putenv(PARENT_VARIABLE, self.handover())

    def touch(self, kind: str, path: str) -> None:
        if (kind, path) not in self._touched:
            self._touched.add((kind, path))
            self.journal.add(kind, self.owner, path)

    def issue_ticket(self) -> str:
        """Declares the owner's work incomplete, for as long as the returned file exists."""
        ticket = Journal(self._journals)
        ticket.add("child", self.owner)
        return ticket.path

    def hold(self, ticket: str) -> None:
        self._ticket = ticket

    def hand_in_ticket(self) -> None:
        with contextlib.suppress(FileNotFoundError):
            os.remove(self._ticket)

    def handover(self, ticket: str = "") -> str:
        """What a child needs in order to join, as `join_recording` reads it."""
        fields = (self.project.root, self.project.suite_folder, self._journals, ticket, self.owner)
        return ",".join(os.fsencode(field).hex() for field in fields)

    def finish(self) -> None:
        with contextlib.suppress(OSError):  # A child may outlive the folder of journals.
            self._write_lines()
            self.hand_in_ticket()

    def _on_fork(self) -> None:
        self.journal = Journal(self._journals)
        self.hold(self.issue_ticket())

    def _write_lines(self) -> None:
        entries = []
        for path, lines in self._lines.take().items():
            if path.endswith(".py"):
                numbers = ",".join(map(str, lines - {0, -1}))
                entries.append(format_line("ran", self.owner, path, numbers))
            else:  # A compiled template, whose line numbers are not those of the file.
                entries.append(format_line("opened", self.owner, path))
        # A debugger or another coverage tool took the trace function for a while.
        if self._lines.resume():
            entries.append(format_line("child", self.owner))
        if entries:
            self.journal.append("".join(entries))


def start_recording(project: Project, journals: str, owner: str = OUTSIDE_TESTS) -> Recording:
    """One recording serves a process, since audit hooks cannot be removed."""
    global _current
    if _current is None:
        _current = Recording(project, journals, owner)
        _current.start()
    return _current


def join_recording() -> None:
    fields = (os.fsdecode(bytes.fromhex(field)) for field in os.environ[PARENT_VARIABLE].split(","))
    root, suite_folder, journals, ticket, owner = fields
    # multiprocessing's own helper runs none of the project's code, and outlives pytest.
    if "multiprocessing.resource_tracker" not in _command_line():
        recording = start_recording(Project(root, suite_folder), journals, owner)
        recording.hold(ticket if os.path.exists(ticket) else recording.issue_ticket())


def _command_line() -> str:
    with open("/proc/self/cmdline", errors="replace") as file:
        return file.read()
