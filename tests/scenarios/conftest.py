from pathlib import Path

import pytest

pytest.register_assert_rewrite(
    "ci", "harness", "histories", "python_projects", "runners.contract", "shop", "tiny"
)

import shop  # noqa: E402
import tiny  # noqa: E402
from harness import FIXTURES, TESTSIFT, Repo  # noqa: E402
from python_projects import map_with_coverage  # noqa: E402


def pytest_sessionstart() -> None:
    if not TESTSIFT.is_file():
        pytest.exit(f"{TESTSIFT} is not built: use tests/run, or set TESTSIFT", returncode=2)


@pytest.fixture
def repo(tmp_path: Path) -> Repo:
    """An empty folder. `repo.start(...)` makes it a repository."""
    return Repo(tmp_path / "repo")


@pytest.fixture
def mapped(repo: Repo) -> Repo:
    """The project of tiny.py, with its map."""
    return tiny.start(repo)


@pytest.fixture(scope="session")
def pitfalls_template(tmp_path_factory: pytest.TempPathFactory) -> Repo:
    template = Repo(tmp_path_factory.mktemp("pitfalls") / "repo")
    template.start(copy=FIXTURES / "pitfalls")
    return map_with_coverage(template)


@pytest.fixture
def pitfalls(repo: Repo, pitfalls_template: Repo) -> Repo:
    """tests/fixtures/pitfalls, with a map imported from a real pytest run."""
    return repo.copy_from(pitfalls_template)


@pytest.fixture(scope="session")
def store_template(tmp_path_factory: pytest.TempPathFactory) -> Repo:
    return shop.start(Repo(tmp_path_factory.mktemp("shop") / "repo"))


@pytest.fixture
def store(repo: Repo, store_template: Repo) -> Repo:
    """The project of shop.py, recorded."""
    return repo.copy_from(store_template)
