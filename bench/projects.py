"""Compare selection by imports with a language's own tool, on a real checkout."""

import json
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Protocol

from measure import (
    Argv,
    Comparison,
    Run,
    compare,
    edited,
    output_of,
    progress,
    require,
    require_clean,
    run,
)
from table import Row, speedup_row

SEED = 1
LEAST_SPEEDUP = 20
RUN_EVERYTHING = 10
SCRIPT_SUFFIXES = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx")


class Project(Protocol):
    """A checkout, and the tool that testsift is compared with there."""

    root: Path
    floor_name: str
    # A statement that can be appended to any source file.
    edit: str
    # Whether a test that the tool would not pick counts as a mismatch.
    exact: bool

    def sources(self) -> list[str]: ...

    def floor(self, path: str) -> Argv: ...

    def expected(self, path: str, floor: Run) -> set[str]: ...


class GoProject:
    floor_name = "`go list -json ./...`"
    edit = "var benchmarkEdit = 1"
    exact = True

    def __init__(self, root: Path) -> None:
        self.root = root
        # The import paths that each package's code and tests are compiled from.
        self._needs: dict[str, set[str]] = {}
        self._package_of: dict[str, str] = {}
        self._folder_of: dict[str, str] = {}
        for package in self._list('{{.ImportPath}}\t{{.Dir}}\t{{join .GoFiles "\\t"}}', "./..."):
            name, folder, *files = package
            self._needs[name] = {name}
            self._folder_of[name] = os.path.relpath(folder, root)
            for file in filter(None, files):
                self._package_of[os.path.relpath(Path(folder, file), root)] = name
        template = '{{.ImportPath}}\t{{join .Deps "\\t"}}'
        for name, *deps in self._list(template, "-deps", "-test", "./..."):
            # `p.test` is the test binary of p. It lists `q [p.test]` where q is recompiled for it.
            if needs := self._needs.get(name.removesuffix(".test")):
                needs.update(dep.partition(" ")[0] for dep in deps)

    def _list(self, template: str, *arguments: str) -> list[list[str]]:
        listing = output_of(["go", "list", "-f", template, *arguments], self.root)
        return [line.split("\t") for line in listing.splitlines()]

    def sources(self) -> list[str]:
        return sorted(self._package_of)

    def floor(self, path: str) -> Argv:
        return ["go", "list", "-json", "./..."]

    def expected(self, path: str, floor: Run) -> set[str]:
        changed = self._package_of[path]
        return {self._folder_of[name] for name, needs in self._needs.items() if changed in needs}


class JestProject:
    floor_name = "`jest --listTests --findRelatedTests`"
    edit = "globalThis.benchmarkEdit = 1;"
    exact = False

    def __init__(self, root: Path, config: str | None) -> None:
        self.root = root
        self._jest: Argv = [
            root / "node_modules/.bin/jest",
            *(["--config", config] if config else []),
        ]

    def _paths(self, listing: str) -> set[str]:
        return {os.path.relpath(line, self.root) for line in listing.splitlines() if line}

    def sources(self) -> list[str]:
        """List the tracked scripts that Jest can see, other than its tests."""
        settings = json.loads(output_of([*self._jest, "--showConfig"], self.root))
        roots = [root for config in settings["configs"] for root in config["roots"]]
        tracked = output_of(["git", "ls-files", "-z", "--", *roots], self.root).split("\0")
        tests = self._paths(output_of([*self._jest, "--listTests"], self.root))
        return [path for path in tracked if path.endswith(SCRIPT_SUFFIXES) and path not in tests]

    def floor(self, path: str) -> Argv:
        return [*self._jest, "--listTests", "--findRelatedTests", path]

    def expected(self, path: str, floor: Run) -> set[str]:
        return self._paths(floor.stdout)


@dataclass
class Tally:
    """The outcome of one way of naming the change, over all sampled files."""

    work: str
    comparison: Comparison = field(default_factory=Comparison)
    files: int = 0
    mismatches: int = 0
    ran_everything: int = 0
    selected: int = 0
    expected: int = 0

    def measure(self, project: Project, path: str, select: Argv, rounds: int) -> None:
        comparison = compare(
            lambda: run(select, project.root, (0, RUN_EVERYTHING)),
            lambda: run(project.floor(path), project.root),
            rounds,
        )
        self.files += 1
        answers = {(result.code, result.stdout) for result in comparison.runs}
        require(len(answers) == 1, f"{self.work} gave different answers for {path}")
        code, stdout = answers.pop()
        if code == RUN_EVERYTHING:
            # Giving up can be quick, so these runs do not count towards the speed.
            self.ran_everything += 1
            progress(f"{self.work}: {path}: exit {RUN_EVERYTHING}")
            return
        self.comparison.runs += comparison.runs
        self.comparison.floor_runs += comparison.floor_runs
        selected = {os.path.normpath(line) for line in stdout.splitlines()}
        expected = project.expected(path, comparison.floor_runs[-1])
        self.selected += len(selected)
        self.expected += len(expected)
        # Tests that start processes join every selection, whatever they import.
        verdict = json.loads(run([*select, "--format", "json"], project.root).stdout)
        routes = [route for change in verdict["changes"] for route in change["routes"]]
        reached = {os.path.normpath(test) for route in routes for test in route["tests"]}
        missing, extra = expected - selected, reached - expected
        if missing or (extra and project.exact):
            self.mismatches += 1
            progress(f"{self.work}: {path}: missing {sorted(missing)}, extra {sorted(extra)}")

    def rows(self, project: Project) -> Iterator[Row]:
        narrowed = self.files - self.ran_everything
        require(narrowed > 0, f"{self.work} ran everything for every sampled file")
        yield speedup_row(self.work, project.floor_name, self.comparison, LEAST_SPEEDUP)
        relation = "equal to" if project.exact else "a superset of"
        yield Row(
            f"{self.work}: reach {relation} the tool's answer",
            f"{self.mismatches} mismatches in {narrowed} files",
            "none",
            self.mismatches == 0,
        )
        yield Row(f"{self.work}: selected, to the tool's", f"{self.selected} to {self.expected}")
        yield Row(f"{self.work}: exit 10", f"{self.ran_everything} of {self.files} files")


def measure_project(binary: Path, project: Project, files: int, rounds: int) -> Iterator[Row]:
    require_clean(project.root)
    sources = project.sources()
    named, changed = Tally("`select FILE`"), Tally("`select`, file edited")
    with tempfile.TemporaryDirectory() as scratch:
        map_option: Argv = ["--map", Path(scratch, "impact.db")]
        run([binary, "build", "--from", "imports:.", *map_option], project.root)
        select: Argv = [binary, "select", *map_option, "--since", "HEAD"]
        for path in Random(SEED).sample(sources, min(files, len(sources))):
            named.measure(project, path, [*select, path], rounds)
            text = (project.root / path).read_text()
            with edited(project.root, {path: f"{text}\n{project.edit}\n"}):
                changed.measure(project, path, select, rounds)
    yield from named.rows(project)
    yield from changed.rows(project)
