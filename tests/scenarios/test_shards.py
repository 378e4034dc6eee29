"""`--shard` and `--matrix`. Each shard is a job, which may see what the others do not."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping

import pytest

import tiny
from harness import CANNOT_RUN, RUN_ALL, Repo, Result
from histories import HISTORY, report
from runners.contract import TESTS_FAILED

# Each test writes its id to a log, which shows what really ran.
PROJECT = {
    "conftest.py": """\
import os

def pytest_runtest_call(item):
    with open(os.environ["LOG"], "a") as log:
        print(item.nodeid, file=log)
""",
    "pytest.ini": "[pytest]\npython_files = test_*.py check_*.py\n",
    "calc.py": "def double(x):\n    return 2 * x\n\n\ndef half(x):\n    return x // 2\n",
    "test_double.py": """\
import time
import pytest
from calc import double

@pytest.mark.parametrize("x", range(6))
def test_cases(x):
    time.sleep(0.03)
    assert double(x) == x + x

def test_zero():
    time.sleep(0.03)
    assert double(0) == 0
""",
    "test_half.py": "from calc import half\n\ndef test_half():\n    assert half(4) == 2\n",
    "test_other.py": "def test_other():\n    pass\n",
    "check_odd_name.py": "def test_odd():\n    pass\n",
}
DOUBLE = [*(f"test_double.py::test_cases[{x}]" for x in range(6)), "test_double.py::test_zero"]
ALL = [
    *DOUBLE,
    "test_half.py::test_half",
    "test_other.py::test_other",
    "check_odd_name.py::test_odd",
]
NO_MAP = ("--map", "../absent.db")


@pytest.fixture(scope="module")
def template(tmp_path_factory: pytest.TempPathFactory) -> Repo:
    repo = Repo(tmp_path_factory.mktemp("shards") / "repo")
    repo.start(PROJECT)
    repo.testsift("record", check=True, env={"LOG": "/dev/null"})
    return repo


@pytest.fixture
def project(repo: Repo, template: Repo) -> Repo:
    repo.env["LOG"] = str(repo.root.parent / "log")
    return repo.copy_from(template)


def run(repo: Repo, shard: str, *flags: str, code: int = 0) -> list[str]:
    """The tests that one job ran."""
    repo.write({"../log": ""})
    result = repo.testsift("run", "--shard", shard, *flags)
    assert result.code == code, str(result)
    return repo.read("../log").splitlines()


def run_all(repo: Repo, count: int, *flags: str) -> list[list[str]]:
    return [run(repo, f"{index + 1}/{count}", *flags) for index in range(count)]


def joined(shards: Iterable[Iterable[str]]) -> list[str]:
    return sorted(test for shard in shards for test in shard)


def edit_double(repo: Repo) -> None:
    repo.edit("calc.py", "2 * x", "x * 2")


def test_a_selection_is_divided_down_to_its_cases(project: Repo) -> None:
    edit_double(project)
    shards = run_all(project, 3)
    assert joined(shards) == sorted(DOUBLE)
    assert all(shards)


def test_a_whole_run_takes_in_tests_that_the_map_never_saw(project: Repo) -> None:
    new_test = "\ndef test_new():\n    pass\n"
    project.edit("test_double.py", "range(6)", "range(1, 8)")
    project.edit("test_double.py", "test_zero", "test_renamed")
    project.write({"test_tracked.py": new_test, "check_new.py": new_test, "Dockerfile": ""})
    project.git("rm", "--quiet", "test_other.py")
    project.commit()
    project.write({"test_untracked.py": new_test})
    unsharded = run(project, "1/1")
    assert len(unsharded) == 13
    assert joined(run_all(project, 3)) == sorted(unsharded)


def test_an_edited_file_is_divided_with_its_new_tests(project: Repo) -> None:
    project.edit("test_double.py", "range(6)", "range(7)")
    project.edit("test_double.py", "import time\n", "import time\ndef test_new(): pass\n")
    shards = run_all(project, 2)
    assert joined(shards) == sorted(run(project, "1/1"))
    assert {"test_double.py::test_new", "test_double.py::test_cases[6]"} < set(joined(shards))
    assert all(shards)


def rewrite_functions(repo: Repo) -> list[str]:
    """Changes one function's cases, deletes another and adds a third. Returns what must run."""
    repo.edit("test_double.py", "range(6)", "range(3, 9)")
    repo.edit("test_double.py", "test_zero", "test_new")
    return [*(f"test_double.py::test_cases[{x}]" for x in range(3, 9)), "test_double.py::test_new"]


