"""Every format renders the same verdict."""

import json

import pytest

from harness import RUN_ALL, SELECTED
from python_projects import PYTEST, map_with_coverage
from tiny import FILES, A, B


def test_json_of_a_selection(mapped):
    mapped.sh("echo x >>src/a.x; echo x >>README.md")
    result = mapped.select("--format", "json")
    verdict = result.json
    assert (result.code, verdict["schema"], verdict["decision"]) == (SELECTED, 1, "subset")
    assert (verdict["tests"], verdict["total"]) == (sorted(A), 3)
    assert sorted(change["path"] for change in verdict["changes"]) == ["README.md", "src/a.x"]


@pytest.mark.parametrize(
    ("script", "path"),
    [("echo x >new.x", "new.x"), ("echo x >go.mod", "go.mod"), ("echo x >'q\"\\.x'", 'q"\\.x')],
)
def test_json_of_a_fallback(mapped, script, path):
    mapped.sh(f"echo x >>src/a.x; {script}")
    result = mapped.select("--format", "json")
    assert (result.code, result.json["decision"], result.json["tests"]) == (RUN_ALL, "all", [])
    (reason,) = [reason for reason in result.json["reasons"] if reason["path"] == path]
    assert reason["code"]
    assert reason["message"]


def test_json_stays_valid_for_a_name_that_is_not_utf8(mapped):
    mapped.sh(r"echo x >$'caf\xe9.x'")
    assert mapped.sh('"$TESTSIFT" select --format json | python -m json.tool').json["reasons"]


def test_each_kind_of_fallback_has_its_own_code(mapped):
    def codes(*flags):
        return {reason["code"] for reason in mapped.select("--format=json", *flags).json["reasons"]}

    kinds = [codes("new.x"), codes("go.mod"), codes("--map", "absent.db", "src/a.x")]
    assert len(set().union(*kinds)) == sum(map(len, kinds)) >= 3


@pytest.mark.parametrize("format_name", ["human", "markdown"])
def test_summary(mapped, format_name):
    mapped.sh("echo x >>src/a.x; echo x >>README.md")
    result = mapped.select("--format", format_name, check=True)
    assert [
        text for text in ("2 of 3 tests", "src/a.x", "README.md") if text not in result.out
    ] == []
    mapped.sh("echo x >new.x")
    result = mapped.select("--format", format_name)
    assert result.code == RUN_ALL
    assert "new.x" in result.out


def test_empty_selection_says_so_on_stderr(mapped):
    assert mapped.expect([], "README.md").err.strip()


def test_plain_is_sorted_by_bytes_with_no_repeats(repo):
    repo.start(FILES)
    repo.build_json({name: ["src/a.x", "src/b.x"] for name in ("b", "é", "a10", "a9", "Z")})
    repo.expect(["Z", "a10", "a9", "b", "é"], "src/a.x", "src/b.x")


def test_a_test_file_replaces_its_ids(pitfalls):
    pitfalls.edit("src/shop/cart.py", "sum(self.items)", "0")
    pitfalls.edit("tests/test_cart.py", "== 4", "== 0")
    lines = pitfalls.select(check=True).lines
    assert [line for line in lines if "test_cart" in line] == ["tests/test_cart.py"]


ODD_TESTS = r"""
import pytest
import price

LABELS = ["two words", "it's", '"q"', "[a]", "a::b", "a|run", "back\\slash", "tab\t", "two\nlines",
          "café", "$(touch injected)", "*", " ", "-k", "@file", ""]

@pytest.mark.parametrize("label", LABELS)
def test_label(label):
    assert price.get() == 1

def test_größe():
    assert price.get() == 1

def test_far():
    assert price.get
"""


@pytest.mark.parametrize("file", ["tests/test_odd.py", "my tests/it's/test_ö.py"])
def test_pytest_ids_survive_xargs(repo, file):
    ini = "[pytest]\npythonpath = src\n"
    repo.start({"pytest.ini": ini, "src/price.py": "def get():\n    return 1\n", file: ODD_TESTS})
    map_with_coverage(repo).edit("src/price.py", "1", "2")
    pipeline = f'"$TESTSIFT" select --format pytest | xargs -r {" ".join(PYTEST)} --tb=no'
    result = repo.sh(pipeline, check=False)
    assert result.lines[-1].startswith("17 failed"), str(result)
    assert not (repo.root / "injected").exists()


@pytest.mark.parametrize(
    "script",
    [
        "git rm -q tests/test_cart.py",
        "git mv tests/test_cart.py tests/test_basket.py",
        "sed -i.bak s/test_total/test_sum/ tests/test_cart.py; rm tests/*.bak",
    ],
    ids=["deleted file", "moved file", "renamed test"],
)
def test_pytest_is_never_given_a_test_that_is_gone(pitfalls, script):
    pitfalls.edit("src/shop/cart.py", "sum(self.items)", "sum(self.items, 0)")
    pitfalls.sh(script)
    assert "test_cart.py::test_total" not in pitfalls.select("--format=pytest", check=True).out
    pitfalls.sh(f'"$TESTSIFT" select --format pytest | xargs -r {" ".join(PYTEST)} --collect-only')


def test_pytest_ids_that_may_have_changed_widen(repo):
    test = "import pytest, sizes\n\n@pytest.mark.parametrize('size', sizes.every())\n"
    repo.start(
        {
            "pytest.ini": "[pytest]\npythonpath = src\n",
            "src/sizes.py": "def every():\n    return [1, 2]\n\ndef fits(n):\n    return n < 3\n",
            "tests/test_sizes.py": test + "def test_fits(size):\n    assert sizes.fits(size)\n",
        }
    )
    map_with_coverage(repo).edit("src/sizes.py", "[1, 2]", "[1, 3]")
    repo.expect_runs(["tests/test_sizes.py::test_fits[3]"])
    assert "[2]" not in repo.select("--format", "pytest", check=True).out


def test_pytest_leaves_out_other_runners_and_counts_them(repo):
    repo.start(FILES | {"test_a.py": "def test_a(): pass\n", "a.test.js": "", "b.test.js": ""})
    repo.build_json({test: ["src/a.x"] for test in ("test_a.py::test_a", "a.test.js", "b.test.js")})
    assert "2" in repo.expect(["test_a.py::test_a"], "--format", "pytest", "src/a.x").err


def test_pytest_cannot_drop_an_id_of_unknown_runner(mapped):
    assert B[0] in mapped.expect(RUN_ALL, "--format", "pytest", "src/b.x").err
    mapped.expect([], "--format", "pytest", "README.md")


def test_json_carries_the_chain_of_imports(pitfalls):
    pitfalls.edit("src/shop/limits.py", "= 3", "= 4")
    text = json.dumps(pitfalls.select("--format", "json", check=True).json["changes"])
    assert "declaration" in text
    assert "src/shop/cart.py" in text
