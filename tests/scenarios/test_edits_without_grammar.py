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


C_FILES = {
    "limits.h": "constexpr int twice(int n) {\n  return 2 * n;\n}\n",
    "limits.c": '#include "limits.h"\nint most = 5;\nint get(void) {\n  return twice(most);\n}\n',
    "cart.c": '#include "limits.h"\nextern int most;\nint full(void) {\n  return twice(2);\n}\n',
    "far.c": "int far(void) {\n  return 0;\n}\n",
}
C_RUNS = [("limits", "limits.h", 2), ("limits", "limits.c", 4), ("cart", "cart.c", 4)]


@pytest.mark.parametrize(
    ("path", "old", "want"),
    [
        ("limits.c", "twice(most)", ["limits"]),
        ("limits.c", "5", RUN_ALL),  # cart.c names the global without any include to show it.
        ("limits.h", "2 * n", ["cart", "limits"]),  # The compiler ran it for cart.c.
    ],
)
def test_c(repo, path, old, want):
    repo.start(C_FILES)
    records = (
        f"TN:{test}\nSF:{file}\nDA:{line},1\nend_of_record\n"
        for test, file, line in [*C_RUNS, ("far", "far.c", 2)]
    )
    repo.write({"../cov.info": "".join(records)})
    repo.build("lcov:../cov.info")
    repo.edit(path, old, "7")
    repo.expect(want)
