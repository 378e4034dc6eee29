"""Writes the format that lib/record/journal.h describes."""

from __future__ import annotations

import os
from os import close, write
from os import open as open_descriptor  # Bound now, because tests replace these.

OUTSIDE_TESTS = ""


def format_line(*fields: str) -> str:
    escaped = (f.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n") for f in fields)
    return "\t".join(escaped) + "\n"


class Journal:
    """One new file in `folder`. It holds no descriptor, since a test may close them all."""

    def __init__(self, folder: str) -> None:
        self.path = os.path.join(folder, os.urandom(8).hex())

    def add(self, *fields: str) -> None:
        self.append(format_line(*fields))

    def append(self, text: str) -> None:
        rest = text.encode("utf-8", "surrogateescape")
        descriptor = open_descriptor(self.path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        try:
            while rest:
                rest = rest[write(descriptor, rest) :]
        finally:
            close(descriptor)
