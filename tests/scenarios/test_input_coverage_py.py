"""coverage.py's database in each of its styles. tests/fixtures/pitfalls-coverage describes them."""

import gzip
import sqlite3
from contextlib import closing

import pytest

from harness import CANNOT_RUN, FIXTURES, RUN_ALL, Repo
from python_projects import collect_coverage, map_with_coverage
from tiny import expect_refusal

RENDER = [f"tests/test_render.py::test_{name}" for name in ("float", "int", "label")]
ODD_IDS = [
    f"tests/test_cart.py::TestOddIds::test_label[{label}]"
    for label in ("a|run", "a::b [c]", 'it\'s "q"', "two\\nlines", "caf\\xe9")
]
FAR = "tests/test_codes.py::test_sku"


def sample(style):
    return gzip.decompress((FIXTURES / f"pitfalls-coverage/{style}.coverage.gz").read_bytes())


def build_from(repo, style):
    repo.start(copy=FIXTURES / "pitfalls")
    repo.write({".coverage": sample(style)})
    return repo.testsift("build", "--from", "coverage:.coverage")


def break_total(repo):
    repo.edit("src/shop/cart.py", "sum(self.items)", "sum(self.items) + 1")


PYTEST_STYLES = "line branch relative xdist static with_tests reversed subprocess py314_ctrace"
DOTTED_STYLES = "test_function static_test_function"


@pytest.mark.parametrize("style", PYTEST_STYLES.split())
def test_pytest_contexts(repo, style):
    assert build_from(repo, style).code == 0
    explained = repo.testsift("explain", "src/shop/render.py", check=True).out
    assert [test for test in RENDER if test not in explained] == []
    break_total(repo)
    repo.expect_runs(["tests/test_cart.py::test_total", *ODD_IDS], [FAR, *RENDER])


@pytest.mark.parametrize("style", DOTTED_STYLES.split())
def test_dotted_contexts_become_pytest_ids(repo, style):
    assert build_from(repo, style).code == 0
    break_total(repo)
    repo.expect_runs(["tests/test_cart.py::test_total", *ODD_IDS], [FAR, *RENDER])
    assert "test_cart.test_total" not in repo.select("--format", "pytest").out


def test_dotted_contexts_on_python_314(repo):
    build_from(repo, "py314_test_function")
    break_total(repo)
    repo.expect_runs(["tests/test_cart.py::test_total", *ODD_IDS])


def test_doctests_are_tests(repo):
    assert build_from(repo, "doctest").code == 0
    repo.edit("src/shop/greet.py", 'return "** shop **"', 'return "shop"')
    repo.expect_runs(["src/shop/greet.py::shop.greet.banner"], [FAR])


@pytest.mark.parametrize("style", ["sysmon", "py314_default"])
def test_sysmon_data_never_narrows(repo, style):
    built = build_from(repo, style)
    break_total(repo)
    assert "COVERAGE_CORE=ctrace" in built.err + repo.expect(RUN_ALL).err


def test_tiny_suite_whose_tests_share_no_line_is_not_taken_for_sysmon(repo):
    files = {"pytest.ini": "[pytest]\npythonpath = src\n"}
    for name in ("left", "right"):
        files[f"src/{name}.py"] = "def value():\n    return 1\n"
        files[f"tests/test_{name}.py"] = (
            f"import {name}\n\ndef test():\n    assert {name}.value()\n"
        )
    repo.start(files)
    map_with_coverage(repo).edit("src/left.py", "1", "0")
    repo.expect_runs(["tests/test_left.py::test"], ["tests/test_right.py::test"])


def test_no_contexts(repo):
    result = build_from(repo, "no_contexts")
    assert result.code == CANNOT_RUN
    assert "--cov-context=test" in result.err


def test_folder_of_parallel_files(repo):
    repo.start(copy=FIXTURES / "pitfalls")
    for part, other in enumerate(["tests/test_cart.py%", "tests/test_render.py%"]):
        name = f"../data/.coverage.host.{part}.x"
        repo.write({name: sample("line")})
        with closing(sqlite3.connect(repo.root / name)) as database, database:
            doomed = "select id from context where context like ?"
            database.execute(f"delete from line_bits where context_id in ({doomed})", [other])
            database.execute("delete from context where context like ?", [other])
    repo.build("coverage:../data")
    break_total(repo)
    repo.expect_runs(ODD_IDS, RENDER)
    repo.git("restore", ".")
    repo.edit("src/shop/render.py", "%.2f", "%.3f")
    repo.expect_runs(RENDER[:1], ODD_IDS)


