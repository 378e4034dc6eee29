"""A recorded pytest project for ranking, whose tests log the order in which they run.

`Dockerfile` makes any change select every test, so that only the order is left to show.
"""

from __future__ import annotations

from typing import Any

from harness import Repo, Result

NOUNS = ["apple", "basket", "coupon", "discount", "export", "freight", "gift", "invoice"]
ALL = [f"tests/test_{noun}.py::test_{kind}" for noun in NOUNS for kind in ("label", "price")]
LAST = "tests/test_invoice.py::test_price"

MODULE = 'def label():\n    return "{0}"\n\n\ndef {0}_price():\n    return 100\n'
TESTS = """from shop import {0}


def test_label():
    assert {0}.label() == "{0}"


def test_price():
    assert {0}.{0}_price() == 100
"""
CONFTEST = """import os


def pytest_runtest_logstart(nodeid):
    if "LOG" in os.environ:
        with open(os.environ["LOG"], "a") as log:
            print(nodeid, file=log)
"""
FILES = {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "conftest.py": CONFTEST,
    "shop/__init__.py": "",
    **{f"shop/{noun}.py": MODULE.format(noun) for noun in NOUNS},
    **{f"tests/test_{noun}.py": TESTS.format(noun) for noun in NOUNS},
}


def start(repo: Repo, more: dict[str, str] | None = None) -> Repo:
    repo.start(FILES | (more or {}))
    repo.testsift("record", check=True)
    return repo


def change_price(repo: Repo, noun: str = "invoice", price: str = "101") -> None:
    repo.edit(f"shop/{noun}.py", "100", price)
    repo.write({"Dockerfile": ""})


def run(repo: Repo, code: int, *flags: str) -> tuple[list[str], Result]:
    """The tests that were started, in order."""
    repo.write({"../log": ""})
    result = repo.testsift("run", *flags, env={"LOG": str(repo.root.parent / "log")})
    assert result.code == code, str(result)
    return repo.read("../log").split(), result


def ranking(repo: Repo, *flags: str, **options: Any) -> Any:
    result = repo.testsift("rank", "--format", "json", *flags, **options)
    assert result.code == repo.select().code, str(result)
    return result.json


def ids(document: Any, tier: str | None = None) -> list[str]:
    return [test["id"] for test in document["tests"] if tier in (None, test.get("tier"))]
