"""Follows the processes that tests start.

A child counts as unmeasured until it proves otherwise. Its ticket is a journal that says just
that, and which only a child that has written down all its work removes.
"""

from __future__ import annotations

import contextlib
import functools
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from testsift_plugin.recording import Recording

PLUGIN_FOLDER = os.path.dirname(os.path.dirname(__file__))
PARENT_VARIABLE = "TESTSIFT_PARENT"

# Programs that run none of the project's code, and read at most the files that they are given.
# The standard library starts some of them, to describe the machine or to find a library.
INERT_COMMANDS = {
    *("uname", "ldconfig", "file", "lscpu", "sysctl", "getconf", "hostname", "whoami", "id"),
    *("cat", "echo", "printf", "sleep", "true", "false", "stty", "tput", "which"),
    *("git describe", "git rev-parse", "git version", "git --version"),
}


def _words_of(command: Any) -> list[str]:
    is_one_word = isinstance(command, (str, bytes, os.PathLike))
    return [os.fsdecode(word) for word in ([command] if is_one_word else command)]


def _is_python(program: str, folder: str, environment: Mapping[Any, Any]) -> bool:
    if os.path.basename(program).startswith(("python", "pypy")):
        return True
    for place in [""] if "/" in program else os.get_exec_path(environment):
        with contextlib.suppress(OSError), open(os.path.join(folder, place, program), "rb") as file:
            first_line = file.readline(256)
            return first_line.startswith(b"#!") and b"python" in first_line
    return False


class Children:
    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self.audit_handlers: dict[str, Callable[..., object]] = {
            "os.system": lambda command: self._on_program(["sh", os.fsdecode(command)], "."),
            "os.exec": self._on_exec,
            "os.posix_spawn": self._on_exec,
        }

    def watch_subprocess(self) -> None:
        start = subprocess.Popen.__init__

        @functools.wraps(start)
        def on_start(process: Any, args: Any, *others: Any, **options: Any) -> None:
            args = args if isinstance(args, (str, bytes, os.PathLike, tuple, list)) else list(args)
            ticket = self._prepare(_words_of(args), options, plain=not others)
            try:
                start(process, args, *others, **options)
            except BaseException:
                if ticket:
                    os.remove(ticket)
                raise

        subprocess.Popen.__init__ = on_start  # type: ignore[method-assign, assignment]

    def _prepare(self, words: list[str], options: dict[str, Any], plain: bool) -> str | None:
        """Returns the child's ticket, if it needs one."""
        folder = os.fsdecode(options.get("cwd") or ".")
        environment = os.environ if options.get("env") is None else options["env"]
        if options.get("shell") or options.get("executable") or not plain:
            words = ["sh", *_words_of(options.get("executable") or ()), *words]
        if not words or not _is_python(words[0], folder, environment):
            return self._on_program(words, folder)

        ticket = self._recording.issue_ticket()
        inherited = {os.fsdecode(name): os.fsdecode(value) for name, value in environment.items()}
        search_path = filter(None, [PLUGIN_FOLDER, inherited.get("PYTHONPATH")])
        options["env"] = inherited | {
            "PYTHONPATH": os.pathsep.join(search_path),
            "PYTHONDONTWRITEBYTECODE": "1",
            PARENT_VARIABLE: self._recording.handover(ticket),
        }
        return ticket

    def _on_exec(self, program: Any, arguments: Any, _environment: object) -> None:
        # Above this frame sits the audit hook. What subprocess starts is already dealt with.
        if sys._getframe(2).f_globals.get("__name__") != "subprocess":
            self._on_program([os.fsdecode(program), *_words_of(arguments)[1:]], ".")

    def _on_program(self, words: list[str], folder: str) -> str | None:
        for word in words:
            self._tie_to_named_files(word, folder)
        command = [os.path.basename(word) for word in words[:1]] + words[1:2]
        if INERT_COMMANDS.isdisjoint([" ".join(command), *command[:1]]):
            return self._recording.issue_ticket()
        return None

    def _tie_to_named_files(self, word: str, folder: str) -> None:
        names = {word, word.partition("=")[2]}
        with contextlib.suppress(ValueError):  # It may be a shell's whole command line.
            names.update(shlex.split(word))
        for name in filter(None, names):
            path = self._recording.project.locate(os.path.join(folder, name))
            if path and os.path.exists(path):
                self._recording.touch("listed" if os.path.isdir(path) else "opened", path)
