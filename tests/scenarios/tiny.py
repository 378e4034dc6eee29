"""Three files in a language that has no grammar, and three tests. Most scenarios start here."""

from __future__ import annotations

import json
from typing import Any

from harness import CANNOT_RUN, Repo, Result

MAP = ".testsift/impact.db"
FILES = {
    "src/a.x": "a one\na two\na three\n",
    "src/b.x": "b one\nb two\nb three\n",
    "src/c.x": "c one\n",
    "README.md": "hello\n",
}
COVERAGE = {"only a": ["src/a.x"], "a and b": ["src/a.x", "src/b.x"], "only c": ["src/c.x"]}
A = ["only a", "a and b"]
B = ["a and b"]
C = ["only c"]


def start(repo: Repo, config: Any = None, files: dict[str, str] | None = None) -> Repo:
    """Commits the project and builds its map."""
    extra = {} if config is None else {".testsift.json": json.dumps(config)}
    repo.start(FILES | extra | (files or {}))
    repo.build_json(COVERAGE)
    return repo


def expect_refusal(repo: Repo, source: str, *words: str) -> Result:
    """Building from `source` is exit 3, says all the `words`, and leaves the map as it was."""
    before = (repo.root / MAP).read_bytes()
    result = repo.testsift("build", "--from", source)
    assert (result.code, result.out) == (CANNOT_RUN, ""), str(result)
    assert [word for word in words if word not in result.err] == [], str(result)
    assert (repo.root / MAP).read_bytes() == before
    return result
