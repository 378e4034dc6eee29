"""`run`, `record` and `init` across suites. The runners themselves are in runners/."""

from __future__ import annotations

import json
import signal
import subprocess
from pathlib import Path
from typing import Any

import pytest

from harness import CANNOT_RUN, TESTSIFT, Repo, wait_until
from runners.contract import TESTS_FAILED

MAP = ".testsift/impact.db"
PYTHON_PROJECT = {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "lib.py": "def one():\n    return 1\n\ndef two():\n    return 2\n",
    "test_one.py": "import lib\n\ndef test_one():\n    assert lib.one() == 1\n",
    "test_two.py": "import lib\n\ndef test_two():\n    assert lib.two() == 2\n",
}


def config(*suites: dict[str, Any]) -> dict[str, str]:
    return {".testsift.json": json.dumps({"suites": suites})}


def shell_suite(name: str, **keys: Any) -> dict[str, Any]:
    usual = {"runner": "generic", "root": name, "command": "sh", "tests": [f"{name}/*.t"]}
    return {"name": name, **usual, **keys}


def test_selected_test_that_no_suite_runs_is_not_a_pass(repo: Repo) -> None:
    files = {f"api/{name}": text for name, text in PYTHON_PROJECT.items()}
    repo.start(files | config({"name": "api", "runner": "pytest", "root": "api"}))
    repo.testsift("record", check=True)
    repo.write({"other/test_new.py": "def test_new():\n    assert 0\n"})
    result = repo.testsift("run")
    assert result.code == CANNOT_RUN, str(result)
    assert "other/test_new.py" in result.err


def test_whole_run_that_collects_nothing_fails(repo: Repo) -> None:
    repo.start(PYTHON_PROJECT | config({"name": "py", "runner": "pytest", "root": "."}))
    repo.write({"pytest.ini": "[pytest]\npython_files = none_*.py\n"})
    assert repo.testsift("run").code == TESTS_FAILED


def test_prose_that_an_untraced_child_reads(repo: Repo) -> None:
    test = "import subprocess\ndef test_child():\n    subprocess.check_call(['sh', 'check.sh'])\n"
    check = {"check.sh": "grep -q ok READ*.md\n", "README.md": "ok\n", "test_child.py": test}
    repo.start(PYTHON_PROJECT | check)
    repo.testsift("record", check=True)
    repo.write({"README.md": "broken\n"})
    repo.expect(["test_child.py::test_child"])


def test_prose_of_a_kind_that_holds_doctests(repo: Repo) -> None:
    settings = "[pytest]\npythonpath = .\naddopts = --doctest-glob=*.md\n"
    repo.start(PYTHON_PROJECT | {"pytest.ini": settings, "README.md": ">>> 1\n1\n"})
    repo.testsift("record", check=True)
    repo.write({"guide.md": ">>> 1\n2\n"})
    assert repo.testsift("run").code == TESTS_FAILED


def test_update_reruns_what_was_dirty_even_if_only_prose_changed(repo: Repo) -> None:
    repo.start(
        PYTHON_PROJECT
        | {"lib.py": "def one():\n    return two() - 1\n\ndef two():\n    return 2\n"}
    )
    repo.edit("lib.py", "two() - 1", "1")
    repo.testsift("record", check=True)
    repo.git("checkout", ".")
    repo.write({"README.md": "hello\n"})
    repo.commit()
    repo.testsift("record", "--update", check=True)
    repo.edit("lib.py", "return 2", "return 3")
    repo.expect_runs(["test_one.py::test_one"], flags=["--since", "HEAD"])


def test_joined_shards_keep_the_suites_that_were_found(repo: Repo) -> None:
    repo.start({f"{root}/{name}": text for root in "ab" for name, text in PYTHON_PROJECT.items()})
    for part in "12":
        repo.testsift("record", "--shard", f"{part}/2", "--map", f"../parts/{part}.db", check=True)
    repo.build("map:../parts")
    suites = repo.testsift("stats", "--format", "json").json["suites"]
    assert suites == [{"name": "a", "tests": 2}, {"name": "b", "tests": 2}]


