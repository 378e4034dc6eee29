"""`history import`. tests/fixtures/junit holds reports that the real runners wrote."""

from __future__ import annotations

import json
import re

import pytest

from harness import CANNOT_RUN, FIXTURES, Repo, Result
from histories import A, B, failing, report, start

REPORTS = FIXTURES / "junit"
SCRIPTS = [
    f"test/{name}.test.ts" for name in ("[id]", "add", "clamp", "config", "rates", "registry")
]
GTESTS = ["Calc.Add", "Calc.AddMore", "Calc.Clamp", "Registry.Count"]
RUST = {"Cargo.toml": '[package]\nname = "demo"\n', "src/lib.rs": "", "tests/api.rs": ""}
GO = {"go.mod": "module example.com/demo\n", "calc/calc_test.go": ""}
PYTHON_TESTS = """import pytest

class TestOuter:
    class TestInner:
        @pytest.mark.parametrize("case", ["a.b", "c::d/e", "é"])
        def test_case(self, case):
            assert 0

@pytest.mark.xfail
def test_expected():
    assert 0
"""


def import_reports(repo: Repo, *arguments: str, code: int = 0) -> Result:
    result = repo.testsift("history", "import", *arguments)
    assert result.code == code, str(result)
    return result


def junit(outcomes: dict[str, str], stamp: str = "") -> str:
    cases = "".join(f'<testcase name="{name}">{body}</testcase>' for name, body in outcomes.items())
    return f"<testsuite {stamp and f'timestamp={stamp!r}'}>{cases}</testsuite>"


def start_suite(repo: Repo, runner: str, files: dict[str, str]) -> None:
    """The project is in the folder `sub`, which its reports know nothing of."""
    suites = [{"name": "sub", "runner": runner, "root": "sub"}]
    inside = {f"sub/{name}": text for name, text in files.items()}
    repo.start(inside | {".testsift.json": json.dumps({"suites": suites})})


def ids_in(repo: Repo, name: str) -> list[str]:
    """Makes every case of a report fail, so that the history lists its id."""
    text = (REPORTS / name).read_text()
    text = re.sub(r"(<testcase [^>]*?)\s*/>", r"\1></testcase>", text)
    repo.write({"../report.xml": text.replace("</testcase>", "<failure/></testcase>")})
    import_reports(repo, "../report.xml")
    return failing(repo)


@pytest.mark.parametrize(
    ("runner", "failed"),
    [
        ("jest", ["rates"]),
        ("vitest", ["add", "clamp", "rates"]),
        ("node", ["add", "clamp", "rates"]),
        ("bun", ["add", "clamp", "rates"]),
    ],
)
def test_javascript_tests_are_files(repo: Repo, runner: str, failed: list[str]) -> None:
    start_suite(repo, runner, dict.fromkeys(SCRIPTS, ""))
    assert "warning" not in import_reports(repo, str(REPORTS / f"{runner}.xml")).err
    assert failing(repo) == [f"sub/test/{name}.test.ts" for name in failed]


def test_deno(repo: Repo) -> None:
    start_suite(repo, "deno", dict.fromkeys(SCRIPTS, ""))
    assert ids_in(repo, "deno.xml") == [f"sub/{name}" for name in SCRIPTS]


@pytest.mark.parametrize("name", ["jest-without-files.xml", "node-20.xml"])
def test_a_report_without_paths_is_refused_with_the_cure(repo: Repo, name: str) -> None:
    start_suite(repo, name[:4], dict.fromkeys(SCRIPTS, ""))
    result = import_reports(repo, str(REPORTS / name), code=CANNOT_RUN)
    assert "JEST_JUNIT_ADD_FILE_ATTRIBUTE" in result.err


def test_go_subtests_belong_to_their_test(repo: Repo) -> None:
    start_suite(repo, "go", GO)
    names = ["ExampleAdd", "FuzzAdd", "TestAdd", "TestAddMore", "TestClamp"]
    assert ids_in(repo, "go.xml") == [f"./sub/calc::{name}" for name in names]


def test_nextest_binaries_become_their_root_files(repo: Repo) -> None:
    start_suite(repo, "cargo", RUST)
    assert ids_in(repo, "nextest.xml") == [
        *(f"sub/src/lib.rs::calc::tests::{name}" for name in ("add", "add_more", "clamp")),
        *(f"sub/tests/api.rs::{name}" for name in ("cli", "rate", "table")),
    ]


@pytest.mark.parametrize("name", ["ctest.xml", "gtest.xml"])
def test_ctest_targets_come_from_the_map(repo: Repo, name: str) -> None:
    start_suite(repo, "ctest", {"calc.cpp": ""})
    ids = [f"demo::{test}" for test in GTESTS]
    repo.build_json({test: ["sub/calc.cpp"] for test in ids})
    ids_in(repo, name)
    repo.expect(ids)


