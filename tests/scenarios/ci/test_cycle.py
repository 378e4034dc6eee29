"""examples/monorepo through the whole rollout, by the example workflows and in shallow clones."""

from __future__ import annotations

import re

from browser import chromium
from ci.github import Event, GitHub, Job
from harness import PROJECT
from runners.javascript import PACKAGES

# The planted miss: prose is ignored, no recording sees a test ask for a file's size, and the source
# does not spell the file's name.
TERMS_TEST = "service/tests/test_terms.py::test_terms_are_written"
ADDITIONS = {
    "ci/setup": f'#!/bin/sh\nln -s "{PACKAGES}" web/node_modules\n',
    "TERMS.md": "Pay within a month.\n",
    "service/tests/test_terms.py": """\
import os

def test_terms_are_written():
    assert os.path.getsize(f"../{'terms'.upper()}.md") > 0
""",
}
TESTS_BY_SUITE = {"service": 5, "web": 2, "worker": 2}


def pull_request(
    github: GitHub, branch: str, *edits: tuple[str, str, str]
) -> tuple[Job, list[Job], Job]:
    event = Event("pull_request", github.origin.propose(branch, *edits), branch)
    jobs = github.run_workflow("pull-request-sharded.yml", event)
    return jobs["plan"][0], jobs["shard"], jobs["tests"][0]


def count_run(shards: list[Job]) -> dict[str, int]:
    counts = dict.fromkeys(TESTS_BY_SUITE, 0)
    for job in shards:
        for suite, count in re.findall(r"(\w+) +(?:passed|FAILED) +ran \D*(\d+)", job.log):
            counts[suite] += int(count)
    return counts


def test_the_whole_cycle(github: GitHub) -> None:
    origin = github.origin.create(ADDITIONS, copy=PROJECT / "examples/monorepo")
    github.variables |= {"TESTSIFT_JOB_SECONDS": "0.001", "TESTSIFT_MAX_JOBS": "2"}

    # The first night records the map, and main then moves on.
    [night] = github.run_workflow("map.yml", Event("schedule"))["record"]
    assert night.passed, night
    origin.advance(5)

    # In shadow mode the shards run everything between them, and so catch what was not selected.
    plan, shards, check = pull_request(
        github,
        "empty-terms",
        ("service/orders/prices.py", "cents * 119", "119 * cents"),
        ("TERMS.md", "Pay within a month.\n", ""),
    )
    assert "run 1 of 9 tests" in plan.summary, plan
    assert sorted(job.passed for job in shards) == [False, True], shards
    assert count_run(shards) == TESTS_BY_SUITE, shards
    assert not check.passed
    assert TERMS_TEST in check.summary, check

    # Out of shadow mode they divide the selection: the schema's readers in all three languages.
    github.variables["TESTSIFT_SHADOW"] = "false"
    plan, shards, check = pull_request(
        github,
        "schema",
        ("schema/order.json", "{", '{ "title": "Order",'),
        ("worker/retry/retry.go", "\treturn", "\t_ = attempt\n\treturn"),
    )
    assert [job.passed for job in (*shards, check)] == [True] * 3, shards
    assert count_run(shards) == {"service": 2, "web": 1, "worker": 2}, shards

    # The merge updates the map, and main learns what the pull requests found.
    origin.merge("schema")
    [update] = github.run_workflow("map.yml", Event("push"))["record"]
    assert update.passed, update
    stats = update.workspace.testsift("stats", "--format=json").json
    assert stats["commit"] == origin.git("rev-parse", "main")
    accuracy = update.workspace.testsift("history", "accuracy", "--format=json").json
    assert (accuracy["failures"], accuracy["misses"]) == (1, 1), accuracy
    assert TERMS_TEST in update.summary
    report = github.artifacts.newest("testsift-report")
    assert report.run == github.run_id
    origin.write({"../report.html": report.content})
    with chromium() as browser:
        page = browser.new_page()
        page.goto((origin.root.parent / "report.html").as_uri())
        assert page.locator("#shadow .row code").first.text_content() == TERMS_TEST

    # The next pull request has no drift. The missed test runs until it is seen to pass.
    plan, shards, check = pull_request(
        github, "money", ("service/orders/prices.py", "cents * 119", "119 * cents")
    )
    assert check.passed, shards
    assert "drift" not in plan.summary
    assert count_run(shards) == {"service": 2, "web": 0, "worker": 0}, shards
