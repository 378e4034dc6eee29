"""Watches what lines and import statements do not show: data files, folders, computed imports."""

from __future__ import annotations

import builtins
import importlib
import os
import sys
from collections.abc import Callable
from opcode import opmap
from types import FrameType
from typing import Any

from testsift_plugin.project import INSTALLED, Project

STANDARD_LIBRARY = (os.path.dirname(os.__file__), "<frozen ")
IMPORT_SYSTEM = ("importlib._bootstrap", "_frozen_importlib", "zipimport")
# They read source to show it in a traceback, and list sys.path to find distributions.
BOOKKEEPERS = ("linecache", "importlib.metadata", "importlib_metadata", "site")


def _callers(frame: FrameType | None) -> list[FrameType]:
    """The stack, up to and including the first frame that is not of the standard library."""
    frames = []
    while frame is not None:
        name = frame.f_code.co_filename
        frames.append(frame)
        if INSTALLED in name or not name.startswith(STANDARD_LIBRARY):
            break
        frame = frame.f_back
    return frames


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _hidden_from_warnings(function: Any) -> Any:
    """A warning's `stacklevel` skips frames whose file name looks like the import system's."""
    function.__code__ = function.__code__.replace(co_filename="<frozen importlib._bootstrap>")
    return function


class Reads:
    def __init__(self, project: Project, touch: Callable[[str, str], None]) -> None:
        self._project = project
        self._touch = touch
        self._runner_packages: tuple[str, ...] = ("testsift_plugin.",)
        self.audit_handlers: dict[str, Callable[..., None]] = {
            "open": self._on_open,
            "os.listdir": self._on_list,
            "os.scandir": self._on_list,
            "sqlite3.connect": self._on_native_open,
            "ctypes.dlopen": self._on_native_open,
            "import": self._on_import,
            "exec": self._on_exec,
        }

    def disregard_pytest(self) -> None:
        """Its own search for tests is nobody's dependency, unless it is a test's child."""
        self._runner_packages += ("_pytest.",)

    def watch_computed_imports(self) -> None:
        """Importing a module for the second time raises no audit event, and runs none of it."""
        bootstrap: Any = importlib._bootstrap
        import_by_name, import_builtin = bootstrap._gcd_import, builtins.__import__

        def on_import_by_name(*arguments: Any, **options: Any) -> Any:
            module = import_by_name(*arguments, **options)
            self._note_modules(sys._getframe().f_back, [module])
            return module

        def on_import_builtin(name: str, *arguments: Any, **options: Any) -> Any:
            module = import_builtin(name, *arguments, **options)
            caller = sys._getframe().f_back
            if caller and caller.f_code.co_code[caller.f_lasti] != opmap["IMPORT_NAME"]:
                members = options.get("fromlist", arguments[2] if len(arguments) > 2 else None)
                names = [name, *(f"{name}.{member}" for member in members or ())]
                self._note_modules(caller, [module, *map(sys.modules.get, names)])
            return module

        bootstrap._gcd_import = _hidden_from_warnings(on_import_by_name)
        builtins.__import__ = _hidden_from_warnings(on_import_builtin)

    def watch_source_reads(self, inspect: Any) -> None:
        """inspect.getsource answers from a cache, so the file need not be opened."""
        source_lines = inspect.getsourcelines

        def on_source_lines(subject: Any) -> Any:
            found = source_lines(subject)
            if not self._is_the_runner(_callers(sys._getframe().f_back)):
                self._on_native_open(inspect.getsourcefile(inspect.unwrap(subject)))
            return found

        inspect.getsourcelines = on_source_lines

    def _note_modules(self, caller: FrameType | None, modules: list[Any]) -> None:
        for module in modules:
            path = self._project.locate_module(module)
            # pytest imports test files and conftest.py through _pytest.pathlib.
            if path and "_pytest.pathlib" not in map(_module_of, _callers(caller)):
                self._touch("loaded", path)

    def _locate(self, name: Any) -> str | None:
        is_path = isinstance(name, (str, bytes, os.PathLike))
        return self._project.locate(os.fsdecode(name)) if is_path else None

    @staticmethod
    def _audited_callers() -> list[FrameType]:
        # Above this frame sit a handler and the audit hook.
        return _callers(sys._getframe(2).f_back)

    def _is_the_runner(self, frames: list[FrameType]) -> bool:
        module = _module_of(frames[-1]) if frames else ""
        return module.startswith(self._runner_packages) and module != "_pytest.pytester"

    def _is_bookkeeping(self, frames: list[FrameType], of_code: bool) -> bool:
        modules = [_module_of(frame) for frame in frames]
        if of_code and modules and modules[0].startswith(IMPORT_SYSTEM):
            return True
        return self._is_the_runner(frames) or any(
            module == keeper or module.startswith(f"{keeper}.")
            for module in modules
            for keeper in BOOKKEEPERS
        )

    def _on_open(self, name: Any, _mode: object, flags: int) -> None:
        if flags & (os.O_WRONLY | os.O_TRUNC) or not (path := self._locate(name)):
            return
        if not self._is_bookkeeping(self._audited_callers(), path.endswith((".py", ".pyc"))):
            self._touch("opened", path)
            # A symbolic link is a file of the repository too.
            self._touch("opened", self._project.within(os.path.abspath(os.fsdecode(name))) or path)

    def _on_list(self, name: Any) -> None:
        path = self._locate("." if name is None else name)
        if path and not self._is_bookkeeping(self._audited_callers(), of_code=True):
            self._touch("listed", path)

    def _on_native_open(self, name: Any) -> None:
        if isinstance(name, str) and name.startswith("file:"):
            name = name.removeprefix("file:").partition("?")[0]
        if name and (path := self._locate(name)) and os.path.isfile(path):
            self._touch("opened", path)

    def _on_import(self, _module: str, extension_file: str | None, *_search: object) -> None:
        self._on_native_open(extension_file)

    def _on_exec(self, code: object) -> None:
        """Notes a file that is run by its path, as runpy and spec_from_file_location do."""
        if path := self._locate(getattr(code, "co_filename", None)):
            frames = self._audited_callers()
            by_import = any(frame.f_code.co_name == "_load_unlocked" for frame in frames)
            if not by_import and not self._is_the_runner(frames) and os.path.isfile(path):
                self._touch("loaded", path)
