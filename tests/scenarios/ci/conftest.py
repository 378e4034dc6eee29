from collections.abc import Iterator
from pathlib import Path

import pytest

from ci.github import GitHub
from ci.origin import Origin
from ci.services import Artifacts, serve_api


@pytest.fixture
def origin(tmp_path: Path) -> Origin:
    """An empty folder. `origin.create(...)` makes it a repository."""
    return Origin(tmp_path / "origin")


@pytest.fixture
def github(origin: Origin) -> Iterator[GitHub]:
    artifacts = Artifacts()
    with serve_api(artifacts) as url:
        yield GitHub(origin, artifacts, url)