def test_selected_functions_are_divided_with_their_new_cases(project: Repo) -> None:
    expected = rewrite_functions(project)
    functions = ["test_double.py::test_cases", "test_double.py::test_new"]
    project.expect(functions)
    assert joined(shard.lines for shard in select_all(project, 2)) == functions
    counts = [shard.json["selected"] for shard in select_all(project, 2, "--format", "json")]
    assert sorted(counts) == [1, 6]
    assert joined(run_all(project, 3)) == expected


def test_shadow_shards_credit_a_selected_function_with_its_cases(project: Repo) -> None:
    expected = rewrite_functions(project)
    assert joined(run_all(project, 2, "--shadow")) == sorted(expected + ALL[len(DOUBLE) :])
    assert report(project, "accuracy")["workload"]["selected_tests"] == len(expected)


STEPS = """\
import time
import pytest
from calc import half

done = []

def test_first():
    time.sleep(0.2)
    done.append(1)

def test_second():
    if not done:
        pytest.skip()
    time.sleep(0.2)
    assert half(8) == 4
"""


def test_tests_that_lean_on_each_other_share_a_shard(repo: Repo) -> None:
    repo.env["LOG"] = str(repo.root.parent / "log")
    repo.start({name: PROJECT[name] for name in ("conftest.py", "calc.py")} | {"test_s.py": STEPS})
    repo.testsift("record", check=True)
    repo.write({"calc.py": PROJECT["calc.py"].replace("x // 2", "x // 3")})
    for flags in ([], ["--shadow"]):
        codes = [repo.testsift("run", "--shard", shard, *flags).code for shard in ("1/2", "2/2")]
        assert sorted(codes) == [0, TESTS_FAILED]


def test_without_a_map_files_are_dealt_evenly(project: Repo) -> None:
    shards = run_all(project, 3, *NO_MAP)
    assert joined(shards) == sorted(ALL)
    files = [{test.split("::")[0] for test in shard if "check_" not in test} for shard in shards]
    assert [len(some) for some in files] == [1, 1, 1]


def test_an_empty_shard_starts_no_runner(project: Repo) -> None:
    project.edit("calc.py", "x // 2", "x >> 1")
    results = [project.testsift("run", "--shard", f"{i}/3", check=True) for i in (1, 2, 3)]
    assert sorted(bool(result.out) for result in results) == [False, False, True]


def test_a_missing_test_makes_its_shard_run_the_whole_suite(repo: Repo) -> None:
    repo.env["LOG"] = str(repo.root.parent / "log")
    repo.start(PROJECT)
    repo.build_json({"test_half.py::test_gone": ["calc.py"], DOUBLE[0]: ["calc.py"]})
    edit_double(repo)
    assert set(ALL) in [set(shard) for shard in run_all(repo, 2)]


@pytest.mark.parametrize("odd_job", [0, 1])
def test_a_job_with_a_stray_file_still_runs_its_part(project: Repo, odd_job: int) -> None:
    edit_double(project)
    agreed = run_all(project, 2)
    project.write({"Dockerfile": ""})
    assert set(agreed[odd_job]) <= set(run(project, f"{odd_job + 1}/2"))


def test_a_job_whose_map_has_expired_still_runs_its_part(project: Repo) -> None:
    project.write({"../old.json": '{"max_age_days": 0}'})
    edit_double(project)
    late = run_all(project, 2, "--config", "../old.json")
    assert joined(late) == sorted(ALL)
    for agreed, actual in zip(run_all(project, 2), late):
        assert set(agreed) <= set(actual)


