"""`backtest` on small real projects: what it measures, what it keeps, and what it leaves alone."""

from __future__ import annotations

import json
import os
import signal
import subprocess
from pathlib import Path
from typing import Any

import pytest

from harness import CANNOT_RUN, FIXTURES, TESTSIFT, Repo, wait_until

MISSED = 1
STATE = ".testsift/backtest"
KINDS = {"body", "declaration", "shared", "added", "revert"}

PRICES = """\
from functools import lru_cache

RATE = 2


@lru_cache
def fee():
    return 3


def total(net):
    return net * RATE + fee()
"""

# Each session leaves a line in the file that $SESSIONS names, so that a test can count them.
CONFTEST = """\
import os


def pytest_sessionstart():
    with open(os.environ["SESSIONS"], "a") as sessions:
        sessions.write(f"{os.getpid()}\\n")
"""

SHOP = {
    ".gitignore": "__pycache__/\n",
    "pytest.ini": "[pytest]\npythonpath = src\naddopts = -p no:xdist -p no:pytest_cov\n",
    "conftest.py": CONFTEST,
    "src/prices.py": PRICES,
    "src/words.py": "def shout(text):\n    return text.upper()\n",
    "tests/test_prices.py": "from prices import total\n\n\n"
    "def test_total():\n    assert total(1) == 5\n",
    "tests/test_words.py": "from words import shout\n\n\n"
    "def test_shout():\n    assert shout('a') == 'A'\n",
}


def start(repo: Repo, files: dict[str, str]) -> Repo:
    scratch = repo.root.parent / "tmp"
    scratch.mkdir()
    repo.env |= {"SESSIONS": str(repo.root.parent / "sessions"), "TMPDIR": str(scratch)}
    repo.start(files)
    return repo


@pytest.fixture
def shop(repo: Repo) -> Repo:
    """Two tests. The last commit changes the code of one, and the test with it."""
    start(repo, SHOP)
    repo.edit("src/words.py", "upper()", "upper() + '!'")
    repo.edit("tests/test_words.py", "'A'", "'A!'")
    repo.commit("Shout louder")
    return repo


def backtest(repo: Repo, *flags: str, commits: int = 1, faults: int = 0, code: int = 0) -> Any:
    counts = ("--commits", str(commits), "--faults", str(faults))
    result = repo.testsift("backtest", "--format", "json", *counts, *flags)
    assert result.code == code, str(result)
    return result.json


def sessions(repo: Repo) -> list[str]:
    return repo.read("../sessions").split()


def contents(root: Path) -> dict[Path, tuple[bytes, int]]:
    files = (path for path in root.rglob("*") if path.is_file() and ".testsift" not in path.parts)
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def test_commits_are_replayed_and_those_to_build_config_are_counted_apart(shop: Repo) -> None:
    shop.write({"requirements.txt": "pytest\n"})
    shop.commit("Pin the runner")
    shop.write({"data.bin": "1"})
    shop.commit("Add data")

    report = backtest(shop, commits=5)

    shares = [(trial["title"][9:], trial["selected"]["tests"]) for trial in report["trials"]]
    assert shares == [("Add data", 2), ("Pin the runner", 2), ("Shout louder", 1)]
    groups = report["groups"]
    assert groups["code_commits"]["selected"]["tests"] == {"mean": 0.75, "median": 0.75}
    assert groups["code_commits"]["file_level"]["ran_everything"] == 1
    assert groups["config_commits"]["trials"] == 1
    assert groups["commits"]["selected"]["tests"]["median"] == 1
    cures = {reason["path"]: reason["cure"] for reason in report["reasons"]}
    assert cures.keys() == {"data.bin", "requirements.txt"}

    cure = cures["data.bin"].partition(", or ")[0]
    shop.write({".testsift.json": f"{{{cure}}}"})  # It need not be committed.
    assert backtest(shop)["trials"][0]["selected"]["tests"] == 0


def test_faults_of_every_kind_break_tests_and_none_is_missed(shop: Repo) -> None:
    report = backtest(shop, commits=0, faults=7)

    breaking = [trial for trial in report["trials"] if trial["failing"]]
    assert {trial["kind"] for trial in breaking} == KINDS
    assert sum(not trial["only_breaks_loading"] for trial in breaking) == 7
    assert report["groups"]["faults"]["trials"] == len(breaking)
    assert report["harmless_faults"] == len(report["trials"]) - len(breaking)
    assert report["misses"] == []
    (revert,) = (trial for trial in breaking if trial["kind"] == "revert")
    assert revert["changed"] == ["src/words.py"]
    assert revert["failing"] == ["tests/test_words.py::test_shout"]


