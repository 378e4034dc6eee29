"""Real pytest runs: coverage to build a map from, and failures as the truth to judge it by."""

from __future__ import annotations

import json

from harness import Repo

PYTEST = ("python", "-m", "pytest", "-q", "-p", "no:xdist")


def collect_coverage(repo: Repo, *flags: str) -> None:
    """Runs the suite, which must pass, and leaves its coverage in `.coverage`."""
    measure = ("--cov=src", "--cov-context=test", "--cov-report=")
    repo.run(*PYTEST, *measure, *flags, env={"COVERAGE_CORE": "ctrace"})


def map_with_coverage(repo: Repo, *flags: str) -> Repo:
    collect_coverage(repo, *flags)
    repo.build("coverage:.coverage")
    return repo


def failures(repo: Repo) -> list[str]:
    """The ids that fail in a full run, with the paths of files that cannot be collected."""
    flags = ("--tb=no", "--cache-clear", "--continue-on-collection-errors", "-p", "no:pytest_cov")
    result = repo.run(*PYTEST, *flags, check=False)
    assert result.code in (0, 1), str(result)
    return list(json.loads(repo.read(".pytest_cache/v/cache/lastfailed"))) if result.code else []


def failing_tests(repo: Repo) -> list[str]:
    failing = failures(repo)
    assert failing, "the scenario is wrong, as no test fails"
    return failing
