"""`record --update` and `record --shard`, held against a fresh recording of the whole suite."""

from __future__ import annotations

import pytest

from harness import CANNOT_RUN, RUN_ALL, Repo

LIB = """\
def one():
    return 1

def two():
    return 2

def loaded_once():
    return 3

def at_import():
    return 4

FOUR = at_import()
"""
# Nothing in the syntax shows that this is a cache.
CACHE = (
    "import lib\nkept = {}\nget = lambda: kept.get(0) or kept.setdefault(0, lib.loaded_once())\n"
)


def one_test(name: str, condition: str, module: str = "lib") -> dict[str, str]:
    text = f"import {module}\n\ndef test_{name}():\n    assert {module}.{condition}\n"
    return {f"test_{name}.py": text}


PROJECT = {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "lib.py": LIB,
    "cache.py": CACHE,
    "far.py": "def far():\n    return 5\n",
    **one_test("one", "one() == 1"),
    **one_test("two", "two() == 2"),
    **one_test("cached", "get() == 3", "cache"),
    **one_test("four", "FOUR == 4"),
    **one_test("far", "far() == 5", "far"),
}
TESTS = [f"test_{n}.py::test_{n}" for n in ("one", "two", "cached", "four", "far", "new")]
PROBES = [("lib.py", n) for n in "1234"] + [("far.py", "5")]


@pytest.fixture(scope="module")
def template(tmp_path_factory: pytest.TempPathFactory) -> Repo:
    repo = Repo(tmp_path_factory.mktemp("record") / "repo")
    repo.start(PROJECT)
    repo.git("switch", "--quiet", "main")
    repo.testsift("record", check=True)
    return repo


def assert_never_less_than_fresh(repo: Repo) -> None:
    repo.testsift("record", "--map", "../fresh.db", check=True)
    for path, number in PROBES:
        repo.edit(path, f"return {number}", "return 0")
        fresh = repo.select("--map", "../fresh.db")
        assert fresh.lines, str(fresh)
        spared = [] if path == "far.py" else [TESTS[4]]
        required = [t for t in TESTS if fresh.runs(t)]
        repo.expect_runs(required, [test for test in spared if not fresh.runs(test)])
        repo.git("restore", ".")


MERGES = {
    "body": {"lib.py": LIB.replace("def one():\n", "def one():\n    x = 0\n    y = x\n")},
    "comments": {"lib.py": "# a\n# b\n# c\n" + LIB},
    "twin_function": {
        "lib.py": LIB.replace("def loaded", "def twin():\n    return 2\n\ndef loaded")
    },
    "new_call": {"far.py": "import lib\n\ndef far():\n    lib.two()\n    return 5\n"},
    "new_user_of_a_cache": one_test("new", "get() == 3", "cache"),
}


@pytest.mark.parametrize("merge", MERGES)
def test_an_update_never_selects_less(repo: Repo, template: Repo, merge: str) -> None:
    repo.copy_from(template).write(MERGES[merge])
    repo.commit()
    repo.testsift("record", "--update", check=True)
    repo.expect([])
    assert_never_less_than_fresh(repo)


def test_an_update_reruns_only_what_the_edit_reaches(repo: Repo, template: Repo) -> None:
    repo.copy_from(template).edit("lib.py", "return 2", "return 1 + 1")
    repo.commit()
    assert "1 passed in" in repo.testsift("record", "--update", check=True).err
    assert "passed" not in repo.testsift("record", "--update", check=True).err
    repo.edit("lib.py", "return 1\n", "return 0\n")
    repo.expect_runs([TESTS[0]], [TESTS[1]])


def test_an_update_forgets_tests_that_are_gone(repo: Repo, template: Repo) -> None:
    repo.copy_from(template).edit("test_one.py", "test_one", "test_renamed")
    repo.git("rm", "--quiet", "test_two.py")
    repo.commit()
    repo.testsift("record", "--update", check=True)
    repo.edit("lib.py", "return 1", "return 2 - 1")
    assert "ran 1 of 4 tests" in repo.testsift("run", check=True).err


@pytest.mark.parametrize("old_map", [None, "damaged"])
def test_an_update_without_a_usable_map_records_everything(repo: Repo, old_map: str | None) -> None:
    repo.start(PROJECT)
    repo.write({"../map.db": old_map} if old_map else {})
    assert "5 passed" in repo.testsift("record", "--update", "--map", "../map.db", check=True).err


def test_shards_add_up_and_a_missing_one_is_refused(repo: Repo) -> None:
    repo.start(PROJECT)
    count = 6  # More than there are files, so that one is empty.
    for part in range(1, count + 1):
        result = repo.testsift("build", "--from", "map:../parts")
        assert result.code == CANNOT_RUN, str(result)
        assert part == 1 or f"{part}/{count}" in result.err
        flags = ("--shard", f"{part}/{count}", "--map", f"../parts/{part}.db")
        repo.testsift("record", *flags, check=True)
    repo.build("map:../parts")
    assert_never_less_than_fresh(repo)

    repo.edit("lib.py", "return 1", "return 0")
    assert "shard" in repo.expect(RUN_ALL, "--map", "../parts/1.db").err


def test_a_file_edited_during_the_recording_counts_as_changed(repo: Repo) -> None:
    editor = "def test_edit():\n    open('far.py', 'w').write('def far():\\n    return 6\\n')\n"
    repo.start({**PROJECT, "test_zz.py": editor})
    repo.testsift("record", check=True)
    repo.expect_runs([TESTS[4]])
