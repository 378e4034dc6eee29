"""The shell recipe, and the GitLab pipeline that calls it."""

from __future__ import annotations

import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest
import yaml

import harness
from ci.origin import EVERY_TEST, PROJECT, Origin
from harness import Repo, Result
from runners.contract import TESTS_FAILED

EXAMPLES = harness.PROJECT / "examples/ci"
DOUBLE = ("calc.py", "2 * x", "x * 2")


@pytest.fixture
def project(origin: Origin, tmp_path: Path) -> Origin:
    scripts = {f"ci/{name}": (EXAMPLES / name).read_text() for name in ("recipe", "deepen")}
    origin.create(PROJECT | scripts)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/testsift").symlink_to(harness.TESTSIFT)
    origin.env["PATH"] = os.pathsep.join([str(tmp_path / "bin"), origin.env["PATH"]])
    return origin


def recipe(project: Origin, revision: str, *arguments: str) -> Result:
    clone = project.clone(project.root.parent / "job", revision)
    return clone.run("ci/recipe", *arguments, env={"TESTSIFT_STORE": "../store"}, check=False)


def test_the_recipe_records_selects_and_divides(project: Origin) -> None:
    assert recipe(project, "main", "map").code == 0
    project.advance(3)
    project.take_log()
    project.propose("topic", ("calc.py", "2 * x", "3 * x"))
    assert recipe(project, "topic", "test", "main").code == TESTS_FAILED
    assert project.take_log() == ["test_double"]

    project.propose("other", ("Dockerfile", "", "FROM scratch"))
    shutil.rmtree(project.root.parent / "store")
    shards = recipe(project, "other", "plan", "main", "10").lines
    assert [recipe(project, "other", "test", "main", "--shard", s).code for s in shards] == [0, 0]
    assert project.take_log() == EVERY_TEST
    assert (
        len(
            project.testsift(
                "history", "runs", "--history=../store/history.db", "--format=json"
            ).json["runs"]
        )
        == 2
    )


@pytest.mark.parametrize("base", ["absent", "--upload-pack=x", "a b", ""])
def test_the_recipe_runs_everything_without_a_base(project: Origin, base: str) -> None:
    assert recipe(project, "main", "plan", base, "60").lines == ["1/1"]
    assert recipe(project, "main", "test", base, "--shard", "1/2").code == 0
    assert project.take_log() == EVERY_TEST


def test_deepen_leaves_a_whole_clone_whole(project: Origin, repo: Repo) -> None:
    project.propose("topic", DOUBLE)
    project.advance(40)
    repo.git("clone", "--quiet", "--single-branch", "--branch=topic", project.root.as_uri(), ".")
    assert repo.run("ci/deepen", "main").lines == ["refs/remotes/origin/main"]
    assert repo.git("rev-list", "--count", "origin/main") == "42"


@dataclass
class GitLab:
    """Runs the jobs in the file's order, which is that of their stages."""

    origin: Origin
    caches: dict[str, dict[str, bytes]] = field(default_factory=dict)

    def run(self, source: str, revision: str, **variables: str) -> dict[str, bytes]:
        """Returns the pipeline's artifacts. Every job must pass."""
        pipeline = yaml.safe_load((EXAMPLES / "gitlab-ci.yml").read_text())
        variables = pipeline["variables"] | variables
        artifacts: dict[str, bytes] = {}
        for own in pipeline.values():
            job = pipeline.get(own.get("extends"), {}) | own
            if "script" in job and job["rules"][0]["if"] == f'$CI_PIPELINE_SOURCE == "{source}"':
                count = job.get("parallel", 1)
                nodes = [
                    {"CI_NODE_INDEX": str(i + 1), "CI_NODE_TOTAL": str(count)} for i in range(count)
                ]
                for made in [self._run_job(job, revision, variables | n, artifacts) for n in nodes]:
                    artifacts |= made
        return artifacts

    def _run_job(
        self, job: dict[str, Any], revision: str, variables: dict[str, str], given: dict[str, bytes]
    ) -> dict[str, bytes]:
        clone = self.origin.clone(self.origin.root.parent / "job", revision)

        def files_at(paths: list[str]) -> dict[str, bytes]:
            found = [
                f for path in paths for f in [clone.root / path, *clone.root.glob(f"{path}/*")]
            ]
            return {str(f.relative_to(clone.root)): f.read_bytes() for f in found if f.is_file()}

        for cache in job.get("cache", []):
            clone.write(self.caches.get(cache["key"], {}))
        clone.write(given)
        for script in ("script", "after_script"):
            clone.sh("\n".join(job.get(script, [])), env=variables)
        for cache in job.get("cache", []):
            if cache.get("policy") != "pull":
                self.caches[cache["key"]] = files_at(cache["paths"])
        return files_at(job.get("artifacts", {}).get("paths", []))


def test_the_gitlab_pipeline(project: Origin) -> None:
    gitlab = GitLab(project)
    target = {"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main"}
    gitlab.run("schedule", "main")
    project.propose("topic", DOUBLE)
    project.take_log()
    artifacts = gitlab.run("merge_request_event", "topic", **target)
    assert project.take_log() == EVERY_TEST
    assert b"test_double" in artifacts[".testsift/report.html"]
    assert gitlab.caches["testsift-history"]

    project.merge("topic")
    gitlab.run("push", "main")
    assert set(project.take_log()) == {"test_double"}
    project.propose("other", ("calc.py", "x // 2", "x >> 1"))
    gitlab.run("merge_request_event", "other", SHADOW="", **target)
    assert project.take_log() == ["test_half"]