def test_a_failure_stays_in_its_shard_on_a_retry(project: Repo) -> None:
    project.edit("calc.py", "2 * x", "2 * x + 1")
    first = [run(project, f"{i}/2", code=TESTS_FAILED) for i in (1, 2)]
    assert joined(first) == sorted(DOUBLE)
    assert [run(project, f"{i}/2", code=TESTS_FAILED) for i in (1, 2)] == first


def fail_once(repo: Repo, file: str) -> None:
    repo.edit(file, "    pass", "    assert 0")
    run(repo, "1/1", code=TESTS_FAILED)
    repo.git("checkout", file)


def test_a_test_that_is_still_failing_runs_in_one_shard(project: Repo) -> None:
    fail_once(project, "test_other.py")
    edit_double(project)
    expected = sorted([*DOUBLE, "test_other.py::test_other"])
    assert joined(shard.lines for shard in select_all(project, 3)) == expected
    assert joined(run_all(project, 3)) == expected
    assert report(project, "runs")["failing"] == []


def test_shards_forget_a_failed_test_that_was_never_merged(project: Repo) -> None:
    project.edit("test_other.py", "test_other", "test_draft")
    fail_once(project, "test_other.py")
    assert joined(run_all(project, 2)) == ["test_other.py::test_other"]
    project.expect([])


def test_a_quarantined_failure_brings_in_no_other_shards_tests(project: Repo) -> None:
    project.write({"../quarantine.json": json.dumps({"quarantine": [DOUBLE[1]]})})
    project.edit("calc.py", "2 * x", "2 * x + (x == 1)")
    shards = run_all(project, 2, "--config", "../quarantine.json")
    assert joined(map(set, shards)) == sorted(DOUBLE)


def test_shadow_shards_run_everything_and_make_one_sample(project: Repo) -> None:
    edit_double(project)
    assert joined(run_all(project, 3, "--shadow")) == sorted(ALL)
    [change] = report(project, "accuracy")["changes"]
    work = change["workload"]
    assert (change["runs"], work["tests"], work["selected_tests"]) == (3, len(ALL), len(DOUBLE))


def test_shards_agree_on_the_backstop(project: Repo) -> None:
    project.write({"../every.json": '{"full_suite_every": 2}'})
    edit_double(project)
    for expected in (DOUBLE, ALL, DOUBLE):
        project.commit()
        assert joined(run_all(project, 2, "--config", "../every.json")) == sorted(expected)


def test_a_job_with_another_map_than_the_matrix_runs_every_shard(project: Repo) -> None:
    edit_double(project)
    jobs = project.select("--matrix", "0.01", "--max-jobs", "2", check=True).json["include"]
    assert joined(run(project, job["shard"]) for job in jobs) == sorted(DOUBLE)
    assert joined(project.select("--shard", job["shard"]).lines for job in jobs) == sorted(DOUBLE)
    assert sorted(run(project, jobs[0]["shard"], *NO_MAP)) == sorted(ALL)


def test_durations_come_from_a_history_only_if_it_is_a_named_copy(project: Repo) -> None:
    project.build_json({test: ["calc.py"] for test in ALL[:9]})
    edit_double(project)
    by_count = [shard.lines for shard in select_all(project, 2)]
    project.edit("test_other.py", "pass", "import time; time.sleep(0.5)")
    run(project, "1/1")
    project.git("checkout", "test_other.py")
    assert [shard.lines for shard in select_all(project, 2)] == by_count

    project.expect(CANNOT_RUN, "--shard", "1/2", "--durations", HISTORY)
    project.expect(CANNOT_RUN, "--shard", "1/2", "--durations", "../durations.db")
    project.run("cp", HISTORY, "../durations.db")
    by_time = select_all(project, 2, "--durations", "../durations.db")
    assert any(s.runs(ALL[8]) and not any(map(s.runs, DOUBLE)) for s in by_time)
    assert joined(run_all(project, 2, *NO_MAP, "--durations", "../durations.db")) == sorted(ALL)