def test_init_writes_the_suites_that_it_finds(repo: Repo) -> None:
    files = {f"api/{name}": text for name, text in PYTHON_PROJECT.items()}
    repo.start({**files, "api/tests/fixtures/sample/pytest.ini": "", **PYTHON_PROJECT})
    repo.testsift("init", check=True, cwd="api")
    assert json.loads(repo.read(".testsift.json"))["suites"] == [
        {"name": "pytest", "runner": "pytest", "root": "."},
        {"name": "api", "runner": "pytest", "root": "api"},
    ]
    result = repo.testsift("run", check=True)
    assert result.out.count("2 passed") == 2, str(result)


@pytest.mark.parametrize("name", [".testsift.json", ".testpick.json"])
def test_init_leaves_a_config_alone(repo: Repo, name: str) -> None:
    repo.start({**PYTHON_PROJECT, name: "{}"})
    assert repo.testsift("init").code == CANNOT_RUN
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("command", ["init", "record", "run"])
def test_a_repository_without_tests_is_refused(repo: Repo, command: str) -> None:
    repo.start({"README.md": ""})
    result = repo.testsift(command)
    assert result.code == CANNOT_RUN
    assert "no test suite" in result.err


def test_a_failed_recording_leaves_the_old_map(repo: Repo) -> None:
    repo.start(PYTHON_PROJECT)
    repo.testsift("record", check=True)
    before = (repo.root / MAP).read_bytes()
    repo.write({"conftest.py": "import absent\n"})
    result = repo.testsift("record")
    assert result.code == CANNOT_RUN, str(result)
    assert (repo.root / MAP).read_bytes() == before


def test_suites_run_side_by_side_without_mixing_their_output(repo: Repo) -> None:
    def meets(me: str, other: str) -> str:
        wait = f"timeout 60 sh -c 'until [ -e ../../{other} ]; do sleep 0.02; done'"
        return f"echo {me}1; touch ../../{me}; {wait} && echo {me}2\n"

    suites = config(shell_suite("a"), shell_suite("b"))
    repo.start({**suites, "a/x.t": meets("a", "b"), "b/x.t": meets("b", "a")})
    out = repo.testsift("run", check=True).out
    assert "==> a\na1\na2\n" in out
    assert "==> b\nb1\nb2\n" in out


@pytest.mark.parametrize(("keys", "code"), [({}, TESTS_FAILED), ({"command": ""}, CANNOT_RUN)])
def test_every_suite_finishes_when_one_fails(repo: Repo, keys: dict[str, str], code: int) -> None:
    suites = config(shell_suite("a", **keys), shell_suite("b"))
    repo.start({**suites, "a/x.t": "exit 1\n", "b/x.t": "echo finished\n"})
    result = repo.testsift("run", "--jobs", "1")
    assert result.code == code, str(result)
    assert "finished" in result.out


def test_a_suite_may_be_listed_once_for_each_runtime(repo: Repo) -> None:
    old = shell_suite("a", command="RUNTIME=old sh", exclude=["a/new.t"]) | {"name": "old"}
    new = shell_suite("a", command="RUNTIME=new sh") | {"name": "new"}
    script = '. ./lib.sh; echo "ran $0 on $RUNTIME"\n'
    repo.start({**config(old, new), "a/lib.sh": "", "a/any.t": script, "a/new.t": script})
    repo.testsift("record", check=True)
    repo.write({"a/lib.sh": "true\n"})
    ran = [line for line in repo.testsift("run", check=True).lines if line.startswith("ran")]
    assert sorted(ran) == ["ran any.t on new", "ran any.t on old", "ran new.t on new"]
    assert "on new" not in repo.testsift("run", "--suite", "old", check=True).out