def test_the_users_files_and_repository_are_never_touched(shop: Repo) -> None:
    shop.write({"src/words.py": "unsaved work (", "notes.txt": "untracked", "staged.txt": "x"})
    shop.git("add", "staged.txt")
    before = contents(shop.root)
    # As in a git hook.
    shop.env |= {"GIT_DIR": f"{shop.root}/.git", "GIT_INDEX_FILE": f"{shop.root}/.git/index"}

    backtest(shop, faults=1)

    assert contents(shop.root) == before
    assert ".testsift" not in shop.git("status", "--porcelain")
    wait_until(lambda: not os.listdir(shop.env["TMPDIR"]))


def test_a_second_backtest_runs_only_what_is_new(shop: Repo) -> None:
    def patches(report: Any) -> list[str]:
        return [trial["patch"] for trial in report["trials"]]

    first = backtest(shop, faults=1)
    paid = len(sessions(shop))
    assert backtest(shop, faults=1)["groups"] == first["groups"]
    assert len(sessions(shop)) == paid

    longer = backtest(shop, faults=2)
    known = len(first["trials"])
    assert patches(longer)[:known] == patches(first)
    assert len(sessions(shop)) == paid + len(longer["trials"]) - known
    journal = shop.read(f"{STATE}/journal.jsonl").splitlines()
    assert [json.loads(line) for line in journal] == longer["trials"]
    assert patches(backtest(shop, "--seed", "2", faults=1)) != patches(first)


def test_another_build_records_again_unless_maps_are_kept_and_never_runs_again(shop: Repo) -> None:
    backtest(shop)
    paid = len(sessions(shop))
    other = shop.root.parent / "other-build"
    other.write_bytes(TESTSIFT.read_bytes() + b"\0")
    other.chmod(0o755)
    command = (other, "backtest", "--commits", "1", "--faults", "0")

    shop.run(*command, "--keep-maps")
    assert len(sessions(shop)) == paid
    shop.run(*command)
    assert len(sessions(shop)) == paid + 4  # Two commits, each recorded in both orders.


def test_a_kept_map_that_cannot_be_read_is_recorded_again(shop: Repo) -> None:
    first = backtest(shop)
    Path(first["trials"][0]["map"]).write_text("damaged")

    assert backtest(shop, "--keep-maps")["groups"] == first["groups"]


def test_an_older_map_selects_the_drift_too(shop: Repo) -> None:
    shop.edit("src/prices.py", "net * RATE", "RATE * net")
    shop.commit("Swap the factors")

    (fresh,) = backtest(shop)["trials"]
    report = backtest(shop, "--map-age", "1", commits=2)

    (aged,) = report["trials"]
    assert (fresh["map_commit"], fresh["selected"]["tests"]) == (shop.git("rev-parse", "@~"), 1)
    assert (aged["map_commit"], aged["selected"]["tests"]) == (shop.git("rev-parse", "@~2"), 2)
    assert "does not reach back" in report["left_out"][0]["cause"]


def plant_a_miss(repo: Repo, check: str) -> None:
    """The config trusts coverage, which does not see the second test read a constant."""
    reader = f"import os\n\nimport prices\n\n\ndef test_rate():\n    assert {check}\n"
    config = json.dumps({"trust_coverage": ["src/*"]})
    start(repo, SHOP | {".testsift.json": config, "tests/test_rate.py": reader})
    repo.edit("src/prices.py", "RATE = 2", "RATE = 2.0")
    repo.commit("Make the rate a float")


def test_a_miss_is_exit_1_with_commands_that_show_it(repo: Repo) -> None:
    plant_a_miss(repo, "type(prices.RATE) is int")
    missed = "tests/test_rate.py::test_rate"

    report = backtest(repo, code=MISSED)
    text = repo.testsift("backtest", "--commits", "1", "--faults", "0")

    (miss,) = report["misses"]
    assert miss["missed"] == [missed]
    assert report["groups"]["commits"]["selected"]["gone_green"] == 1
    assert text.code == MISSED
    assert text.out.startswith("MISSED: a failing test was skipped in 1 of 1")
    assert "commit 1/1" in text.err
    assert all(f"    {line}" in text.lines for line in [missed, *miss["reproduce"]])

    script = "\n".join(['testsift() { "$TESTSIFT" "$@"; }', *miss["reproduce"]])
    assert "1 of 3 tests" in repo.sh(script, cwd="..").out
    assert f"FAILED {missed}" in repo.run("pytest", cwd="../miss", check=False).out


