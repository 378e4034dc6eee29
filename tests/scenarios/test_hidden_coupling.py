"""Couplings that neither an import nor a covered line shows, judged by a real pytest run.

In each case the edit turns 111 into 222, and every test that then fails must be selected.
"""

import pytest

from harness import RUN_ALL
from python_projects import failing_tests, map_with_coverage

TAX = "src/shop/tax.py"
RATE = "def rate():\n    return 111\n"
REGION = "class Region:\n    def rate(self):\n        return 111\n"
DOCTEST = 'def one():\n    """\n    >>> one()\n    1\n    """\n    return 1\n'
FIXTURE = (
    "import pytest\nfrom shop.tax import RATE\n@pytest.fixture\ndef rate():\n    return RATE\n"
)


def ini(*settings):
    return {"pytest.ini": "\n".join(["[pytest]", "pythonpath = src", *settings, ""])}


def suite(imports, *checks, fixtures=""):
    """Each test runs `warm`, so that coverage has an id for it."""
    tests = (
        f"def test_{index}({fixtures}):\n    warm.up()\n    assert {check}\n"
        for index, check in enumerate(checks)
    )
    return f"import warm\n{imports}\n{''.join(tests)}"


def kept(tax, use, value):
    """The first test computes `value`, and the second fails on the kept result."""
    return {
        TAX: tax,
        "src/shop/use.py": f"import collections, functools\nfrom shop.tax import *\n{use}\n",
        "tests/test_a.py": suite("from shop.use import *", value, f"{value} == 111"),
    }


BASE = ini() | {
    "src/shop/__init__.py": "",
    "src/warm.py": "def up():\n    return True\n",
    "tests/test_far.py": suite("", "1", "2"),
}
CONSTANT = {TAX: "RATE = 111\n", "tests/test_a.py": suite("from shop.tax import RATE", "RATE")}

# An edit to TAX, which must not select tests/test_far.py.
NARROW = {
    "wrapped in a cache": kept(RATE, "get = functools.lru_cache(None)(rate)", "get()"),
    "default factory": kept(RATE, "RATES = collections.defaultdict(rate)", "RATES[1]"),
    "handed to an iterator": kept(
        RATE,
        "import itertools, copy\n[RATES] = itertools.tee(iter(rate, 0), 1)",
        "next(copy.copy(RATES))",
    ),
    "method of a parameter": kept(REGION, "from price import price\nEU = Region()", "price(EU)")
    | {"src/price.py": "from functools import cache\n@cache\ndef price(r):\n    return r.rate()\n"},
    "method of a field": kept(REGION, "from box import Box\nBOX = Box(Region())", "BOX.rate")
    | {
        "src/box.py": "from functools import cached_property\nclass Box:\n"
        "    def __init__(self, region):\n        self.region = region\n"
        "    @cached_property\n    def rate(self):\n        return self.region.rate()\n"
    },
    "filled through an argument": kept(
        "def fill(rates):\n    rates[0] = 111\n",
        "RATES = {}\ndef get():\n    if not RATES:\n        fill(RATES)\n    return RATES[0]",
        "get()",
    ),
    "filled by a method": kept(
        "class Config:\n    rate = None\n    def load(self):\n        self.rate = 111\n",
        "C = Config()\ndef get():\n    if C.rate is None:\n        C.load()\n    return C.rate",
        "get()",
    ),
    "doctest that runs no line": CONSTANT
    | ini("addopts = --doctest-modules")
    | {TAX: '"""\n>>> RATE < 200\nTrue\n"""\nRATE = 111\n', "src/one.py": DOCTEST},
    "loaded before coverage starts": ini("addopts = -p early")
    | {
        "src/early.py": "import shop.tax\n",
        TAX: f"{RATE}KEPT = rate()\n",
        "tests/test_a.py": suite("from shop.tax import *", "rate()", "KEPT == 111"),
    },
    "run on import, and kept by a stranger": {
        TAX: f"{RATE}FIRST = rate()\n",
        "src/memo.py": "KEPT = {}\ndef memo(key, load=None):\n"
        "    if key not in KEPT:\n        KEPT[key] = load()\n    return KEPT[key]\n",
        "tests/test_a.py": suite("from memo import memo\nfrom shop.tax import *", "memo(1, rate)"),
        "tests/test_b.py": suite("from memo import memo", "memo(1) == 111"),
    },
    "resolve_name": CONSTANT
    | {
        "tests/test_b.py": suite(
            "import pkgutil", "pkgutil.resolve_name('shop.' + 'tax').RATE < 200"
        )
    },
}