def test_a_runner_format_keeps_together_what_it_may_widen(project: Repo) -> None:
    edit_double(project)
    shards = [project.select("--format", "pytest", "--shard", f"{i}/2").lines for i in (1, 2)]
    assert sorted(map(len, shards)) == [1, 6]


def timed(repo: Repo, seconds: Mapping[str, float | None]) -> Repo:
    """A map in which all these tests, and no other, are selected."""
    repo.start(tiny.FILES)

    def entry(test: str, duration: float | None, file: str) -> dict[str, object]:
        paths = [{"path": "src", "files": [{"fileName": file, "coveredLines": "1"}]}]
        known = {} if duration is None else {"duration": duration}
        return {"uniformPath": test, "result": "PASSED", "paths": paths, **known}

    tests = [entry(test, duration, "a.x") for test, duration in seconds.items()]
    repo.write({"../report.json": json.dumps({"tests": [*tests, entry("spared", 100, "b.x")]})})
    repo.build("testwise:../report.json")
    repo.edit("src/a.x", "one", "1")
    return repo


def select_all(repo: Repo, count: int, *flags: str) -> list[Result]:
    shards = [f"{index + 1}/{count}" for index in range(count)]
    return [repo.select("--shard", shard, *flags, check=True) for shard in shards]


def test_select_balances_by_duration(repo: Repo) -> None:
    seconds = {"a": 3, "b": 3, "c": 2, "d": 2, "e": 2}
    shards = select_all(timed(repo, seconds), 2)
    assert sorted(shard.lines for shard in shards) == [["a", "b"], ["c", "d", "e"]]
    assert sorted(s.json["selected"] for s in select_all(repo, 2, "--format", "json")) == [2, 3]


def test_select_spreads_unmeasured_tests_evenly(repo: Repo) -> None:
    shards = select_all(timed(repo, {"slow": 50, **{f"new {i}": None for i in range(9)}}), 3)
    assert [sum("new" in test for test in shard.lines) for shard in shards] == [3, 3, 3]


def test_select_says_everything_in_every_shard(mapped: Repo) -> None:
    mapped.write({"Dockerfile": ""})
    for shard in ("1/2", "2/2"):
        assert "run --shard" in mapped.expect(RUN_ALL, "--shard", shard).err


@pytest.mark.parametrize(
    ("flags", "seconds"),
    [
        (["--matrix", "1000"], [100]),
        (["--matrix", "50"], [50, 50]),
        (["--matrix", "35"], [20, 20, 30, 30]),
        (["--matrix", "1"], [10] * 10),
        (["--matrix", "1", "--max-jobs", "2"], [50, 50]),
        (["--matrix", "1000", "--shadow"], [200]),
    ],
)
def test_the_matrix_has_the_fewest_jobs_that_fit(
    repo: Repo, flags: list[str], seconds: list[int]
) -> None:
    result = timed(repo, {f"test {i}": 10 for i in range(10)}).select(*flags, check=True)
    jobs = result.json["include"]
    assert len(result.lines) == 1
    assert sorted(job["seconds"] for job in jobs) == seconds
    for number, job in enumerate(jobs, 1):
        assert job["name"] == f"{number}/{len(jobs)}"
        assert re.fullmatch(rf"{job['name']}@[0-9a-f]{{12}}", job["shard"])


def test_a_matrix_is_never_empty(project: Repo) -> None:
    assert len(project.select("--matrix", "60", check=True).json["include"]) == 1
    assert len(project.select("--matrix", "10", *NO_MAP, check=True).json["include"]) == 3


@pytest.mark.parametrize(
    "flags",
    [
        *(["--shard", text] for text in ("0/2", "3/2", "1", "", "1/2@", "-1/2", "1/0", "a/b")),
        *(["--matrix", text] for text in ("0", "", "-1", "nan", "soon")),
        ["--matrix", "1", "--shard", "1/2"],
        ["--matrix", "1", "--max-jobs", "257"],
        ["--max-jobs", "2"],
    ],
)
def test_bad_options_are_refused(mapped: Repo, flags: list[str]) -> None:
    mapped.expect(CANNOT_RUN, *flags)
