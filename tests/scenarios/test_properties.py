"""Two laws, checked on generated programs. TESTSIFT_SEEDS=N tries more of them."""

import os
from itertools import pairwise

import pytest

from harness import SELECTED
from programs import generate
from python_projects import failing_tests, map_with_coverage

SEEDS = range(int(os.environ.get("TESTSIFT_SEEDS", 3)))


@pytest.fixture(params=["imported", "recorded"])
def origin(request):
    return request.param


@pytest.fixture(params=SEEDS)
def program(request, repo, origin):
    program = generate(request.param)
    repo.start(program.files)
    if origin == "recorded":
        repo.testsift("record", check=True)
    else:
        map_with_coverage(repo)
    return program


def test_no_failing_test_is_skipped(repo, program):
    narrowed = 0
    for edit in program.edits:
        repo.edit(edit.path, edit.old, edit.new)
        result = repo.expect_runs(failing_tests(repo))
        narrowed += result.code == SELECTED
        repo.git("restore", ".")
    assert narrowed > len(program.edits) / 2, "running everything would pass this test too"


def test_one_more_changed_file_never_shrinks_a_selection(repo, program):
    tests = [f"{path}::test_{n}" for path in program.files if "test_" in path for n in (1, 2)]
    edits = [{e.path: program.files[e.path].replace(e.old, e.new)} for e in reversed(program.edits)]
    changes = [
        edits[0],
        {"README.md": "prose\n"},
        {"src/app/via_m5.py": program.files["src/app/via_m5.py"] + "# a comment\n"},
        {"tests/test_new.py": "def test():\n    pass\n"},
        *edits[1:],
        {"unknown.cfg": ""},
        {"NOTES.md": "prose\n"},
    ]
    selections = []
    for change in changes:
        repo.write(change)
        selections.append(set(filter(repo.expect_runs([]).runs, tests)))
    assert all(before <= after for before, after in pairwise(selections))
    assert set() < selections[0] < selections[-1]
