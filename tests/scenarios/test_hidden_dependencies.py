"""Ways in which a Python test depends on code that coverage does not credit to it.

In each case the edit turns 111 into 222, which breaks `test_second` in tests/test_b.py although
that test never runs the edited line. `test_first`, in another file, gets there before it.
"""

import pytest

from python_projects import failing_tests, map_with_coverage

COMPUTE = "def compute():\n    return 111\n"

# The code in src/lib.py, which may call compute() from src/core.py, and how tests get the value.
CASES = {
    "cached property": (
        "import functools\nclass Box:\n    @functools.cached_property\n    def value(self):\n"
        "        return compute()\nbox = Box()",
        "lib.box.value",
    ),
    "cache applied by a call": ("import functools\nget = functools.cache(compute)", "lib.get()"),
    "cached lambda": ("import functools\nget = functools.cache(lambda: compute())", "lib.get()"),
    "cache under another name": (
        "from functools import cache as keep\n@keep\ndef get():\n    return compute()",
        "lib.get()",
    ),
    "home-made decorator": (
        "def keep(f):\n    seen = []\n    def call():\n        if not seen:\n"
        "            seen.append(f())\n        return seen[0]\n    return call\n"
        "get = keep(compute)",
        "lib.get()",
    ),
    "mutable default": (
        "def get(seen={}):\n    if not seen:\n        seen[0] = compute()\n    return seen[0]",
        "lib.get()",
    ),
    "function attribute": (
        "def get():\n    if not vars(get):\n        get.value = compute()\n    return get.value",
        "lib.get()",
    ),
    "lazy field of a module's object": (
        "class Box:\n    value = None\n    def get(self):\n        if self.value is None:\n"
        "            self.value = compute()\n        return self.value\nbox = Box()",
        "lib.box.get()",
    ),
    "module __getattr__": (
        "def __getattr__(name):\n    if name != 'value':\n        raise AttributeError(name)\n"
        "    globals()[name] = compute()\n    return globals()[name]",
        "lib.value",
    ),
    "environment": (
        "import os\ndef get():\n    if 'KEPT' not in os.environ:\n"
        "        os.environ['KEPT'] = str(compute())\n    return int(os.environ['KEPT'])",
        "lib.get()",
    ),
    "computed import": (
        "import importlib\ndef get(name):\n    return importlib.import_module(name).VALUE",
        "lib.get('la' + 'te')",
    ),
    "default dict": (
        "import collections\nvalues = collections.defaultdict(compute)",
        "lib.values[0]",
    ),
    "generator": (
        "def repeat():\n    value = compute()\n    while True:\n        yield value\n"
        "values = repeat()",
        "next(lib.values)",
    ),
    "process pool": (
        "import concurrent.futures as futures\ndef get():\n"
        "    with futures.ProcessPoolExecutor(1) as pool:\n"
        "        return pool.submit(compute).result()",
        "lib.get()",
    ),
}


@pytest.mark.parametrize(("code", "value"), CASES.values(), ids=CASES)
def test_later_test_is_not_skipped(repo, code, value):
    def suite(name):
        # Both tests run `warm`, as honest coverage of a real suite would show.
        return f"import lib, warm\ndef test_{name}():\n    warm.up()\n    assert {value} == 111\n"

    repo.start(
        {
            "pytest.ini": "[pytest]\npythonpath = src\n",
            "src/core.py": COMPUTE,
            "src/late.py": "from core import compute\nVALUE = compute()\n",
            "src/lib.py": f"from core import compute\n{code}\n",
            "src/warm.py": "def up():\n    return True\n",
            "tests/test_a.py": suite("first"),
            "tests/test_b.py": suite("second"),
        }
    )
    map_with_coverage(repo).edit("src/core.py", "111", "222")
    failing = failing_tests(repo)
    assert "tests/test_b.py::test_second" in failing
    repo.expect_runs(failing)


UNRELATED = "import warm\ndef test_far():\n    warm.up()\ndef test_further():\n    warm.up()\n"

# As above, but `test_first` uses src/core.py directly, so only `test_second` goes the hidden way.
INDIRECT = {
    "child process of the code under test": (
        "import subprocess, sys\ndef get():\n    command = [sys.executable, 'src/ma' + 'in.py']\n"
        "    return int(subprocess.check_output(command))\ndef idle():\n    return 0",
        "lib.get()",
    ),
    "computed import of a loaded module": (
        "import importlib\ndef get(name):\n    return importlib.import_module(name).VALUE\n"
        "def idle():\n    return 0",
        "lib.get('co' + 're')",
    ),
}


@pytest.mark.parametrize(("code", "value"), INDIRECT.values(), ids=INDIRECT)
def test_only_the_callers_of_the_hidden_way_are_added(repo, code, value):
    repo.start(
        {
            "pytest.ini": "[pytest]\npythonpath = src\n",
            "src/core.py": "VALUE = 111\n",
            "src/main.py": "import core\nprint(core.VALUE)\n",
            "src/lib.py": f"{code}\n",
            "src/warm.py": "def up():\n    return True\n",
            "tests/test_a.py": "import core\ndef test_first():\n    assert core.VALUE\n",
            "tests/test_b.py": f"import lib\ndef test_second():\n    assert {value} == 111\n"
            "def test_idle():\n    lib.idle()\n",
            "tests/test_c.py": UNRELATED,
        }
    )
    map_with_coverage(repo).edit("src/core.py", "111", "222")
    repo.expect_runs(
        failing_tests(repo), ["tests/test_b.py::test_idle", "tests/test_c.py::test_far"]
    )
