"""A repository that stands for the code host's, and the shallow clones that jobs take of it."""

from __future__ import annotations

import shutil
from collections.abc import Mapping
from pathlib import Path

from harness import Repo

# A pytest project, whose tests write their ids to $LOG.
PROJECT = {
    ".gitignore": "__pycache__\n",
    "ci/setup": "#!/bin/sh\n",
    "ci/test": '#!/bin/sh\necho fallback >>"$LOG"\n',
    "conftest.py": """\
import os

def pytest_runtest_call(item):
    with open(os.environ["LOG"], "a") as log:
        print(item.name, file=log)
""",
    "calc.py": "def double(x):\n    return 2 * x\n\n\ndef half(x):\n    return x // 2\n",
    "test_double.py": "import calc\n\ndef test_double():\n    assert calc.double(2) == 4\n",
    "test_half.py": "import calc\n\ndef test_half():\n    assert calc.half(4) == 2\n",
}
EVERY_TEST = ["test_double", "test_half"]


class Origin(Repo):
    """It stays on `main` between calls."""

    def create(self, files: Mapping[str, str], copy: Path | None = None) -> Origin:
        self.start(files, copy)
        self.git("switch", "--quiet", "main")
        for script in self.root.glob("ci/*"):
            script.chmod(0o755)
        self.commit()
        self.env["LOG"] = str(self.root.parent / "log")
        return self

    def advance(self, commits: int) -> None:
        self.sh(f"for _ in $(seq {commits}); do git commit --quiet --allow-empty -m more; done")

    def propose(self, branch: str, *edits: tuple[str, str, str]) -> str:
        """Commits each (path, old, new) to the branch. Returns its trial merge into `main`."""
        exists = self.git("branch", "--list", branch)
        self.git("switch", "--quiet", *([] if exists else ["--create"]), branch)
        for path, old, new in edits:
            self.edit(path, old, new) if old else self.write({path: new})
        self.commit()
        self.git("switch", "--quiet", "--detach", "main")
        self.git("merge", "--quiet", "--no-ff", "--no-edit", branch)
        merge = self.git("rev-parse", "HEAD")
        self.git("update-ref", f"refs/pull/{branch}/merge", merge)
        self.git("switch", "--quiet", "main")
        return merge

    def merge(self, branch: str) -> None:
        self.git("merge", "--quiet", "--no-ff", "--no-edit", branch)

    def clone(self, folder: Path, revision: str) -> Repo:
        """One commit, and no branch."""
        shutil.rmtree(folder, ignore_errors=True)
        clone = Repo(folder)
        clone.env = dict(self.env)
        clone.git("init", "--quiet")
        clone.git("remote", "add", "origin", self.root.as_uri())
        clone.git("fetch", "--quiet", "--depth=1", "origin", self.git("rev-parse", revision))
        clone.git("checkout", "--quiet", "--detach", "FETCH_HEAD")
        return clone

    def take_log(self) -> list[str]:
        """The tests that have run since the last call."""
        log = Path(self.env["LOG"])
        lines = log.read_text().split() if log.exists() else []
        log.write_text("")
        return sorted(lines)
