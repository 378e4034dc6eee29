"""Scratch git repositories, and the ways a scenario asks testsift about them.

A missed test is a bug and an extra test is a cost, so a scenario states either the exact selection
(`expect`) or the tests that must run and the tests that must not (`expect_runs`).
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[2]
FIXTURES = PROJECT / "tests" / "fixtures"
TESTSIFT = Path(os.environ.get("TESTSIFT", PROJECT / "build" / "testsift")).resolve()

SELECTED = 0
CANNOT_RUN = 3
RUN_ALL = 10

# Variables through which the machine that runs the scenarios would steer git, testsift or a runner.
FOREIGN_PREFIXES = (
    *("GIT_", "COVERAGE_", "COV_CORE_", "PYTEST_", "TESTSIFT_", "NO_COLOR", "FORCE_COLOR"),
    *("CI_", "GITHUB_", "GITLAB_", "BITBUCKET_", "BUILDKITE", "CIRCLE", "TRAVIS", "DRONE"),
    *("CHANGE_TARGET", "SYSTEM_PULLREQUEST_"),
)


def clean_environment() -> dict[str, str]:
    """`$TESTSIFT` is the program under test, and `python` is the one that runs the scenarios."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name != "CI" and not name.startswith(FOREIGN_PREFIXES)
    }
    return inherited | {
        "GIT_CONFIG_GLOBAL": str(Path(__file__).with_name("gitconfig")),
        "GIT_CONFIG_NOSYSTEM": "1",
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "PYTHONDONTWRITEBYTECODE": "1",
        "TESTSIFT": str(TESTSIFT),
    }


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@dataclass(frozen=True)
class Result:
    """A finished command."""

    code: int
    out: str
    err: str

    @property
    def lines(self) -> list[str]:
        return self.out.splitlines()

    @property
    def json(self) -> Any:
        return json.loads(self.out)

    def runs(self, test: str) -> bool:
        """Whether a `plain` selection runs this test, by its id, its file or its package."""
        return self.code == RUN_ALL or any(
            test == chosen or test.startswith((f"{chosen}::", f"{chosen}["))
            for chosen in self.lines
        )

    def __str__(self) -> str:
        return f"exit {self.code}\n--- stdout\n{self.out[-3000:]}--- stderr\n{self.err[-3000:]}"


class Repo:
    """A working tree at `root`. The folder above it is scratch space, as in `../cov.json`."""

    def __init__(self, root: Path) -> None:
        root.mkdir(parents=True, exist_ok=True)
        self.root = root
        self.env = clean_environment()

    def run(
        self,
        *command: str | Path,
        check: bool = True,
        cwd: str = ".",
        env: Mapping[str, str] | None = None,
    ) -> Result:
        done = subprocess.run(
            command,
            cwd=self.root / cwd,
            env={**self.env, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=600,
        )
        result = Result(done.returncode, done.stdout, done.stderr)
        assert not check or result.code == 0, f"{command}: {result}"
        return result

    def sh(self, script: str, **options: Any) -> Result:
        """Runs bash, which stops at the first command that fails."""
        return self.run("bash", "-ec", script, **options)

    def git(self, *arguments: str) -> str:
        return self.run("git", *arguments).out.strip()

    def write(self, files: Mapping[str, str | bytes]) -> None:
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name: str) -> str:
        return (self.root / name).read_bytes().decode()

    def edit(self, name: str, old: str, new: str) -> None:
        """Replaces the first `old`."""
        text = self.read(name)
        assert old in text, f"the scenario is wrong: {old!r} is not in {name}"
        self.write({name: text.replace(old, new, 1)})

    def commit(self, message: str = "change") -> None:
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)

    def start(
        self, files: Mapping[str, str | bytes] | None = None, copy: Path | None = None
    ) -> None:
        """Commits the folder `copy` and then `files` to `main`, and checks out the branch `pr`."""
        if copy:
            shutil.copytree(copy, self.root, symlinks=True, dirs_exist_ok=True)
        self.write(files or {})
        self.git("init", "--quiet")
        self.commit("base")
        self.git("switch", "--quiet", "--create", "pr")

    def copy_from(self, template: Repo) -> Repo:
        """Takes on the history, files and map of a repository that was costly to prepare."""
        shutil.copytree(template.root, self.root, symlinks=True, dirs_exist_ok=True)
        return self

    def testsift(self, *arguments: str | Path, check: bool = False, **options: Any) -> Result:
        return self.run(TESTSIFT, *arguments, check=check, **options)

    def build(self, *sources: str, flags: Iterable[str] = (), **options: Any) -> Result:
        """Builds the map from `KIND:PATH` sources, which must succeed."""
        arguments = [word for source in sources for word in ("--from", source)]
        return self.testsift("build", *arguments, *flags, check=True, **options)

    def build_json(self, coverage: Mapping[str, list[str]], *flags: str) -> Result:
        self.write({"../cov.json": json.dumps(coverage)})
        return self.build("json:../cov.json", flags=flags)

    def select(self, *flags: str, **options: Any) -> Result:
        """With no `--since`, the base is `main`."""
        return self.testsift("select", *flags, **options)

    def expect(self, want: int | Iterable[str], *flags: str, **options: Any) -> Result:
        """`want` is the exact selection, or RUN_ALL or CANNOT_RUN, which print nothing."""
        result = self.select(*flags, **options)
        goal = (want, []) if isinstance(want, int) else (SELECTED, sorted(want))
        assert (result.code, result.lines) == goal, str(result)
        return result

    def expect_runs(
        self, required: Iterable[str], forbidden: Iterable[str] = (), flags: Iterable[str] = ()
    ) -> Result:
        """RUN_ALL runs every test, so it passes only where no test is forbidden."""
        result = self.select(*flags)
        assert result.code in (SELECTED, RUN_ALL), str(result)
        missed = [test for test in required if not result.runs(test)]
        assert not missed, f"missed {missed}: {result}"
        needless = [test for test in forbidden if result.runs(test)]
        assert not needless, f"needlessly ran {needless}: {result}"
        return result