# The file to edit, and the project.
WIDE = {
    "named by one test and listed by another": (
        "tests/data/a.txt",
        {
            "tests/data/a.txt": "111",
            "tests/test_a.py": suite("", "open('tests/data/a.txt')"),
            "tests/test_b.py": suite(
                "from pathlib import Path", "next(Path('tests/data').iterdir()).read_text() < '2'"
            ),
        },
    ),
    "prose inside a package": (
        "src/shop/pages/hi.md",
        {
            "src/shop/pages/hi.md": "111",
            "tests/test_a.py": suite("", "open('src/shop/pages/hi.' + 'md').read() == '111'"),
        },
    ),
    "test file with another name": (
        TAX,
        CONSTANT
        | ini("python_files = test_*.py check_*.py")
        | {"tests/check_b.py": "from shop.tax import RATE\ndef test_b():\n    assert RATE < 200\n"},
    ),
    "plug-in": (
        TAX,
        CONSTANT
        | ini("addopts = -p plug")
        | {"src/plug.py": FIXTURE, "tests/test_b.py": suite("", "rate == 111", fixtures="rate")},
    ),
}


def measure(repo, files):
    repo.start(BASE | files)
    repo.env["PYTHONPATH"] = "src"
    return map_with_coverage(repo)


@pytest.mark.parametrize("files", NARROW.values(), ids=NARROW)
def test_failures_are_selected_and_strangers_are_not(repo, files):
    measure(repo, files).edit(TAX, "111", "222")
    repo.expect_runs(failing_tests(repo), ["tests/test_far.py::test_0"])


@pytest.mark.parametrize(("path", "files"), WIDE.values(), ids=WIDE)
def test_failures_are_selected(repo, path, files):
    measure(repo, files).edit(path, "111", "222")
    repo.expect_runs(failing_tests(repo))


def test_new_doctest_selects_its_module(repo):
    measure(repo, CONSTANT | ini("addopts = --doctest-modules") | {"src/one.py": DOCTEST})
    repo.edit(TAX, "RATE", '"""\n>>> RATE\n0\n"""\nRATE')
    repo.expect_runs(failing_tests(repo), ["tests/test_far.py::test_0"])


def test_new_page_selects_the_test_whose_glob_it_fits(repo):
    check = "len(glob.glob('docs/**/*.md', recursive=True)) == 1"
    measure(repo, {"docs/a.md": "", "tests/test_a.py": suite("import glob", check)})
    repo.write({"docs/b.md": ""})
    repo.expect_runs(failing_tests(repo), ["tests/test_far.py::test_0"])


def test_symlinked_module_depends_on_its_target(repo):
    repo.sh("mkdir -p src/shop; ln -s tax.py src/shop/vat.py")
    measure(repo, CONSTANT | {"tests/test_b.py": suite("from shop.vat import RATE", "RATE < 200")})
    repo.edit(TAX, "111", "222")
    repo.expect_runs(failing_tests(repo), ["tests/test_far.py::test_0"])


def test_new_rust_test_runs_the_suite_where_ids_name_no_file(repo):
    repo.start({"Cargo.toml": '[package]\nname = "m"\n', "src/lib.rs": "#[test]\nfn one() {}\n"})
    repo.build_json({"one": ["src/lib.rs"]})
    repo.edit("src/lib.rs", "#[test]", "#[test]\nfn two() {}\n#[test]")
    repo.expect(RUN_ALL)


def test_data_that_one_test_imports_selects_another_that_opens_it(repo):
    tests = {
        "a.test.js": 'require("./schema.json");\n',
        "b.test.js": 'require("fs").readFileSync("schema.json");\n',
    }
    repo.start(tests | {"package.json": "{}", "schema.json": "{}", "far.test.js": ""})
    repo.build("imports:.")
    repo.write({"schema.json": "[]"})
    repo.expect(tests)
