"""`rank`, and the order, `--fail-fast` and `--budget` of `run`."""

from __future__ import annotations

import json

import pytest

import histories
import shop
from harness import CANNOT_RUN, RUN_ALL, Repo
from histories import A, B, C
from runners.contract import TESTS_FAILED
from shop import ALL, LAST, change_price, ids, ranking, run


def test_rank_prints_the_selection_with_the_edit_first(store: Repo) -> None:
    store.edit("shop/invoice.py", "100", "101")
    store.write({"shop/apple.py": store.read("shop/apple.py") + "\nprint()\n"})
    ranked = store.testsift("rank", check=True).lines
    assert ranked[0] == LAST
    assert sorted(ranked) == store.select().lines
    assert "ran_lines" in store.testsift("rank", "--format", "human").lines[2]


def test_a_whole_suite_is_no_list_but_has_an_order(store: Repo) -> None:
    change_price(store)
    plain = store.testsift("rank")
    assert (plain.code, plain.out) == (RUN_ALL, "")
    order = ids(ranking(store))
    assert order[0] == LAST
    assert sorted(order) == ALL


def test_head_is_ranked_as_the_working_tree_was(store: Repo) -> None:
    change_price(store)
    before = ranking(store)
    store.commit()
    store.edit("shop/apple.py", "100", "0")
    assert ranking(store, "--head", "HEAD") == before


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_constant_leads_to_the_test_that_reads_it(repo: Repo, save) -> None:
    source = "# Crème\nFEE = 1\n\ndef fee():\n    return FEE\n\ndef other():\n    return 2\n"
    tests = "from shop import z\n\ndef test_a():\n    z.other()\n\ndef test_b():\n    z.fee()\n"
    shop.start(repo, {"shop/z.py": save(source), "tests/test_z.py": save(tests)})
    repo.edit("shop/z.py", "FEE = 1", "FEE = 3")
    first = ranking(repo)["tests"][0]
    assert (first["id"], first["signals"]["ran_mention"]) == ("tests/test_z.py::test_b", 1)


def test_fail_fast_stops_at_the_first_test(store: Repo) -> None:
    change_price(store)
    started, result = run(store, TESTS_FAILED, "--fail-fast")
    assert started == [LAST]
    assert "stopped after 1 test" in result.err
    assert run(store, TESTS_FAILED, "--fail-fast", "--order", "runner")[0] == ALL


def test_a_plain_run_moves_whole_files_and_loses_nothing(store: Repo) -> None:
    change_price(store, price="99 + 1")
    started = run(store, 0)[0]
    assert started[:2] == ALL[-2:]
    assert sorted(started) == ALL
    assert sorted(run(store, 0, "--fail-fast")[0]) == ALL
    order = ids(ranking(store))
    assert run(store, 0, "--order", "ranked")[0] == order


def test_tests_that_lean_on_each_other_keep_their_order(repo: Repo) -> None:
    steps = "SEEN = []\n\ndef test_1():\n    SEEN.append(1)\n\ndef test_2():\n    assert SEEN\n"
    shop.start(repo, {"tests/test_steps.py": steps})
    change_price(repo, price="99 + 1")
    started, result = run(repo, 0, "--fail-fast")
    assert started[: len(ALL)] == ALL
    assert "keeps its runner's order, on which tests/test_steps.py::test_2 depends" in result.err


def test_a_module_fixture_is_set_up_once(repo: Repo) -> None:
    fixture = "import pytest\n\n@pytest.fixture(scope='module', autouse=True)\ndef slow(): pass\n"
    shop.start(repo, {"tests/test_invoice.py": fixture + shop.FILES["tests/test_invoice.py"]})
    change_price(repo, price="99 + 1")
    assert run(repo, 0, "--order", "ranked")[0][:2] == ALL[-2:]


def test_workers_agree_on_the_order(store: Repo) -> None:
    change_price(store, price="99 + 1")
    assert set(run(store, 0, "--fail-fast", "--", "-n", "2")[0]) == set(ALL)


def test_a_failing_test_goes_first_and_a_stopped_run_forgets_none(repo: Repo) -> None:
    histories.start(repo).write({"Dockerfile": ""})
    histories.run(repo, TESTS_FAILED, broken="bc")
    assert ids(ranking(repo))[2] == A
    result = histories.run(repo, TESTS_FAILED, "--fail-fast", broken="bc")
    assert "stopped after 1 test" in result.err
    (repo.root / "Dockerfile").unlink()
    repo.edit("src/a.x", "good", "good too")
    repo.expect([A, B, C])


