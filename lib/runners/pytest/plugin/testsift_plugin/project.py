"""Tells the project's files from the interpreter's and other people's."""

from __future__ import annotations

import os
import sys
from types import ModuleType

INSTALLED = "/site-packages/"


def _content(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


class Project:
    def __init__(self, root: str, suite_folder: str) -> None:
        self.root = root
        self.suite_folder = suite_folder
        prefixes = {os.path.realpath(prefix) for prefix in (sys.prefix, sys.base_prefix)}
        self._environments = tuple(f"{p}/" for p in prefixes if p.startswith(f"{root}/"))
        self._located: dict[str, str | None] = {}

    def locate(self, path: str) -> str | None:
        """The file of the repository that `path` leads to, or is an installed copy of."""
        if path in self._located:
            return self._located[path]
        if not path.startswith("/") and not os.path.exists(path):
            return None  # Such as "<string>".
        self._located[path] = None  # Comparing contents opens files, which leads back here.
        try:
            real = os.path.realpath(path)
            found = self._original_of(real) if INSTALLED in real else self.within(real)
        except (OSError, ValueError):
            found = None
        if path.startswith("/"):
            self._located[path] = found
        else:
            self._located.pop(path, None)  # The working directory may change.
        return found

    def locate_module(self, module: object) -> str | None:
        if not issubclass(type(module), ModuleType):
            return None
        # Asking the module itself would make a lazy one load.
        name = vars(ModuleType)["__dict__"].__get__(module).get("__file__")
        return self.locate(name) if isinstance(name, str) else None

    def within(self, absolute: str) -> str | None:
        inside = f"{absolute}/".startswith(f"{self.root}/")
        return absolute if inside and not absolute.startswith(self._environments) else None

    def _original_of(self, installed: str) -> str | None:
        relative = installed.rpartition(INSTALLED)[2]
        for layout in ("", "src", "lib", "python"):
            original = os.path.join(self.suite_folder, layout, relative)
            if os.path.isfile(original) and _content(original) == _content(installed):
                return original
        return None