def test_a_failure_that_does_not_repeat_is_no_miss(repo: Repo) -> None:
    # It fails in the first recording alone, which is that of the newest commit.
    plant_a_miss(repo, "len(open(os.environ['SESSIONS']).readlines()) > 1")

    report = backtest(repo)

    assert report["trials"][0]["flaky"] == ["tests/test_rate.py::test_rate"]
    assert report["flaky_tests"] == 1


def test_a_test_that_never_ends_is_stopped_and_counts_as_failing(repo: Repo) -> None:
    start(repo, SHOP | {"src/words.py": "def shout(text):\n    while True: pass\n"})
    repo.write({"src/words.py": SHOP["src/words.py"]})
    repo.commit("Stop spinning")

    report = backtest(repo, "src/words.py", commits=0, faults=4)

    (revert,) = (trial for trial in report["trials"] if trial["kind"] == "revert")
    assert revert["failing"] == ["tests/test_words.py::test_shout"]


def test_a_red_run_that_blames_no_test_is_left_out(shop: Repo) -> None:
    crash = "\n\nimport atexit, os\n\natexit.register(os._exit, 1)\n"
    shop.write({"src/prices.py": PRICES + crash})
    shop.commit("Crash on the way out")
    shop.write({"src/prices.py": PRICES})
    shop.commit("Leave quietly")

    report = backtest(shop, "src/prices.py", commits=0, faults=5)

    assert any("blamed none" in trial["cause"] for trial in report["left_out"])


