"""examples/monorepo, from `init` to `run`, with its three real runners."""

from __future__ import annotations

import json

import pytest

from harness import PROJECT, Repo
from runners.contract import TESTS_FAILED
from runners.javascript import PACKAGES

SCHEMA_READERS = [
    "service/tests/test_validate.py::test_complete_order",
    "./worker/queue::TestPaidOrdersShip",
    "web/src/progress.test.ts",
]
FREE_SHIPPING = "service/tests/test_prices.py::test_free_shipping"
OTHERS = [FREE_SHIPPING, "./worker/retry::TestDelayDoubles", "web/src/money.test.ts"]


@pytest.fixture(scope="module")
def recorded(tmp_path_factory: pytest.TempPathFactory) -> Repo:
    repo = Repo(tmp_path_factory.mktemp("monorepo") / "repo")
    repo.start(copy=PROJECT / "examples" / "monorepo")
    (repo.root / "web" / "node_modules").symlink_to(PACKAGES)
    repo.testsift("record", check=True)
    assert repo.git("status", "--porcelain") == ""
    return repo


def test_init_finds_the_three_suites(repo: Repo, recorded: Repo) -> None:
    repo.copy_from(recorded).testsift("init", check=True)
    suites = json.loads(repo.read(".testsift.json"))["suites"]
    found = {suite["name"]: suite["runner"] for suite in suites}
    assert found == {"service": "pytest", "web": "vitest", "worker": "go"}


def test_the_schema_selects_its_readers_in_every_language(repo: Repo, recorded: Repo) -> None:
    repo.copy_from(recorded).edit("schema/order.json", '"paid", ', '"paid", "packed", ')
    repo.expect_runs(SCHEMA_READERS, OTHERS)
    result = repo.testsift("run")
    assert result.code == TESTS_FAILED, str(result)
    verdicts = [line.split()[:2] for line in result.err.splitlines()[-3:]]
    assert verdicts == [["service", "passed"], ["web", "FAILED"], ["worker", "FAILED"]], str(result)


def test_an_edit_in_one_language_starts_one_runner(repo: Repo, recorded: Repo) -> None:
    repo.copy_from(recorded).edit("service/orders/prices.py", ">=", ">")
    repo.expect([FREE_SHIPPING])
    result = repo.testsift("run")
    assert result.code == TESTS_FAILED, str(result)
    assert result.err.count("not started") == 2, str(result)


def test_an_update_carries_every_suite_forward(repo: Repo, recorded: Repo) -> None:
    repo.copy_from(recorded).git("switch", "--quiet", "main")
    repo.edit("worker/retry/retry.go", "\treturn", "\t_ = attempt\n\treturn")
    repo.commit()
    repo.testsift("record", "--update", check=True)
    repo.edit("schema/order.json", '"paid", ', '"paid", "packed", ')
    repo.expect_runs(SCHEMA_READERS, OTHERS)
