"""The history file, and failed tests that keep running."""

from __future__ import annotations

import gzip
import subprocess

import pytest

from harness import CANNOT_RUN, FIXTURES, RUN_ALL, TESTSIFT, Repo
from histories import HISTORY, A, B, C, failing, report, run, start

STORED = sorted((FIXTURES / "histories").glob("schema-*.db.gz"))
PYTHON_TESTS = (
    "import os\n\ndef test_kept():\n    pass\n\n"
    "def test_old():\n    assert not os.path.exists('../break-a')\n"
)


def test_a_failed_test_runs_until_it_passes(repo: Repo) -> None:
    start(repo)
    run(repo, 1, "src/a.x", broken="a")
    repo.expect([A])
    assert [reason["code"] for reason in repo.select("--format", "json").json["reasons"]] == [
        "still_failing"
    ]
    assert "have not passed since" in repo.testsift("explain", "--test", A, check=True).out
    repo.write({"src/b.x": "good too\n"})
    repo.expect([A, B])
    run(repo, 1, broken="a")
    run(repo, 0)
    repo.expect([B])


def test_a_pass_in_another_variant_does_not_count(repo: Repo) -> None:
    start(repo)
    old, new = {"TESTSIFT_VARIANT": "3.9"}, {"TESTSIFT_VARIANT": "3.13"}
    run(repo, 1, "src/a.x", broken="a", env=old)
    run(repo, 0, "src/a.x", env=new)
    repo.expect([A], env=old)
    repo.expect([], env=new)
    repo.expect([A])
    assert report(repo, "flaky")["tests"] == []


def test_a_failed_test_whose_file_is_deleted_is_not_printed(repo: Repo) -> None:
    start(repo)
    run(repo, 1, "src/a.x", broken="a")
    (repo.root / A).unlink()
    repo.expect([])
    repo.commit()
    repo.build_json({B: ["src/b.x"], C: ["src/c.x"]})
    repo.expect([], "--since", "HEAD")


def test_a_renamed_test_costs_one_run_of_its_file(repo: Repo) -> None:
    other = "def test_other():\n    pass\n"
    repo.start({"pytest.ini": "", "test_a.py": PYTHON_TESTS, "test_b.py": other})
    repo.testsift("record", check=True)
    run(repo, 1, "test_a.py", broken="a")
    repo.expect(["test_a.py::test_old"])
    repo.edit("test_a.py", "test_old", "test_new")
    repo.expect_runs(["test_a.py::test_new"], ["test_a.py::test_old"])
    repo.commit()
    repo.testsift("record", check=True)
    repo.expect(["test_a.py"], "--since", "HEAD")
    assert "whole suite" not in run(repo, 0, "--since", "HEAD").err
    repo.expect([], "--since", "HEAD")


def test_a_failed_function_that_the_map_lacks_runs_without_its_file(repo: Repo) -> None:
    repo.start({"pytest.ini": "", "test_a.py": "import pytest\n" + PYTHON_TESTS})
    repo.testsift("record", check=True)
    added = "\n@pytest.mark.parametrize('x', [0, 1])\ndef test_added(x):\n    assert x\n"
    repo.write({"test_a.py": repo.read("test_a.py") + added})
    assert "missed no failure" in run(repo, 1, "--shadow").err
    assert failing(repo) == ["test_a.py::test_added[0]"]
    assert "test_a.py::test_added" in repo.select().lines


@pytest.mark.parametrize("kept", [0, 50, 5000])
def test_a_damaged_history_runs_everything_once(repo: Repo, kept: int) -> None:
    start(repo)
    run(repo, 1, "src/a.x", broken="a")
    damaged = (repo.root / HISTORY).read_bytes()[:kept]
    repo.write({HISTORY: damaged})
    assert "cannot read the history" in repo.expect(RUN_ALL).err
    assert repo.testsift("history", "runs").code == CANNOT_RUN
    assert "whole suite" in run(repo, 1, broken="a").err
    assert (repo.root / f"{HISTORY}.damaged").read_bytes() == damaged
    repo.expect([A])


