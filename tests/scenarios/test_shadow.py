"""Shadow mode, the backstop and the accuracy report."""

from __future__ import annotations

import json

from harness import Repo
from histories import SUITE, A, B, report, run, start


def test_the_report_says_when_it_has_no_evidence(repo: Repo) -> None:
    start(repo)
    assert "Nothing is measured yet" in repo.testsift("history", "accuracy", check=True).out
    repo.write({"src/a.x": "good too\n"})
    assert "skipped 2 of 3 tests" in run(repo, 0, "--shadow").err
    text = repo.testsift("history", "accuracy", check=True).out
    assert "1 full run of 1 change" in text
    assert "No failure has been seen yet" in text
    accuracy = report(repo, "accuracy")
    assert accuracy["miss_rate_bound"] is None
    assert 0 < accuracy["workload"]["selected_seconds"] < accuracy["workload"]["seconds"]


def test_a_miss_fails_the_run_is_reported_and_keeps_running(repo: Repo) -> None:
    start(repo).write({"src/a.x": "bad\n"})
    assert "missed no failure" in run(repo, 1, "--shadow").err
    repo.write({"src/a.x": "good too\n"})
    assert f"MISSED {B}" in run(repo, 1, "--shadow", broken="b").err
    repo.expect([A, B])
    run(repo, 1, "--shadow", broken="b")
    accuracy = report(repo, "accuracy")
    assert (accuracy["runs"], accuracy["failures"], accuracy["misses"]) == (3, 2, 1)
    assert accuracy["changes_that_would_have_passed"] == 1
    assert accuracy["changes"][1]["misses"] == [{"id": B, "suite": "sh", "flaky": False}]
    assert B in repo.testsift("history", "accuracy", check=True).out


def test_a_runner_that_fails_in_a_skipped_suite_is_a_miss(repo: Repo) -> None:
    crashing = {"name": "py", "runner": "pytest", "root": "py", "depends_on": []}
    start(repo, suites=[SUITE, crashing | {"command": "exit 2 #"}])
    repo.write({"py/test_a.py": ""})
    repo.commit()
    repo.build_json({A: ["src/a.x"], "py/test_a.py::test_a": ["py/test_a.py"]})
    assert "MISSED the runner of py" in run(repo, 1, "--shadow", "--since", "HEAD").err


def test_every_nth_run_is_full_and_measured(repo: Repo) -> None:
    start(repo, full_suite_every=3).write({"src/a.x": "good too\n"})
    run(repo, 0, broken="b")
    run(repo, 0, broken="b")
    assert "full_suite_every" in run(repo, 1, broken="b").err
    for _ in range(3):
        run(repo, 0)
    kinds = [each["kind"] for each in report(repo, "runs")["runs"]]
    assert kinds == ["selective", "selective", "backstop"] * 2
    assert report(repo, "accuracy")["misses"] == 1


def test_a_run_that_was_full_anyway_restarts_the_count(repo: Repo) -> None:
    start(repo, full_suite_every=2)
    run(repo, 0)
    run(repo, 0, "--shadow")
    assert "not started" in run(repo, 0).err


def test_each_suite_has_its_own_count(repo: Repo) -> None:
    start(repo, full_suite_every=2, suites=[SUITE, SUITE | {"name": "dash"}])
    started = ["whole suite" in run(repo, 0, "--suite", name).err for name in ["sh", "dash"] * 2]
    assert started == [False, False, True, True]


def test_bad_settings_are_refused(repo: Repo) -> None:
    start(repo)
    for key, value in [
        ("full_suite_every", -1),
        ("full_suite_every", 1.5),
        ("quarantine_score", 5),
    ]:
        repo.write({".testsift.json": json.dumps({key: value})})
        assert key in run(repo, 3).err
