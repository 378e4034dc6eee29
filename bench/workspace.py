"""A generated monorepo on disk: its git repository, its coverage and the edits to measure."""

import hashlib
import json
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from random import Random

import evidence
import monorepo
from measure import output_of, progress
from monorepo import Function, Monorepo

SEED = 1
EDITED_FILES = 5
BASE_BRANCH = "main"
EDITED_BRANCH = "edited"
# Both hold the edits of EDITED_BRANCH: one beside many others, the other after many commits.
SWEEPING_BRANCH = "sweeping"
SWEPT_FILES = 5000
LATE_BRANCH = "late"
LATE_BASE_BRANCH = "late-base"
LATER_COMMITS = 2000
PYTEST_CONFIG = "[pytest]\npythonpath = src\ntestpaths = tests\n"


@dataclass(frozen=True)
class Manifest:
    """What was generated. Edits map a path to its new text."""

    files: int
    tests: int
    pairs: int
    body_edits: dict[str, str]
    declaration_edits: dict[str, str]
    # Of the file that the most tests touch.
    popular_edit: dict[str, str]
    # For each edited path, the tests that run the edited function. It reads the edited constant.
    affected: dict[str, list[str]]


@dataclass(frozen=True)
class Workspace:
    folder: Path
    scale: float

    @cached_property
    def model(self) -> Monorepo:
        return Monorepo(max(2, round(monorepo.PACKAGES_PER_SCALE * self.scale)), SEED)

    @property
    def repo(self) -> Path:
        return self.folder / "repo"

    @property
    def manifest_path(self) -> Path:
        return self.folder / "manifest.json"

    def evidence(self, kind: str) -> Path:
        """Return the path of this kind of coverage, which is written when first asked for."""
        path = self.folder / f"evidence.{kind}"
        if not path.exists():
            progress(f"generating {path}")
            with tempfile.TemporaryDirectory(dir=self.folder) as drafts:
                evidence.WRITERS[kind](self.model, Path(drafts, kind))
                Path(drafts, kind).rename(path)
        return path

    def manifest(self) -> Manifest:
        return Manifest(**json.loads(self.manifest_path.read_text()))


def choose_edited_functions(repo: Monorepo) -> list[Function]:
    """Pick functions that tests run, each in its own file, outside the popular modules."""
    random = Random(SEED)
    chosen: dict[str, Function] = {}
    while len(chosen) < EDITED_FILES:
        function = random.choice(random.choice(repo.tests).closure[1:])
        if not function.file.module.startswith("core/"):
            chosen[function.file.path] = function
    return list(chosen.values())


def with_one_added(function: Function, line: int) -> str:
    lines = function.file.lines.copy()
    lines[line - 1] += " + 1"
    return "\n".join(lines) + "\n"


def with_edited_body(function: Function) -> tuple[str, str]:
    return function.file.path, with_one_added(function, function.body[-1])


def describe(repo: Monorepo) -> Manifest:
    manifest = Manifest(len(repo.files), len(repo.tests), repo.pairs, {}, {}, {}, {})
    edited = choose_edited_functions(repo)
    for function in edited:
        file = function.file
        limit = next(n for n, text in enumerate(file.lines, 1) if text.startswith("LIMIT ="))
        manifest.body_edits.update([with_edited_body(function)])
        manifest.declaration_edits[file.path] = with_one_added(function, limit)
    popular = Counter(f for test in repo.tests for f in test.closure).most_common(1)[0][0]
    manifest.popular_edit.update([with_edited_body(popular)])
    for function in (*edited, popular):
        tests = [test.test_id for test in repo.tests if function in test.closure]
        manifest.affected[function.file.path] = tests
    return manifest


def other_edits(repo: Monorepo, manifest: Manifest) -> list[tuple[str, str]]:
    """Edit one body in each of many files that tests load, in a random order."""
    random, loaded = Random(SEED), repo.loaded_files()
    files = [f for f in repo.files if f.functions and f in loaded]
    files = [file for file in files if file.path not in manifest.affected]
    chosen = random.sample(files, min(len(files), SWEPT_FILES - EDITED_FILES))
    return [with_edited_body(random.choice(file.functions)) for file in chosen]


def commit_command(branch: str, files: Iterable[tuple[str, str]], parent: str = "") -> str:
    """Spell a commit for `git fast-import`. The text is ASCII, so its length is its size."""
    header = (
        f"commit refs/heads/{branch}\n"
        f"committer Benchmark <benchmark@example.com> {int(time.time())} +0000\n"
        f"data {len(branch)}\n{branch}\n"
    )
    if parent:
        header += f"from refs/heads/{parent}\n"
    return header + "".join(
        f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files
    )


def commit_commands(repo: Monorepo, manifest: Manifest) -> Iterator[str]:
    files = [("pytest.ini", PYTEST_CONFIG), *((file.path, file.text) for file in repo.files)]
    own, others = manifest.body_edits.items(), other_edits(repo, manifest)
    yield commit_command(BASE_BRANCH, files)
    yield commit_command(EDITED_BRANCH, own, BASE_BRANCH)
    yield commit_command(SWEEPING_BRANCH, [*own, *others], BASE_BRANCH)
    for number in range(LATER_COMMITS):
        edit = others[number % len(others)]
        yield commit_command(LATE_BASE_BRANCH, [edit], "" if number else BASE_BRANCH)
    yield commit_command(LATE_BRANCH, own, LATE_BASE_BRANCH)


def write_repository(repo: Monorepo, manifest: Manifest, root: Path) -> None:
    root.mkdir(parents=True)
    stream = "".join(commit_commands(repo, manifest))
    output_of(["git", "init", "--initial-branch", BASE_BRANCH], root)
    subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input=stream.encode(), check=True)
    output_of(["git", "reset", "--hard"], root)


def generator_version() -> str:
    """Name the generator by its source, so that a change to it never meets a stale cache."""
    sources = (monorepo.__file__, evidence.__file__, __file__)
    return hashlib.sha256(b"".join(Path(path).read_bytes() for path in sources)).hexdigest()[:8]


def open_workspace(work: Path, scale: float) -> Workspace:
    """Return the workspace for this scale, generating it unless it is already complete."""
    space = Workspace(work.resolve() / f"scale-{scale:g}-{generator_version()}", scale)
    if space.manifest_path.exists():
        return space
    progress(f"generating {space.folder}")
    shutil.rmtree(space.folder, ignore_errors=True)
    manifest = describe(space.model)
    write_repository(space.model, manifest, space.repo)
    space.manifest_path.write_text(json.dumps(asdict(manifest)))
    return space
