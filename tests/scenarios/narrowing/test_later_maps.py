"""Narrowing by a map that was updated, or that is behind main."""

import pytest

from python_projects import failing_tests

INI = {"pytest.ini": "[pytest]\npythonpath = .\n"}
RATES = """\
class Rates:
    def __init__(self):
        self.known = {}
    def get(self, key):
        if key not in self.known:
            self.known[key] = compute(key)
        return self.known[key]
def compute(key):
    return 1
RATES = Rates()
"""
USER = "from lib import RATES\ndef test_it():\n    assert RATES.get('a') == 1\n"


def merge(repo, files):
    repo.git("switch", "--quiet", "main")
    repo.write(files)
    repo.commit()
    repo.git("switch", "--quiet", "--force-create", "pr")


@pytest.mark.parametrize("outer_tests", [USER + "    assert True\n", "def test_it():\n    pass\n"])
def test_a_cache_stays_shared_when_its_fillers_are_recorded_again(repo, outer_tests):
    repo.start(INI | {"lib.py": RATES} | {f"test_{name}.py": USER for name in "abcd"})
    repo.testsift("record", check=True)
    for name in "ad":
        merge(repo, {f"test_{name}.py": outer_tests})
        repo.testsift("record", "--update", check=True)
    repo.edit("lib.py", "return 1", "return 2")
    repo.expect_runs(failing_tests(repo))


def test_a_name_that_main_has_tied_to_another_since_the_map(repo):
    lib = "B = 1\nA = 1\ndef get():\n    return A\n"
    tests = "import lib\ndef test_a():\n    pass\ndef test_get():\n    assert lib.get() == 1\n"
    repo.start(INI | {"lib.py": lib, "test_it.py": tests})
    repo.testsift("record", check=True)
    merge(repo, {"lib.py": lib.replace("A = 1", "A = B")})
    repo.edit("lib.py", "B = 1", "B = 2")
    repo.expect_runs(failing_tests(repo))
