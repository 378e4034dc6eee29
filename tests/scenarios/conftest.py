from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness", "runners.contract")

from harness import TESTSIFT, Repo  # noqa: E402


def pytest_sessionstart() -> None:
    if not TESTSIFT.is_file():
        pytest.exit(f"{TESTSIFT} is not built: use tests/run, or set TESTSIFT", returncode=2)


@pytest.fixture
def repo(tmp_path: Path) -> Repo:
    """An empty folder. `repo.start(...)` makes it a repository."""
    return Repo(tmp_path / "repo")
