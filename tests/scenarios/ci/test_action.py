"""action.yml and the example workflows, on a small pytest project."""

from __future__ import annotations

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import harness
from ci.github import Event, GitHub, Job
from ci.origin import EVERY_TEST, PROJECT

DOUBLE = ("calc.py", "2 * x", "x * 2")
HALF = ("calc.py", "x // 2", "x >> 1")
BREAK_DOUBLE = ("calc.py", "2 * x", "3 * x")
BUILD = harness.TESTSIFT.parent
SHARDED = "pull-request-sharded.yml"


def record(github: GitHub, event: str = "schedule") -> Job:
    [job] = github.run_workflow("map.yml", Event(event))["record"]
    assert job.passed, job
    github.origin.take_log()
    return job


@pytest.fixture
def hub(github: GitHub) -> GitHub:
    """With a map of `main`, and out of shadow mode."""
    github.origin.create(PROJECT)
    github.variables |= {"TESTSIFT_SHADOW": "false", "TESTSIFT_JOB_SECONDS": "0.001"}
    record(github)
    return github


def pull(hub: GitHub, *edits: tuple[str, str, str], branch: str = "topic") -> Event:
    return Event("pull_request", hub.origin.propose(branch, *edits), branch)


def test_a_shallow_clone_is_deepened_only_as_far_as_the_map(github: GitHub) -> None:
    github.origin.create(PROJECT).advance(300)
    record(github)
    github.origin.advance(40)
    job = github.run_action(pull(github, DOUBLE))
    assert job.passed, job
    assert github.origin.take_log() == ["test_double"]
    assert "run 1 of 2 tests" in job.summary
    assert job.workspace.git("rev-parse", "--is-shallow-repository") == "true"
    assert job.workspace.git("status", "--porcelain") == ""


def test_a_map_that_is_ahead_of_the_pull_request_is_passed_over(hub: GitHub) -> None:
    event = pull(hub, DOUBLE)
    hub.origin.advance(1)
    record(hub, "push")
    assert hub.run_action(event).passed
    assert hub.origin.take_log() == ["test_double"]


def test_a_failure_fails_the_job_and_is_remembered(hub: GitHub) -> None:
    [job] = hub.run_workflow("pull-request.yml", pull(hub, BREAK_DOUBLE))["tests"]
    assert not job.passed
    assert hub.origin.take_log() == ["test_double"]
    assert hub.run_action(pull(hub, ("calc.py", "3 * x", "2 * x"), HALF)).passed
    assert hub.origin.take_log() == EVERY_TEST


@pytest.mark.parametrize(
    ("edit", "decision", "tests"),
    [
        (DOUBLE, "subset", "test_double.py::test_double\n"),
        (("README.md", "", "Hello"), "none", ""),
        (("Dockerfile", "", "FROM scratch"), "all", ""),
    ],
)
def test_select_sets_outputs(
    hub: GitHub, edit: tuple[str, str, str], decision: str, tests: str
) -> None:
    job = hub.run_action(pull(hub, edit), command="select", format="pytest")
    assert job.passed, job
    assert (job.outputs["decision"], Path(job.outputs["list"]).read_text()) == (decision, tests)
    assert hub.origin.take_log() == []


def test_trouble_of_any_kind_runs_everything(hub: GitHub) -> None:
    event = pull(hub, DOUBLE)
    for trouble in ({"base": "no-such-branch"}, {"name": "never-recorded"}, {"binary": "absent"}):
        job = hub.run_action(event, command="select", **trouble)
        assert (job.passed, job.outputs["decision"]) == (True, "all"), job
        job = hub.run_action(event, command="plan", **trouble)
        assert job.passed, job
        for cell in json.loads(job.outputs["matrix"])["include"]:
            job = hub.run_action(event, shard=cell["shard"], fallback="python -m pytest", **trouble)
            assert job.passed, job
        assert hub.origin.take_log() == EVERY_TEST


def test_on_the_base_branch_itself_everything_runs(hub: GitHub) -> None:
    job = hub.run_action(Event("push"))
    assert (job.passed, job.outputs["decision"]) == (True, "all"), job
    assert hub.origin.take_log() == EVERY_TEST


def test_a_cache_that_is_down_or_damaged_runs_everything(hub: GitHub) -> None:
    event = pull(hub, DOUBLE)
    for entry in hub.cache.entries:
        entry.files.update(dict.fromkeys(entry.files, (b"rubbish", 0o644)))
    assert hub.run_action(event).passed
    assert hub.origin.take_log() == EVERY_TEST
    hub.broken |= {"actions/cache/restore", "actions/cache/save", "actions/upload-artifact"}
    assert hub.run_action(event).passed
    assert hub.origin.take_log() == EVERY_TEST


def test_a_job_that_cannot_run_the_tests_never_passes(hub: GitHub) -> None:
    event = pull(hub, (".testsift.json", "", "{ broken"))
    assert not hub.run_action(event).passed
    assert not hub.run_action(event, fallback="false; true").passed
    assert not hub.run_action(event, command="rnu", fallback="true").passed
    assert hub.run_workflow("pull-request.yml", event)["tests"][0].passed
    assert hub.origin.take_log() == ["fallback"]