def test_surefire_classes_become_their_files(repo: Repo) -> None:
    source = "src/test/java/shop/CartTest.java"
    start_suite(repo, "maven", {source: "package shop;\n"})
    case = '<testcase name="adds" classname="A display name"><error/></testcase>'
    xml = f'<testsuite name="shop.CartTest$Inner">{case}</testsuite>'
    repo.write({"../reports/TEST-1.xml": xml, "../reports/summary.xml": "<failsafe-summary/>"})
    import_reports(repo, "../reports")
    assert failing(repo) == [f"sub/{source}"]


@pytest.mark.parametrize("family", ["xunit1", "xunit2"])
def test_pytest_reports_give_the_ids_that_a_run_does(repo: Repo, family: str) -> None:
    settings = "[pytest]\naddopts = --doctest-modules --continue-on-collection-errors\n"
    files = {"pytest.ini": settings, "v1.2/test_a.py": PYTHON_TESTS, "test_b.py": "import absent\n"}
    start_suite(
        repo, "pytest", files | {"lib.py": 'def one():\n    """\n    >>> 1\n    2\n    """\n'}
    )
    repo.testsift("run", "--", "--junitxml=../../report.xml", "-o", f"junit_family={family}")
    of_the_run = failing(repo)
    assert len(of_the_run) == 5
    repo.sh("rm -r .testsift")
    import_reports(repo, "../report.xml")
    assert failing(repo) == of_the_run


def test_a_map_with_free_names_needs_no_suite(mapped: Repo) -> None:
    mapped.write({"../1.xml": junit({"only c": "<failure/>", "unheard of": ""})})
    assert "unheard of" in import_reports(mapped, "../1.xml").err
    mapped.expect(["only c"])
    mapped.write({"../2.xml": junit({"only c": ""})})
    import_reports(mapped, "../2.xml")
    mapped.expect([])


def test_like_suites_need_telling_apart(repo: Repo) -> None:
    suites = [{"name": name, "runner": "vitest", "root": name} for name in ("one", "two")]
    files = {f"{root}/{name}": "" for root in ("one", "two") for name in SCRIPTS}
    repo.start(files | {".testsift.json": json.dumps({"suites": suites})})
    assert "--suite" in import_reports(repo, str(REPORTS / "vitest.xml"), code=CANNOT_RUN).err
    repo.write({"two/junit.xml": (REPORTS / "vitest.xml").read_bytes()})
    import_reports(repo, "two/junit.xml")
    assert failing(repo)[0] == "two/test/add.test.ts"


def test_a_report_counts_once(repo: Repo) -> None:
    start(repo).write({"../1.xml": junit({A: "<failure/>"}, "1"), "../2.xml": junit({A: ""}, "2")})
    import_reports(repo, "../1.xml", "../1.xml")
    import_reports(repo, "../2.xml")
    repo.commit()
    assert "knew 1 already" in import_reports(repo, "../1.xml").err
    assert (report(repo, "runs")["total"], failing(repo)) == (2, [])


def test_reports_in_the_tree_are_no_change(repo: Repo) -> None:
    start(repo).write({"src/a.x": "good too\n", "out/1.xml": junit({A: "", B: "<failure/>"})})
    assert f"MISSED {B}" in import_reports(repo, "--shadow", "out").err
    repo.write({"out/2.xml": junit({A: "", B: ""})})
    import_reports(repo, "out")
    assert report(repo, "accuracy")["changes"][0]["misses"][0]["flaky"]


def test_a_report_of_an_earlier_commit(repo: Repo) -> None:
    start(repo).write({"src/a.x": "bad\n", "../1.xml": junit({A: "<failure/>"})})
    repo.commit()
    repo.write({"src/b.x": "good too\n"})
    repo.commit()
    import_reports(repo, "--commit", "HEAD~", "../1.xml")
    [imported] = report(repo, "runs")["runs"]
    assert (imported["commit"], imported["changed"]) == (
        repo.git("rev-parse", "HEAD~"),
        ["src/a.x"],
    )


@pytest.mark.parametrize("text", ["", "<html/>", junit({A: ""})[:-5]])
def test_one_bad_report_stops_the_whole_import(repo: Repo, text: str) -> None:
    start(repo).write({"../good.xml": junit({A: ""}), "../bad.xml": text})
    assert "bad.xml" in import_reports(repo, "../good.xml", "../bad.xml", code=CANNOT_RUN).err
    assert report(repo, "runs")["total"] == 0


def test_an_accent_fits_however_it_is_composed(repo: Repo) -> None:
    repo.start({"pytest.ini": "", "test_caf\u00e9.py": ""})
    case = '<testcase classname="test_cafe\u0301" name="test_a"><failure/></testcase>'
    repo.write({"../report.xml": f'<testsuite name="pytest">{case}</testsuite>'})
    repo.testsift("history", "import", "../report.xml", check=True)
    assert failing(repo) == ["test_caf\u00e9.py::test_a"]
