"""A generated monorepo on disk: its git repository, its coverage and the edits to measure."""

import hashlib
import json
import shutil
import subprocess
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass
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
PYTEST_CONFIG = "[pytest]\npythonpath = src\ntestpaths = tests\n"


@dataclass(frozen=True)
class Manifest:
    """What was generated. Edits map a path to its new text."""

    files: int
    tests: int
    pairs: int
    body_edits: dict[str, str]
    declaration_edits: dict[str, str]
    # For each edited path, the tests that run the edited function. It reads the edited constant.
    affected: dict[str, list[str]]


@dataclass(frozen=True)
class Workspace:
    folder: Path

    @property
    def repo(self) -> Path:
        return self.folder / "repo"

    @property
    def manifest_path(self) -> Path:
        return self.folder / "manifest.json"

    def evidence(self, kind: str) -> Path:
        return self.folder / f"evidence.{kind}"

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


def describe(repo: Monorepo) -> Manifest:
    manifest = Manifest(len(repo.files), len(repo.tests), repo.pairs, {}, {}, {})
    for function in choose_edited_functions(repo):
        file = function.file
        limit = next(n for n, text in enumerate(file.lines, 1) if text.startswith("LIMIT ="))
        manifest.body_edits[file.path] = with_one_added(function, function.body[-1])
        manifest.declaration_edits[file.path] = with_one_added(function, limit)
        manifest.affected[file.path] = [t.test_id for t in repo.tests if function in t.closure]
    return manifest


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


def write_repository(repo: Monorepo, manifest: Manifest, root: Path) -> None:
    root.mkdir(parents=True)
    files = [("pytest.ini", PYTEST_CONFIG), *((file.path, file.text) for file in repo.files)]
    stream = commit_command(BASE_BRANCH, files)
    stream += commit_command(EDITED_BRANCH, manifest.body_edits.items(), BASE_BRANCH)
    output_of(["git", "init", "--initial-branch", BASE_BRANCH], root)
    subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input=stream.encode(), check=True)
    output_of(["git", "reset", "--hard"], root)


def generator_version() -> str:
    """Name the generator by its source, so that a change to it never meets a stale cache."""
    sources = (monorepo.__file__, evidence.__file__, __file__)
    return hashlib.sha256(b"".join(Path(path).read_bytes() for path in sources)).hexdigest()[:8]


def open_workspace(work: Path, scale: int) -> Workspace:
    """Return the workspace for this scale, generating it unless it is already complete."""
    space = Workspace(work.resolve() / f"scale-{scale}-{generator_version()}")
    if space.manifest_path.exists():
        return space
    progress(f"generating {space.folder}")
    shutil.rmtree(space.folder, ignore_errors=True)
    repo = Monorepo(monorepo.PACKAGES_PER_SCALE * scale, SEED)
    manifest = describe(repo)
    write_repository(repo, manifest, space.repo)
    for kind, write in evidence.WRITERS.items():
        write(repo, space.evidence(kind))
    space.manifest_path.write_text(json.dumps(asdict(manifest)))
    return space