def test_fresh_branch_coverage_from_a_project_in_a_subfolder(repo):
    repo.sh(f"cp -R '{FIXTURES}/pitfalls' backend")
    repo.start()
    collect_coverage(Repo(repo.root / "backend"), "--cov-branch")
    repo.build("coverage:backend/.coverage")
    repo.edit("backend/src/shop/cart.py", "sum(self.items)", "0")
    repo.expect_runs(["backend/tests/test_cart.py::test_total"], [f"backend/{FAR}"])


@pytest.mark.parametrize(
    "damage",
    [
        "update coverage_schema set version = 8",
        "drop table line_bits",
        "delete from file where path like '%cart.py'",
        "delete from context where context like '%test_total%'",
    ],
)
def test_database_of_the_wrong_shape(pitfalls, damage):
    pitfalls.write({"../bad.db": sample("line")})
    with closing(sqlite3.connect(pitfalls.root / "../bad.db")) as database, database:
        database.execute(damage)
    expect_refusal(pitfalls, "coverage:../bad.db", "bad.db")


@pytest.mark.parametrize("text", ["hello", "!coverage.py: This is a private format", "{}"])
def test_not_a_database(mapped, text):
    mapped.write({"../bad.db": text})
    expect_refusal(mapped, "coverage:../bad.db", "bad.db")


def test_cut_short(pitfalls):
    whole = sample("line")
    for length in range(0, len(whole), 2048):
        pitfalls.write({"../cut.db": whole[:length]})
        expect_refusal(pitfalls, "coverage:../cut.db", "cut.db")


def test_coverage_of_another_commit(pitfalls):
    pitfalls.write({"src/shop/cart.py": "class Cart:\n    pass\n", "../old.db": sample("line")})
    pitfalls.commit()
    expect_refusal(pitfalls, "coverage:../old.db", "src/shop/cart.py", "commit")
    pitfalls.build("coverage:../old.db", flags=["--commit", "main"])


def test_test_added_after_the_run_is_selected(repo):

    repo.start(
        {
            "pytest.ini": "[pytest]\npythonpath = src\n",
            "src/tax.py": "def rate():\n    return 1\n",
            "src/misc.py": "def other():\n    return 1\n",
            "tests/test_misc.py": "import misc\ndef test_first():\n    assert misc.other()\n",
            "tests/test_tax.py": "import tax\ndef test_rate():\n    assert tax.rate()\n",
        }
    )
    collect_coverage(repo)
    repo.edit("tests/test_misc.py", "def", "import tax\ndef test_new():\n    tax.rate()\ndef")
    repo.commit()
    assert "tests/test_misc.py" in repo.build("coverage:.coverage").err
    repo.edit("src/tax.py", "1", "2")
    repo.expect_runs(["tests/test_misc.py::test_new"], flags=["--since", "HEAD"])


def test_folder_of_runs_that_measured_different_packages(repo):
    def suite(name, call):
        return "".join(f"def test_{name}_{n}():\n    assert {call}\n" for n in (1, 2))

    repo.start(
        {
            "pytest.ini": "[pytest]\npythonpath = .\n",
            "shop/tax.py": "def rate():\n    return 1\n",
            "api/view.py": "from shop import tax\ndef show():\n    return tax.rate()\n",
            "test_shop.py": "from shop import tax\n" + suite("shop", "tax.rate()"),
            "test_api.py": "from api import view\n" + suite("api", "view.show()"),
        }
    )
    repo.sh("""mkdir ../data
        for part in shop api; do
          COVERAGE_CORE=ctrace COVERAGE_FILE=../data/$part.coverage \\
            python -m pytest -q --cov=$part --cov-context=test test_$part.py
        done""")
    assert "first test only" not in repo.build("coverage:../data").err
    repo.edit("shop/tax.py", "1", "0")
    repo.expect_runs(["test_shop.py::test_shop_1", "test_api.py::test_api_1"])
