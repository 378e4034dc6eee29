"""A project of shell tests, which start quickly, and what scenarios ask of its history."""

from __future__ import annotations

import json
from typing import Any

from harness import Repo, Result

HISTORY = ".testsift/history.db"
A, B, C = "t/a.t", "t/b.t", "t/c.t"
SUITE = {"name": "sh", "runner": "generic", "root": ".", "command": "sh", "tests": ["t/*.t"]}


def start(repo: Repo, **config: Any) -> Repo:
    """Each test checks the file of its name, and also fails while `../break-NAME` exists."""
    files = {".testsift.json": json.dumps({"suites": [SUITE], **config})}
    for name in "abc":
        files[f"src/{name}.x"] = "good\n"
        files[f"t/{name}.t"] = f"grep -q good src/{name}.x && test ! -e ../break-{name}\n"
    repo.start(files)
    repo.build_json({f"t/{name}.t": [f"src/{name}.x"] for name in "abc"})
    return repo


def run(repo: Repo, code: int, *flags: str, broken: str = "", **options: Any) -> Result:
    """Runs, while the tests named by the letters of `broken` fail for an outside reason."""
    marks = [repo.root.parent / f"break-{name}" for name in broken]
    for mark in marks:
        mark.touch()
    result = repo.testsift("run", *flags, **options)
    for mark in marks:
        mark.unlink()
    assert result.code == code, str(result)
    return result


def report(repo: Repo, name: str, *flags: str) -> Any:
    return repo.testsift("history", name, "--format", "json", *flags, check=True).json


def failing(repo: Repo) -> list[str]:
    return [test["id"] for test in report(repo, "runs")["failing"]]