def test_fail_fast_goes_on_past_a_quarantined_test(repo: Repo) -> None:
    histories.start(repo, quarantine=[A]).write({"Dockerfile": ""})
    histories.run(repo, 0, "--fail-fast", broken="a")
    histories.run(repo, TESTS_FAILED, "--fail-fast", broken="ac")
    assert histories.failing(repo) == [A, C]


def test_the_likeliest_suite_starts_first_and_stops_the_rest(repo: Repo) -> None:
    suites = [histories.SUITE | {"name": name, "tests": [f"t/{name}.t"]} for name in "abc"]
    histories.start(repo, suites=suites).write({"Dockerfile": "", "src/c.x": "bad\n"})
    result = histories.run(repo, TESTS_FAILED, "--fail-fast", "--jobs", "1")
    assert result.lines == ["==> c", f"FAILED {C} (exit 1)"]
    assert result.err.count("not started, as another suite failed") == 2


def test_a_budget_runs_the_blocking_tests_and_measures_its_recall(store: Repo) -> None:
    change_price(store)
    split = ranking(store, "--budget", "33%")
    started, result = run(store, TESTS_FAILED, "--budget", "33%")
    assert sorted(started) == sorted(ids(split, "blocking"))
    assert LAST in started
    assert f"deferred  {len(ALL) - len(started)} tests" in result.err
    assert len(started) < len(ALL) / 2
    assert "not measured here yet" in result.err

    (store.root / histories.HISTORY).unlink()
    run(store, TESTS_FAILED)
    assert "catches 1 of the 1 faulty change" in run(store, TESTS_FAILED, "--budget", "1ms")[1].err
    assert sorted(run(store, TESTS_FAILED, "--budget", "1h")[0]) == ALL


def test_a_budget_never_defers_a_new_or_edited_test(store: Repo) -> None:
    change_price(store, price="99 + 1")
    store.edit("tests/test_gift.py", "== 100", "> 99")
    store.edit("tests/test_apple.py", "test_label", "test_renamed")
    store.write({"tests/test_new.py": "def test_new():\n    pass\n"})
    assert sorted(run(store, 0, "--budget", "1%")[0]) == [
        "tests/test_apple.py::test_renamed",
        "tests/test_gift.py::test_price",
        "tests/test_new.py::test_new",
    ]


def test_a_deferred_failure_is_still_selected(store: Repo) -> None:
    for noun in shop.NOUNS:
        store.edit(f"shop/{noun}.py", "100", "99 + 1")
    before = store.select().lines
    assert len(run(store, 0, "--budget", "1%")[0]) == 1
    store.expect(before)
    assert len(run(store, 0)[0]) == len(shop.NOUNS)


def test_a_budget_puts_off_the_backstop_and_is_no_full_run(repo: Repo) -> None:
    histories.start(repo, full_suite_every=2).write({"Dockerfile": ""})
    for _ in range(2):
        assert "ran 1 of 3 tests" in histories.run(repo, 0, "--budget", "34%").err
    assert "every test runs anyway" in histories.run(repo, 0).err


def test_without_a_map_a_budget_runs_everything(store: Repo) -> None:
    started, result = run(store, 0, "--budget", "10%", "--map", "../absent.db")
    assert started == ALL
    assert "the budget cannot be kept" in result.err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        *((["run", f"--budget={text}"], "not a budget") for text in ("5", "0%", "101%", "nans")),
        (["run", "--budget", "30s"], "has durations"),
        (["run", "--budget", "5%", "--shadow"], "excludes"),
        (["run", "--budget", "5%", "--shard", "1/2"], "excludes"),
        (["rank", "--budget", "5%", "--format", "plain"], "cannot show"),
    ],
)
def test_a_budget_that_means_nothing_is_refused(repo: Repo, words: list, message: str) -> None:
    histories.start(repo).write({"Dockerfile": ""})
    result = repo.testsift(*words)
    assert (result.code, result.out) == (CANNOT_RUN, "")
    assert message in result.err


def test_any_json_id_survives(repo: Repo) -> None:
    names = ["a b", "é[", "x::[1]"]
    repo.start({"a.x": "1"})
    repo.build_json({name: ["a.x"] for name in names})
    repo.write({"a.x": "2"})
    assert sorted(ids(json.loads(repo.testsift("rank", "--format", "json").out))) == sorted(names)
    assert repo.testsift("rank").code == repo.select().code