def test_a_selected_test_that_does_not_run_widens_to_the_suite(repo: Repo) -> None:
    suite = {"name": "a", "runner": "generic", "command": "sh run.sh", "list": "cat ../names"}
    repo.start({**config(suite), "run.sh": 'grep -q ok "${1%-*}.txt"\n', "x.txt": "ok"})
    repo.write({"../names": "x-old\n"})
    repo.testsift("record", check=True)
    repo.write({"../names": "x-new\n", "x.txt": "bad"})
    result = repo.testsift("run")
    assert result.code == TESTS_FAILED, str(result)
    assert "x-old did not run" in result.err


def test_arguments_after_the_dashes_reach_the_runner(repo: Repo) -> None:
    repo.start(PYTHON_PROJECT)
    repo.testsift("record", check=True)
    repo.edit("lib.py", "return 2", "return 0")
    result = repo.testsift("run", "lib.py", "--", "-k", "not two", check=True)
    assert "1 passed, 1 deselected" in result.out
    assert "ran 1 of 2 tests" in result.err
    assert "whole suite" not in result.err


def test_the_summary_says_what_was_skipped(repo: Repo) -> None:
    repo.start(PYTHON_PROJECT)
    repo.testsift("record", check=True)
    repo.edit("lib.py", "return 2", "return 1 + 1")
    assert "ran 1 of 2 tests, skipped 1" in repo.testsift("run", check=True).err


def test_a_long_selection_needs_no_command_line(repo: Repo) -> None:
    marks = "@pytest.mark.parametrize('n', range(300), ids=lambda n: str(n).zfill(9000))"
    many = f"import lib, pytest\n\n{marks}\ndef test_many(n):\n    assert n == 0 or lib.one()\n"
    repo.start({**PYTHON_PROJECT, "test_many.py": many})
    repo.testsift("record", check=True)
    repo.edit("lib.py", "return 1", "return 2 - 1")
    assert "ran 300 of 302 tests" in repo.testsift("run", check=True).err


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGQUIT, signal.SIGTERM])
def test_an_interrupt_stops_the_runners_and_their_children(repo: Repo, number: int) -> None:
    script = "(trap '' INT TERM; exec sleep 600) & echo $! > ../../pid.new\n"
    script += "mv ../../pid.new ../../pid; wait\n"
    repo.start({**config(shell_suite("a")), "a/x.t": script})
    with subprocess.Popen([TESTSIFT, "run"], cwd=repo.root, env=repo.env) as process:
        wait_until((repo.root / "../pid").exists)
        process.send_signal(number)
        assert process.wait(60) == CANNOT_RUN
    command_line = Path("/proc", repo.read("../pid").strip(), "cmdline")
    wait_until(lambda: not command_line.exists() or not command_line.read_bytes())


def test_arguments_that_fit_no_selected_test_pass_with_a_warning(repo: Repo) -> None:
    repo.start(PYTHON_PROJECT)
    repo.testsift("record", check=True)
    repo.edit("lib.py", "return 2", "return 0")
    assert "no test ran" in repo.testsift("run", "--", "-k", "one", check=True).err


def test_a_test_of_no_file_or_suite_runs_every_suite(repo: Repo) -> None:
    repo.start({**config(shell_suite("a")), "a/x.t": "echo ran x\n", "a/data": ""})
    repo.build_json({"smoke": ["a/data"], "a/x.t": ["a/x.t"]})
    result = repo.testsift("run", "a/data", check=True)
    assert "ran x" in result.out
    assert '"smoke" names no file or suite' in result.err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_a_manifest_is_read_however_it_was_saved(repo: Repo, encoding: str) -> None:
    manifest = '{"name": "café",\r\n"tasks": {"test": "vitest",}, // and a comment\r\n}'
    repo.start({"deno.jsonc": manifest.encode(encoding)})
    assert repo.testsift("init", check=True).json["suites"][0]["runner"] == "vitest"