def test_an_interrupt_stops_the_tests_and_keeps_what_was_done(shop: Repo) -> None:
    # The fourth session is the first of the parent commit's recording.
    stall = (
        "    if len(open(sessions.name).readlines()) == 4:\n        __import__('time').sleep(600)\n"
    )
    shop.write({"conftest.py": CONFTEST + stall, "../sessions": ""})
    shop.commit("Stall")
    shop.commit("Nothing")
    with subprocess.Popen(
        [TESTSIFT, "backtest", "--commits", "1", "--faults", "0"],
        cwd=shop.root,
        env=shop.env,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        wait_until(lambda: len(sessions(shop)) == 4)
        process.send_signal(signal.SIGINT)
        assert "interrupted" in process.communicate(timeout=120)[1]

    assert process.returncode == CANNOT_RUN
    wait_until(lambda: not Path("/proc", sessions(shop)[3]).exists())
    wait_until(lambda: not os.listdir(shop.env["TMPDIR"]))
    assert len(backtest(shop)["trials"]) == 1
    assert len(sessions(shop)) == 6


def test_search_paths_and_editable_installs_lead_to_the_scratch_tree(repo: Repo) -> None:
    start(repo, SHOP | {"pytest.ini": "[pytest]\n", ".gitignore": "env/\n"})
    repo.edit("src/words.py", "upper", "lower")
    repo.commit("Break it")
    repo.edit("src/words.py", "lower", "upper")  # The user's copy would pass.
    broken = ["tests/test_words.py::test_shout"]

    repo.env["PYTHONPATH"] = f"{repo.root}/src"
    assert backtest(repo, "--state", "../by-path")["trials"][0]["failing"] == broken

    del repo.env["PYTHONPATH"]
    repo.write({"env/pyvenv.cfg": "", "env/lib/python3/site-packages/a.pth": f"{repo.root}/src\n"})
    assert backtest(repo)["trials"][0]["failing"] == broken


def test_tests_that_load_an_installed_copy_are_refused(repo: Repo) -> None:
    start(repo, SHOP | {"pytest.ini": "[pytest]\n"})
    repo.sh("cp -r src ../installed")

    result = repo.testsift("backtest", env={"PYTHONPATH": f"{repo.root.parent}/installed"})

    assert result.code == CANNOT_RUN
    assert "installed copy" in result.err


def test_an_ignored_folder_that_the_tests_need_is_linked_on_request(repo: Repo) -> None:
    needy = "def test_data():\n    assert open('built/data').read()\n"
    files = {".gitignore": "built/\n", "built/data": "1", "tests/test_data.py": needy}
    start(repo, files | {"pytest.ini": "[pytest]\n"})
    repo.commit()

    refused = repo.testsift("backtest")

    assert refused.code == CANNOT_RUN
    assert "--link" in refused.err
    assert backtest(repo, "--link", "built")["trials"][0]["tests"] == 1
    assert repo.read("built/data") == "1"


GO = {
    "go.mod": "module example.com/shop\n\ngo 1.21\n",
    "tax/tax.go": "package tax\n\nconst Rate = 2\n\n"
    "func Of(net int) int {\n\treturn net * Rate\n}\n",
    "tax/tax_test.go": 'package tax\n\nimport "testing"\n\n'
    "func TestOf(t *testing.T) {\n\tif Of(3) != 6 {\n\t\tt.Fail()\n\t}\n}\n",
    "idle/idle_test.go": 'package idle\n\nimport "testing"\n\nfunc TestIdle(t *testing.T) {}\n',
}

NODE = {
    "package.json": '{"type": "module", "scripts": {"test": "node --test"}}',
    "tax/tax.js": "const Rate = 2;\nexport function of(net) {\n  return net * Rate;\n}\n",
    "tax/tax.test.js": 'import assert from "node:assert";\nimport { test } from "node:test";\n'
    'import { of } from "./tax.js";\ntest("of", () => assert.equal(of(3), 6));\n',
    "idle/idle.test.js": 'import { test } from "node:test";\ntest("idle", () => {});\n',
}


@pytest.mark.parametrize(
    ("files", "source"), [(GO, "tax/tax.go"), (NODE, "tax/tax.js")], ids=["go", "node"]
)
def test_other_runners(repo: Repo, files: dict[str, str], source: str) -> None:
    start(repo, files)
    repo.edit(source, "net * Rate", "Rate * net")
    repo.commit()

    report = backtest(repo, source, faults=2)

    assert report["groups"]["code_commits"]["selected"]["tests"]["mean"] == 0.5
    assert report["groups"]["faults"]["trials"] >= 2
    assert all("tax" in test for trial in report["trials"] for test in trial["failing"])


def test_build_config_of_one_suite_spares_the_other(repo: Repo) -> None:
    start(
        repo,
        {f"api/{path}": text for path, text in SHOP.items()}
        | {f"web/{path}": text for path, text in NODE.items()},
    )
    repo.edit("web/package.json", "{", '{"private": true, ')
    repo.commit()

    (trial,) = backtest(repo)["trials"]

    assert (trial["touches_always_run"], trial["selected"]["tests"], trial["tests"]) == (True, 2, 4)


@pytest.mark.parametrize(
    "make", ["git clone --depth 2 file://$PWD", "git worktree add -d"], ids=["shallow", "worktree"]
)
def test_other_forms_of_checkout(shop: Repo, make: str) -> None:
    shop.commit("Nothing")
    shop.sh(f"{make} '../my copié'")

    (trial,) = backtest(shop, "-C", "../my copié/src")["trials"]

    assert (trial["selected"]["tests"], trial["tests"]) == (0, 2)


def test_a_submodule_is_at_each_commits_version(repo: Repo) -> None:
    data = Repo(repo.root.parent / "data")
    data.start({"answer": "1"})
    reader = "def test_answer():\n    assert open('data/answer').read() == '1'\n"
    start(repo, {"pytest.ini": "[pytest]\n", "tests/test_answer.py": reader})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "../data")
    repo.commit()
    repo.sh("printf 2 >data/answer && git -C data commit -am Two")
    repo.commit("Break it")
    repo.sh("git -C data checkout HEAD~")
    repo.commit("Mend it")

    report = backtest(repo, commits=2)

    failing = [trial["failing"] for trial in report["trials"]]
    assert failing == [[], ["tests/test_answer.py::test_answer"]]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--commits", "-1"], "--commits"),
        (["--faults", "many"], "--faults"),
        (["--commits", "0", "--faults", "0"], "nothing to measure"),
        (["--head", "nowhere"], "nowhere names no commit"),
        (["--format", "xml"], "--format"),
        (["--link", "src"], "cannot link src"),
        (["--state", "pytest.ini"], "pytest.ini"),
        (["--state", "src"], "holds other files"),
        (["../outside"], "not in the repository"),
        (["--map-age", "5"], "lower --map-age"),
        (["--faults", "0", "absent"], "no commit"),
    ],
)
def test_bad_input_is_exit_3(shop: Repo, flags: list[str], cause: str) -> None:
    result = shop.testsift("backtest", *flags)

    assert (result.code, result.out) == (CANNOT_RUN, "")
    assert cause in result.err
    assert shop.git("status", "--porcelain") == ""


def test_stored_truths_are_read_and_a_damaged_one_is_named(shop: Repo) -> None:
    truth = Path(backtest(shop)["trials"][0]["truth"])

    truth.write_bytes((FIXTURES / "backtest/truth-1.json").read_bytes())
    (trial,) = backtest(shop)["trials"]
    assert (trial["tests"], trial["microseconds"]) == (3, 1500)
    assert trial["failing"] == ["tests/test_words.py::test_shout"]

    truth.write_text(truth.read_text()[:40])
    result = shop.testsift("backtest", "--faults", "0")
    assert result.code == CANNOT_RUN
    assert f"cannot read {truth}" in result.err
