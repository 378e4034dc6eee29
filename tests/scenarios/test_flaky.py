"""Flaky scores and quarantine."""

from __future__ import annotations

import json

import pytest

from harness import Repo
from histories import A, report, run, start

SHAKY = "test_a.py::test_shaky[a*b]"
PYTHON_TESTS = """import os, pytest

@pytest.mark.parametrize("case", ["a*b"])
def test_shaky(case):
    assert 0

def test_other():
    assert True
"""


def scores(repo: Repo) -> dict[str, float]:
    return {test["id"]: test["score"] for test in report(repo, "flaky")["tests"]}


def start_python(repo: Repo, *quarantine: str) -> Repo:
    settings = json.dumps({"quarantine": quarantine or ["test_a.py::test_shaky"]})
    repo.start({"pytest.ini": "", "test_a.py": PYTHON_TESTS, ".testsift.json": settings})
    return repo


def test_breaking_and_fixing_without_a_commit_is_not_flaky(repo: Repo) -> None:
    start(repo)
    for text, code in [("bad\n", 1), ("good\n", 0), ("bad\n", 1), ("good too\n", 0)]:
        repo.write({"src/a.x": text})
        run(repo, code, "src/a.x")
    assert scores(repo) == {}


def test_the_same_content_is_known_across_a_commit(repo: Repo) -> None:
    start(repo).write({"src/a.x": "good too\n", "notes.md": "new\n"})
    run(repo, 1, broken="a")
    repo.commit()
    run(repo, 0)
    assert scores(repo) == {A: 0.5}
    assert A in repo.testsift("history", "flaky", check=True).out


def test_a_file_edited_while_the_tests_run_proves_nothing(repo: Repo) -> None:
    start(repo).edit(A, "grep", "test -e ../break-b && echo bad > src/a.x; grep")
    run(repo, 1, "src/a.x", broken="b")
    repo.write({"src/a.x": "good\n"})
    run(repo, 0, "src/a.x")
    assert scores(repo) == {}


def test_a_flaky_test_fails_the_run_unless_asked_otherwise(repo: Repo) -> None:
    start(repo)
    run(repo, 0, "src/a.x")
    for _ in range(2):
        run(repo, 1, "src/a.x", broken="a")


def test_quarantine_by_score_ends_when_the_test_breaks(repo: Repo) -> None:
    start(repo, quarantine_score=0.1)
    run(repo, 1, "src/a.x", broken="a")
    run(repo, 0, "src/a.x")
    repo.write({"src/a.x": "bad\n"})
    for _ in range(3):
        assert f"failed in quarantine: {A}" in run(repo, 0).err
    run(repo, 1)


def test_a_quarantined_test_runs_and_is_reported(repo: Repo) -> None:
    result = run(start_python(repo), 0)
    assert "1 failed, 1 passed" in result.out
    assert f"failed in quarantine: {SHAKY}" in result.err
    [failure] = report(repo, "runs")["runs"][0]["failures"]
    assert (failure["id"], failure["quarantined"]) == (SHAKY, True)


def test_a_suite_may_be_all_in_quarantine(repo: Repo) -> None:
    start_python(repo, "test_a.py").edit("test_a.py", "True", "False")
    run(repo, 0)


@pytest.mark.parametrize("flags", [(), ("--", "-x")])
def test_quarantine_hides_no_other_failure(repo: Repo, flags: tuple[str, ...]) -> None:
    start_python(repo).edit("test_a.py", "True", "False")
    run(repo, 1, *flags)


@pytest.mark.parametrize("crash", ["os._exit(1)", "os.abort()", "pytest.exit('no', 1)"])
def test_quarantine_hides_no_crash(repo: Repo, crash: str) -> None:
    start_python(repo).edit("test_a.py", "assert 0", crash)
    run(repo, 1)


def test_quarantine_hides_no_failure_of_the_runner_itself(repo: Repo) -> None:
    hook = "def pytest_sessionfinish(session):\n    session.exitstatus = 1\n"
    start_python(repo).write({"conftest.py": hook})
    run(repo, 1)
