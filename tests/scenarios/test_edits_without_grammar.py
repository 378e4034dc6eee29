"""With no grammar, line evidence decides whether an edit stays with the tests that ran it."""

import pytest

from harness import RUN_ALL

# Line 1 ran as the program loaded, lines 3 and 4 in tests, and no record mentions 2 or 6.
CODE = "load\nLIMIT = 3\nleft\nright\nnever\nSIZE = 4\n"
REPORT = """\
TN:
SF:lib.x
DA:1,1
end_of_record
TN:left
SF:lib.x
DA:3,1
DA:5,0
end_of_record
TN:right
SF:lib.x
DA:4,1
end_of_record
TN:far
SF:other.x
DA:1,1
end_of_record
"""
TOUCHED = ["left", "right"]

EDITS = {
    "a line that a test ran": ("left", "LEFT", TOUCHED),
    "such a line removed": ("left\n", "", TOUCHED),
    "an insertion between such lines": ("left\n", "left\nnew\n", TOUCHED),
    "a line that ran outside tests": ("load", "LOAD", RUN_ALL),
    "a line that coverage does not list": ("= 3", "= 4", RUN_ALL),
    "a line that no test ran": ("never", "NEVER", RUN_ALL),
    "an insertion far from any run": ("= 4\n", "= 4\nnew\n", RUN_ALL),
    "one safe hunk and one not": ("left\nright\nnever\nSIZE", "LEFT\nright\nnever\nS", RUN_ALL),
}


@pytest.mark.parametrize(("old", "new", "want"), EDITS.values(), ids=EDITS)
def test_edit(repo, old, new, want):
    repo.start({"lib.x": CODE, "other.x": "other\n"})
    repo.write({"../cov.info": REPORT})
    repo.build("lcov:../cov.info")
    repo.edit("lib.x", old, new)
    repo.expect(want)
