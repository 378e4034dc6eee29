"""`train`: lessons from runs and from backtests, and the model that must earn its place."""

from __future__ import annotations

import json
import shutil
from typing import Any

import pytest

import histories
import shop
from harness import CANNOT_RUN, FIXTURES, TESTSIFT, Repo
from runners.contract import TESTS_FAILED
from shop import ids, ranking

SHELF = ".testsift/ranking"
NAMES = ["apple", "freight"]
COVERAGE = {f"t/{test}.t": [f"src/{name}.x" for name in NAMES] for test in NAMES}


def train(repo: Repo, *flags: str) -> Any:
    return repo.testsift("train", "--format", "json", *flags, check=True).json


def waits(training: Any, comparison: str) -> dict[str, list[int]]:
    [orders] = [each["orders"] for each in training["comparisons"] if each["name"] == comparison]
    return {order["name"]: order["wait_microseconds"] for order in orders}


def edit(repo: Repo, name: str) -> None:
    repo.git("checkout", "--", "src")
    repo.write({f"src/{name}.x": "edited\n"})


def start(repo: Repo) -> Repo:
    """Every test reads every source. Editing one breaks the test that is not named after it."""
    files = {".testsift.json": json.dumps({"suites": [histories.SUITE]})}
    for name, broken in zip(NAMES, reversed(NAMES)):
        files[f"src/{name}.x"] = "good\n"
        files[f"t/{broken}.t"] = f"read word <src/{name}.x; [ $word = good ]\n"
    repo.start(files)
    repo.build_json(COVERAGE)
    return repo


def fail_often(repo: Repo, count: int) -> None:
    for number in range(count):
        repo.git("commit", "--quiet", "--allow-empty", "--message", str(number))
        edit(repo, NAMES[number % len(NAMES)])
        histories.run(repo, TESTS_FAILED)
        (repo.root / histories.HISTORY).unlink()


@pytest.fixture(scope="module")
def taught_template(tmp_path_factory: pytest.TempPathFactory) -> Repo:
    template = start(Repo(tmp_path_factory.mktemp("taught") / "repo"))
    fail_often(template, 36)
    assert train(template)["result"] == "model_won"
    edit(template, "apple")
    return template


@pytest.fixture
def taught(repo: Repo, taught_template: Repo) -> Repo:
    return repo.copy_from(taught_template)


def test_a_model_that_wins_on_later_runs_is_used(taught: Repo) -> None:
    learned = ranking(taught, "--budget", "50%")
    assert (learned["order"], ids(learned)[0]) == ("model", "t/freight.t")
    assert learned["recall"] == {"caught": 12, "lessons": 12}
    assert "stopped after 1 test" in histories.run(taught, TESTS_FAILED, "--fail-fast").err

    (taught.root / histories.HISTORY).unlink()
    (taught.root / SHELF / "model").unlink()
    assert ids(ranking(taught))[0] == "t/apple.t"


def test_a_model_that_loses_is_dropped(taught: Repo) -> None:
    """In later runs it is the test of the same name that fails, as the default order expects."""
    taught.git("checkout", "--", "src")
    taught.write({f"t/{name}.t": f"grep -q good src/{name}.x\n" for name in NAMES})
    taught.commit()
    taught.git("branch", "--force", "main")
    taught.build_json(COVERAGE)
    fail_often(taught, 18)
    assert train(taught)["result"] == "model_lost"
    assert ranking(taught)["order"] == "default"


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: b"", bytes.swapcase])
def test_damaged_files_are_a_warning(taught: Repo, damage) -> None:
    for file in [taught.root / SHELF / "model", next((taught.root / SHELF).glob("lessons/*"))]:
        file.write_bytes(damage(file.read_bytes()))
    document = ranking(taught)
    assert (document["order"], len(ids(document))) == ("default", len(NAMES))
    assert "testsift train" in document["warnings"][0]
    assert "passed over 1 lesson" in taught.testsift("train", check=True).err


def test_the_core_works_without_its_companion(taught: Repo) -> None:
    alone = shutil.copy(TESTSIFT, taught.root.parent)
    libraries = taught.run("ldd", alone).out
    assert "xgboost" not in libraries
    assert "curl" not in libraries
    ranked = taught.run(alone, "rank")
    assert ranked.lines[0] == "t/apple.t"
    assert "ranking goes without the model" in ranked.err
    assert "install testsift-companion" in taught.run(alone, "train").out


def test_only_a_run_of_the_whole_selection_teaches(repo: Repo) -> None:
    edit(start(repo), "freight")
    for flags in (["--fail-fast"], ["--budget", "75%"], ["--shard", "1/2"], ["--shard", "2/2"]):
        repo.testsift("run", *flags)
        (repo.root / histories.HISTORY).unlink()
    assert train(repo)["comparisons"] == []
    histories.run(repo, TESTS_FAILED, "--shadow")
    assert len(waits(train(repo), "all")["default"]) == 1
    assert "No model was trained" in repo.testsift("train").out


def test_an_id_that_differs_in_each_run_does_not_hinder_learning(repo: Repo) -> None:
    clock = "import pytest, time\n@pytest.mark.parametrize('t', [time.time()])\ndef test(t): pass\n"
    shop.change_price(shop.start(repo, {"tests/test_clock.py": clock}))
    shop.run(repo, TESTS_FAILED)
    assert len(waits(train(repo), "all")["default"]) == 1


def test_a_backtest_teaches_without_another_run(store: Repo) -> None:
    flags = ("--commits", "0", "--faults", "2", "--format", "json")
    trials = store.testsift("backtest", *flags, check=True).json["trials"]
    faults = [trial for trial in trials if trial["failing"] and not trial["only_breaks_loading"]]
    store.env["LOG"] = str(store.root.parent / "log")
    for _ in range(2):
        assert len(waits(train(store), "all")["default"]) == len(faults) == 2
    assert not (store.root.parent / "log").exists()
    assert store.git("status", "--porcelain") == ""
    shop.change_price(store)
    assert ranking(store, "--budget", "100%")["recall"] == {"caught": 2, "lessons": 2}
    assert store.testsift("train", "--backtest", "../absent").code == CANNOT_RUN


def test_files_of_the_first_format_still_open(repo: Repo) -> None:
    edit(start(repo), "apple")
    shutil.copytree(FIXTURES / "ranking/format-1", repo.root / SHELF)
    document = ranking(repo, "--budget", "100%")
    assert (document["order"], ids(document)[0]) == ("model", "t/freight.t")
    assert document["recall"] == {"caught": 1, "lessons": 1}
