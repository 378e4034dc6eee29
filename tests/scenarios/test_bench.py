"""The benchmark checks every answer that it times, so it must keep up with the program."""

import sys

from harness import PROJECT, TESTSIFT

MET, MISSED = 0, 1
ROWS = ["build-lcov-files", "build-coverage-branch", "build-testwise", "build-map", "select-wide"]


def test_awkward_shapes_give_right_answers(repo):
    options = ["--scale", "0.01", "--rounds", "1", "--binary", TESTSIFT, "--rows", *ROWS]
    result = repo.run(sys.executable, PROJECT / "bench/run", "monorepo", ".", *options, check=False)
    assert result.code in (MET, MISSED), str(result)
    assert "a map 2,000 commits old" in result.out, str(result)
