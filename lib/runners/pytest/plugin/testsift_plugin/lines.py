"""Collects the lines that run, in the fastest way that this interpreter offers."""

from __future__ import annotations

import importlib.util
import sys
import threading
from collections.abc import Callable, Iterable
from importlib.machinery import ModuleSpec, PathFinder
from itertools import compress
from types import CodeType, FrameType, ModuleType
from typing import Any, Optional

Locate = Callable[[str], Optional[str]]


class Lines:
    def __init__(self, locate: Locate) -> None:
        self._locate = locate
        self._by_file: dict[str, set[int]] = {}

    def take(self) -> dict[str, set[int]]:
        """What ran since the last call. Other threads may be adding to it meanwhile."""
        taken = {path: set(lines) for path in self._restart() if (lines := self._by_file[path])}
        for path, lines in taken.items():
            self._by_file[path] -= lines
        return taken

    def resume(self) -> bool:
        """Starts measuring. True if it had not been, so that lines may have been lost."""
        raise NotImplementedError

    def _restart(self) -> Iterable[str]:
        """Begins another stretch, and names the files that may have run in the last one."""
        # This runs for every test, over every file. In C it is quick, and no thread cuts in.
        return list(compress(self._by_file, self._by_file.values()))


class MonitoredLines(Lines):
    """Python 3.12 and later. A line reports once, and then costs nothing until the next `take`."""

    TOOL = 4  # Python reserves the others for debuggers, coverage.py, profilers and optimisers.

    def __init__(self, locate: Locate, monitoring: Any) -> None:
        super().__init__(locate)
        self._monitoring = monitoring
        self._silenced: dict[int, CodeType] = {}  # By id, as equal code can sit in two files.
        self._paths_by_name: dict[str, str] = {}

    def resume(self) -> bool:
        monitoring, events = self._monitoring, self._monitoring.events
        if monitoring.get_tool(self.TOOL) == "testsift":
            return False
        monitoring.use_tool_id(self.TOOL, "testsift")
        monitoring.register_callback(self.TOOL, events.PY_START, self._on_first_call)
        monitoring.register_callback(self.TOOL, events.LINE, self._on_line)
        monitoring.set_events(self.TOOL, events.PY_START)
        return True

    def _restart(self) -> Iterable[str]:
        paths = set()
        # restart_events() would do, but wakes all of pytest's own functions for every test.
        while self._silenced:
            _, code = self._silenced.popitem()
            self._monitoring.set_local_events(self.TOOL, code, 0)
            self._monitoring.set_local_events(self.TOOL, code, self._monitoring.events.LINE)
            paths.add(self._paths_by_name[code.co_filename])
        return paths

    def _on_first_call(self, code: CodeType, _offset: int) -> object:
        if path := self._locate(code.co_filename):
            self._by_file.setdefault(path, set())
            self._paths_by_name[code.co_filename] = path
            self._monitoring.set_local_events(self.TOOL, code, self._monitoring.events.LINE)
        return self._monitoring.DISABLE

    def _on_line(self, code: CodeType, line: int) -> object:
        self._by_file[self._paths_by_name[code.co_filename]].add(line)
        self._silenced[id(code)] = code
        return self._monitoring.DISABLE


class TracedLines(Lines):
    """Older versions, through sys.settrace."""

    def __init__(self, locate: Locate) -> None:
        super().__init__(locate)
        self._tracer: object = self

    def resume(self) -> bool:
        if sys.gettrace() is self._tracer:
            return False
        threading.settrace(self._on_new_thread)
        self._tracer = self._trace_this_thread()
        return True

    def _on_new_thread(self, frame: FrameType, event: str, argument: object) -> Any:
        return self._trace_this_thread()(frame, event, argument)

    def _trace_this_thread(self) -> Any:
        by_name: dict[str, Any] = {}

        def on_call(frame: FrameType, _event: str, _argument: object) -> Any:
            name = frame.f_code.co_filename
            if name not in by_name:
                path = self._locate(name)
                by_name[name] = self._line_tracer(path) if path else None
            return by_name[name]

        sys.settrace(on_call)
        return on_call

    def _line_tracer(self, path: str) -> Any:
        add = self._by_file.setdefault(path, set()).add

        def on_line(frame: FrameType, _event: str, _argument: object) -> Any:
            add(frame.f_lineno or 0)
            return on_line

        return on_line


class NativelyTracedLines(TracedLines):
    """The same, with the compiled trace function of coverage.py, but none of its settings."""

    def __init__(self, locate: Locate, native: ModuleType) -> None:
        super().__init__(locate)
        self._native = native
        self._dispositions: dict[str, object] = {}

    def _trace_this_thread(self) -> Any:
        tracer = self._native.CTracer()
        tracer.data = self._by_file
        tracer.trace_arcs = False
        tracer.concur_id_func = tracer.should_start_context = None
        tracer.should_trace = self._disposition_of
        tracer.should_trace_cache = self._dispositions
        if hasattr(tracer, "lock_data"):
            tracer.lock_data = tracer.unlock_data = tuple  # It calls these; no lock is needed.
        return tracer.start()

    def _disposition_of(self, name: str, _frame: FrameType) -> object:
        path = self._locate(name)
        if path:
            self._by_file.setdefault(path, set())
        disposition = self._native.CFileDisposition()
        disposition.trace = path is not None
        disposition.source_filename = path
        disposition.file_tracer = None
        disposition.has_dynamic_filename = False
        return disposition


def _load_alone(package: ModuleSpec, name: str) -> ModuleType | None:
    """Skips the package's __init__.py, which for coverage.py costs more than a short test."""
    spec = PathFinder.find_spec(f"{package.name}.{name}", package.submodule_search_locations or ())
    if spec is None or spec.loader is None:
        return None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _native_tracer() -> ModuleType | None:
    package = importlib.util.find_spec("coverage")
    # The extension keeps a stack for each thread, which greenlets would scramble.
    if package is None or importlib.util.find_spec("greenlet"):
        return None
    # Its interface is private, so only versions that are known to fit will do.
    version = _load_alone(package, "version")
    fits = version is not None and version.version_info[0] in (6, 7)
    return _load_alone(package, "tracer") if fits else None


def fastest_lines(locate: Locate) -> Lines:
    if monitoring := getattr(sys, "monitoring", None):
        return MonitoredLines(locate, monitoring)
    if native := _native_tracer():
        return NativelyTracedLines(locate, native)
    return TracedLines(locate)