def test_inputs_and_names_stay_text(hub: GitHub) -> None:
    mark = hub.origin.root.parent / "mark"
    text = f"$(touch {mark})`touch {mark}`'\"; touch {mark}\n::error::x\ndecision=none"
    event = pull(hub, DOUBLE, ("##[error]<img src=x>\n::error::x.md", "", "Hello"))
    inputs = ("base", "suite", "format", "name", "job_seconds", "max_jobs", "binary")
    jobs = [hub.run_action(event, command="plan", **{name: text}) for name in inputs]
    assert [job.outputs["decision"] for job in jobs] == ["all"] * len(inputs)
    jobs += [hub.run_action(event, **{name: text}) for name in ("shard", "arguments", "shadow")]
    assert not mark.exists()
    for job in jobs:
        assert "##[" not in job.log
        assert not any(line.strip().startswith("::error::") for line in job.log.splitlines())
        assert "<img" not in job.summary


def test_arguments_go_to_the_runner_one_a_line(hub: GitHub) -> None:
    job = hub.run_action(pull(hub, DOUBLE, HALF), arguments="--\n-k\nnot double\n")
    assert job.passed, job
    assert hub.origin.take_log() == ["test_half"]


def test_shards_keep_the_map_that_the_plan_saw(hub: GitHub) -> None:
    def record_again(job: str) -> None:
        if job == "plan":
            record(hub)

    hub.origin.edit("conftest.py", "    with", "    __import__('time').sleep(0.01)\n    with")
    hub.origin.commit()
    record(hub)
    jobs = hub.run_workflow(SHARDED, pull(hub, DOUBLE, HALF), after_job=record_again)
    assert [job.passed for job in jobs["shard"] + jobs["tests"]] == [True] * 3
    assert hub.origin.take_log() == EVERY_TEST


def test_a_failed_shard_fails_the_required_check(hub: GitHub) -> None:
    assert not hub.run_workflow(SHARDED, pull(hub, BREAK_DOUBLE))["tests"][0].passed


def test_shards_that_no_plan_named_go_without_a_map(hub: GitHub) -> None:
    event = pull(hub, DOUBLE)
    assert hub.run_action(event, shard="1/2").passed
    hub.cache.entries.clear()
    assert hub.run_action(event, shard="2/2").passed
    assert hub.origin.take_log() == EVERY_TEST


def test_main_gathers_each_history_once_and_none_from_forks(hub: GitHub) -> None:
    hub.run_action(pull(hub, DOUBLE), shadow="true")
    fork = hub.origin.propose("fork", HALF)
    hub.run_action(Event("pull_request", fork, "fork", is_from_fork=True), shadow="true")
    for _ in range(2):
        job = record(hub, "push")
        assert job.workspace.testsift("history", "accuracy", "--format=json").json["runs"] == 1
    assert hub.artifacts.downloads == 1


def test_a_history_that_could_not_be_merged_is_gathered_again(hub: GitHub) -> None:
    hub.run_action(pull(hub, DOUBLE), shadow="true")
    assert not hub.run_action(Event("push"), command="record", binary="false").passed
    job = record(hub, "push")
    assert job.workspace.testsift("history", "accuracy", "--format=json").json["runs"] == 1


def test_an_unreadable_artifact_costs_only_its_own_runs(hub: GitHub) -> None:
    for branch, edit in (("first", DOUBLE), ("second", HALF)):
        hub.run_action(pull(hub, edit, branch=branch), shadow="true")
    stored = hub.artifacts.stored
    at = next(i for i, artifact in enumerate(stored) if artifact.name == "testsift-history")
    first = stored[at]
    stored.append(replace(first, branch="foreign", file="other.db"))
    for runs, artifact in ((1, replace(first, is_gone=True)), (2, first)):
        stored[at] = artifact
        job = record(hub, "push")
        assert job.workspace.testsift("history", "accuracy", "--format=json").json["runs"] == runs
        assert job.log.count("could not be read") == 3 - runs


def test_a_tarball_serves_as_the_binary(hub: GitHub, tmp_path: Path) -> None:
    [tarball] = harness.Repo(tmp_path).run(harness.PROJECT / "packaging/tarball", BUILD, ".").lines
    job = hub.run_action(pull(hub, DOUBLE), binary=tarball)
    assert job.passed, job
    assert hub.origin.take_log() == ["test_double"]


def test_the_binary_is_built_once_for_each_source(github: GitHub, tmp_path: Path) -> None:
    """The stand-in for scripts/setup spares the test a real build."""
    source = github.action_path = tmp_path / "action"
    shutil.copytree(
        harness.PROJECT, source, ignore=shutil.ignore_patterns("build", "build-*", "tests", ".*")
    )
    (source / "scripts/setup").write_text(
        f'#!/bin/sh\necho built >>"$LOG"\nln -sfn "{BUILD}" "{source}/build"\n'
    )
    github.binary = ""
    github.origin.create(PROJECT)
    for expected in (["built"], []):
        job = github.run_action(Event("push"), command="select")
        assert "no map" in job.summary, job
        assert github.origin.take_log() == expected
    (source / "cmd/main.cpp").write_text("")
    github.run_action(Event("push"), command="select")
    assert github.origin.take_log() == ["built"]
