"""Go and JavaScript, where an edit of a body is narrowed to its block."""

import pytest

from runners.contract import TESTS_FAILED
from runners.javascript import manifest, spec

GO = {
    "go.mod": "module example.com/sign\n\ngo 1.21\n",
    "sign.go": """package sign

func Sign(n int) int {
	result := 1
	if n < 0 {
		result = -1
	}
	if n == 0 {
	}
	switch {
	case n > 99:
		return 2
	}
	return result
}
""",
    "sign_test.go": """package sign

import "testing"

func TestLow(t *testing.T)  { if Sign(-5) != -1 { t.Fatal() } }
func TestZero(t *testing.T) { if Sign(0) != 1 { t.Fatal() } }
func TestHigh(t *testing.T) { if Sign(100) != 2 { t.Fatal() } }
""",
}

SIGN = """const unit = 1;
export function sign(n) {
  if (n < 0) {
    return -1;
  }
  if (n === 0) {
  }
  return unit;
}
"""
JAVASCRIPT = {"package.json": manifest("node --test", type="module"), "sign.js": SIGN} | {
    f"{name}.test.js": spec(
        'import { test } from "node:test";',
        'import { sign } from "./sign.js";',
        f"assert({check});",
    )
    for name, check in {"low": "sign(-5) === -1", "zero": "sign(0) === 1"}.items()
}


def check_edits(repo, files, path, edits):
    repo.start(files)
    repo.testsift("record", check=True)
    for old, new, required, forbidden in edits:
        repo.edit(path, old, new)
        repo.expect_runs(required, forbidden)
        assert repo.testsift("run").code == TESTS_FAILED, new
        repo.git("restore", ".")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_go(repo, line_end):
    low, zero, high = (f".::Test{name}" for name in ("Low", "Zero", "High"))
    edits = [
        ("result = -1", "result = -2", [low], [zero, high]),
        ("n < 0", "n < 1", [zero], []),
        ("n == 0 {", "n == 0 { return 0", [zero], []),
        ("return 2", "return 3", [high], []),
        ("switch {", "switch { case n < 0: return 0", [low], []),
    ]
    check_edits(repo, GO | {"sign.go": GO["sign.go"].replace("\n", line_end)}, "sign.go", edits)


def test_javascript(repo):
    low, zero = "low.test.js", "zero.test.js"
    edits = [
        ("return -1", "return -2", [low], [zero]),
        ("n === 0) {", "n === 0) { return 0;", [zero], []),
        ("return -1;", "var unit; return -1;", [zero], []),
    ]
    check_edits(repo, JAVASCRIPT, "sign.js", edits)
