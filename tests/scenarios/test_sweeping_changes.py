"""Past 200 changed files, walks are shared and needless parsing is skipped. No test may be lost."""

import json

import pytest

from harness import RUN_ALL

COUNT = 210
BODY = "LIMIT = 1\n\n\ndef get():\n    return 1\n"


def start(repo, config):
    """Each module of `a` has a test of its own, and `b` has one that nothing here reaches."""
    files = {f"a/m{n}.py": BODY for n in range(COUNT)} | {"b/far.py": BODY}
    tests = {f"a/test_m{n}.py": f"import m{n}\n" for n in range(COUNT)} | {"b/test_far.py": ""}
    repo.start(files | tests | {".testsift.json": json.dumps(config)})
    repo.build_json({test: [path] for test, path in zip(tests, files, strict=True)})
    repo.write({f"a/m{n}.py": BODY.replace("LIMIT = 1", "LIMIT = 2") for n in range(COUNT)})
    return [test for test in tests if test.startswith("a/")]


def suites(*names):
    return {"suites": [{"name": n, "root": n, "runner": "pytest", "depends_on": []} for n in names]}


@pytest.mark.parametrize("config", [{}, suites("a", "b")], ids=["no suites", "suites"])
def test_every_changed_file_selects_its_tests(repo, config):
    repo.expect(start(repo, config))


def test_a_gap_that_two_suites_reach_runs_both(repo):
    orphan = {"c/test_unmapped.py": "import hub\n", "c/hub.py": "from a import m0\nimport b.far\n"}
    repo.start({f"a/m{n}.py": BODY for n in range(COUNT)} | {"b/far.py": BODY} | orphan)
    repo.write({".testsift.json": json.dumps(suites("a", "b"))})
    repo.commit()
    repo.git("branch", "--force", "main")
    modules = [f"a/m{n}.py" for n in range(COUNT)]
    repo.build_json({"first": modules, "second": ["b/far.py"]})
    repo.write(dict.fromkeys([*modules, "b/far.py"], BODY.replace("LIMIT = 1", "LIMIT = 2")))
    reasons = repo.select("--format", "json").json["reasons"]
    gaps = {reason["path"] for reason in reasons if reason["code"] == "reach_unknown"}
    assert gaps == {"a/m0.py", "b/far.py"}


def test_a_lockfile_spares_the_parsing(repo):
    start(repo, {})
    repo.write({"poetry.lock": ""})
    result = repo.select("--format", "json")
    assert result.code == RUN_ALL
    assert {change["edit"] for change in result.json["changes"]} == {"throughout", "added"}


def test_one_suites_lockfile_leaves_the_other_narrowed(repo):
    tests = start(repo, suites("a", "b"))
    repo.write({"b/poetry.lock": ""})
    repo.expect(RUN_ALL, "--suite", "b")
    repo.expect(tests, "--suite", "a")
    changes = repo.select("--format", "json").json["changes"]
    assert {change["edit"] for change in changes} == {"declaration", "added"}


LEAKY = {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "lib.py": "DEBUG = False\ndef mode():\n    return DEBUG\n",
    "test_a.py": "import lib\ndef test_a():\n    assert lib.mode\n",
    "test_b.py": "import lib\ndef test_b():\n    assert not lib.mode()\n",
    "test_c.py": "def test_c():\n    assert True\n",
}


def test_names_are_still_followed(repo):
    repo.start(LEAKY)
    repo.testsift("record", check=True)
    repo.edit("test_a.py", "assert lib.mode", "lib.DEBUG = True")
    repo.write({f"docs/{n}.md": "" for n in range(COUNT)})
    repo.expect_runs(["test_a.py::test_a", "test_b.py::test_b"], ["test_c.py::test_c"])


def test_too_many_names_run_the_suite(repo):
    chain = "".join(f"N{n + 1} = N{n}\n" for n in range(3000))
    repo.start(LEAKY | {"lib.py": f"N0 = 1\n{chain}{LEAKY['lib.py']}"})
    repo.testsift("record", check=True)
    repo.edit("lib.py", "N0 = 1", "N0 = 2")
    assert "too many names" in repo.expect(RUN_ALL).err
