"""Each case in the .cases files beside this one is recorded, edited, and then run in full.

    == the case's name
    -- a file's path
     a line of both versions
    -a line from before the edit
    +a line from after it

Whatever fails must be selected. A test whose name holds `breaks` must fail, which keeps the case
honest, and one whose name holds `spared` must not be selected.
"""

import re
from pathlib import Path

import pytest

from python_projects import PYTEST, failures

# A load check takes a file's first test by name, and must not pass for the selection of another.
FIRST_TEST = "class Test0:\n    def test_0(self):\n        pass\n"
INI = {"pytest.ini": "[pytest]\npythonpath = .\n"}


def sections(text, marker):
    parts = re.split(rf"^{marker} (.+)\n", text, flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2]))


def version(case, without):
    files = {
        path: "".join(f"{line[1:]}\n" for line in text.splitlines() if line[:1] != without)
        for path, text in sections(case, "--").items()
    }
    absent = [path for path, text in files.items() if not text and f"-- {path}\n+" in case]
    return INI | {
        path: text + FIRST_TEST * ("test_" in path)
        for path, text in files.items()
        if path not in absent
    }


CASES = [
    pytest.param(case, id=f"{path.stem}: {name}")
    for path in sorted(Path(__file__).parent.glob("*.cases"))
    for name, case in sections(path.read_text(), "==").items()
]


@pytest.mark.parametrize("case", CASES)
def test_case(repo, case):
    repo.start(version(case, without="+"))
    recording = repo.testsift("record", check=True)
    assert "failed" not in recording.err, f"the case is wrong: {recording}"
    repo.write(version(case, without="-"))

    failing = failures(repo)
    for name in re.findall(r"^[ +].*def (test\w*breaks\w*)", case, flags=re.MULTILINE):
        assert any(name in test or "::" not in test for test in failing), f"{name} passes"
    spared = [
        f"{path}::{name}"
        for path, text in version(case, without="-").items()
        for name in re.findall(r"^def (test\w*spared\w*)", text, flags=re.MULTILINE)
    ]
    assert failing or spared, "the case is wrong, as it asks for nothing"
    result = repo.expect_runs([test for test in failing if "::" in test], spared)
    for unloadable in (test for test in failing if "::" not in test):
        assert result.runs(unloadable) or f"{unloadable}::" in result.out, str(result)
    if result.lines and all("::" in test for test in failing):
        repo.run(*PYTEST, "--collect-only", "-p", "no:pytest_cov", *result.lines)