def test_another_file_is_never_overwritten(repo: Repo) -> None:
    start(repo)
    before = (repo.root / ".testsift/impact.db").read_bytes()
    assert "not a run history" in run(repo, 0, "--history", ".testsift/impact.db").err
    assert (repo.root / ".testsift/impact.db").read_bytes() == before


@pytest.mark.parametrize(("broken", "code"), [("", 0), ("a", 1)])
def test_failing_to_write_changes_no_result(repo: Repo, broken: str, code: int) -> None:
    start(repo)
    (repo.root / f"{HISTORY}.draft").mkdir()
    assert "not in the history" in run(repo, code, "src/a.x", broken=broken).err


def test_the_history_is_no_change(repo: Repo) -> None:
    start(repo)
    flags = ("--history", "runs.db")
    run(repo, 0, "src/a.x", *flags)
    repo.expect([], *flags)
    repo.commit()
    run(repo, 0, "src/a.x", *flags)
    repo.expect([], *flags)
    assert len({each["content"] for each in report(repo, "runs", *flags)["runs"]}) == 1


def test_a_run_without_a_map_leaves_the_tree_clean(repo: Repo) -> None:
    start(repo).sh("rm -r .testsift")
    run(repo, 0)
    assert report(repo, "runs")["total"] == 1
    assert repo.git("status", "--porcelain") == ""


def test_parallel_runs_are_all_recorded(repo: Repo) -> None:
    start(repo)
    runs = [
        subprocess.Popen([TESTSIFT, "run", "src/a.x"], cwd=repo.root, env=repo.env)
        for _ in range(8)
    ]
    assert [each.wait() for each in runs] == [0] * 8
    assert report(repo, "runs")["total"] == 8


def test_merging_in_any_order_or_twice_gives_one_history(repo: Repo) -> None:
    start(repo)
    run(repo, 1, "src/a.x", "src/b.x", "--history", "../jobs/1/history.db", broken="ab")
    run(repo, 0, "src/a.x", "--history", "../jobs/2/history.db")
    repo.sh("cp .testsift/impact.db ../jobs")
    assert "2 new runs" in repo.testsift("history", "merge", "../jobs", check=True).err
    assert "0 new runs" in repo.testsift("history", "merge", "../jobs", HISTORY, check=True).err
    for job in "21":
        flags = (f"../jobs/{job}/history.db", "--history", "../other.db")
        repo.testsift("history", "merge", *flags, check=True)
    assert report(repo, "runs") == report(repo, "runs", "--history", "../other.db")
    assert failing(repo) == [B]


@pytest.mark.parametrize("source", ["../absent.db", "../cov.json", ".testsift/impact.db"])
def test_merging_what_is_no_history_changes_nothing(repo: Repo, source: str) -> None:
    start(repo)
    run(repo, 0, "--history", "../good.db")
    result = repo.testsift("history", "merge", "../good.db", source)
    assert result.code == CANNOT_RUN, str(result)
    assert source in result.err
    assert not (repo.root / HISTORY).exists()


def write_history(repo: Repo) -> bytes:
    """tests/fixtures/histories/schema-N.db.gz is what this gave when schema N was current."""
    start(repo).write({"src/a.x": "good too\n"})
    run(repo, 1, "--shadow", broken="bc")
    run(repo, 1, broken="c")
    return (repo.root / HISTORY).read_bytes()


def test_the_current_schema_is_among_the_stored(repo: Repo) -> None:
    schema = int.from_bytes(write_history(repo)[60:64], "big")  # SQLite's user_version.
    assert FIXTURES / "histories" / f"schema-{schema}.db.gz" in STORED


@pytest.mark.parametrize("stored", [path.name for path in STORED])
def test_stored_history_opens_whole(repo: Repo, stored: str) -> None:
    start(repo).write({HISTORY: gzip.decompress((FIXTURES / "histories" / stored).read_bytes())})
    repo.expect([C])
    runs = report(repo, "runs")["runs"]
    assert [(each["kind"], each["changed"]) for each in runs] == [
        ("shadow", ["src/a.x"]),
        ("selective", ["src/a.x"]),
    ]
    assert report(repo, "accuracy")["misses"] == 2
    assert [test["id"] for test in report(repo, "flaky")["tests"]] == [B]
    run(repo, 0)
    assert (report(repo, "runs")["total"], failing(repo)) == (3, [])
