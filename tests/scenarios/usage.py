"""The commands and options that `--help` shows."""

from __future__ import annotations

import re
import subprocess
from functools import cache

from harness import TESTSIFT


@cache
def help_of(command: str) -> str:
    return subprocess.check_output([TESTSIFT, *command.split(), "--help"], text=True)


def commands_of(command: str) -> list[str]:
    section = help_of(command).partition("\nCommands:\n")[2].partition("\n\n")[0]
    return re.findall(r"^  (\w+)", section, re.MULTILINE)


def every_command(command: str = "") -> list[str]:
    """The program itself is "", and a nested command is like "history import"."""
    below = [f"{command} {name}".strip() for name in commands_of(command)]
    return [command, *(path for name in below for path in every_command(name))]


def flags_of(command: str) -> set[str]:
    rows = re.findall(r"^  (-[\w-]+)(?:, (-[\w-]+))?", help_of(command), re.MULTILINE)
    return {flag for row in rows for flag in row if flag}
