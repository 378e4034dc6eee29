"""LCOV as its many writers spell it, and how its tests get their names."""

import base64
import gzip
import hashlib

import pytest

from harness import CANNOT_RUN, RUN_ALL
from tiny import FILES, expect_refusal


def record(path, *lines):
    return "".join(f"{line}\n" for line in (f"SF:{path}", *lines, "end_of_record"))


def checksum(text):
    return base64.b64encode(hashlib.md5(text.encode()).digest()).decode().rstrip("=")


RUNS_A = record("src/a.x", "DA:1,1", "DA:2,1", "DA:3,1")
RUNS_B = record("src/b.x", "DA:1,1", "DA:2,4", "DA:3,1")
LOADS_B = record("src/b.x", "DA:1,0", "DA:2,0", "DA:3,0")
REPORT = f"TN:ta\n{RUNS_A}{LOADS_B}TN:tb\n{RUNS_B}"


def select_for_b(repo, files, source, want):
    repo.start(FILES)
    repo.write(files)
    repo.build(f"lcov:{source}")
    repo.edit("src/b.x", "two", "2")
    repo.expect(want)


def with_line_two(*lines):
    return REPORT.replace("DA:2,4", "\n".join(lines))


DIALECTS = {
    "plain": REPORT,
    "windows": "\ufeff" + REPORT.replace("\n", "\r\n"),
    "no last newline": REPORT.rstrip(),
    "blank lines": "\n" + REPORT.replace("\n", "\n\n"),
    "trailing spaces": REPORT.replace("\n", " \n"),
    "comments": f"# made by hand\n{with_line_two('#DA:2,0', 'DA:2,4')}# the end\n",
    "KF for SF": REPORT.replace("SF:", "KF:"),
    "diff suffix": REPORT.replace("TN:tb", "TN:tb,diff"),
    "lcov 1": with_line_two("FN:1,f", "FNDA:4,f", "FNF:1", "FNH:1", "DA:2,4", "BRDA:2,0,0,-"),
    "lcov 2.0": with_line_two("VER:1", "FN:1,3,f<a, b>", "FNDA:4,f<a, b>", "DA:2,4"),
    "lcov 2.2": with_line_two("FNL:0,1,3", "FNA:0,4,f", "FNA:0,0,alias", "DA:2,4"),
    "lcov 2.5": with_line_two("DA:2,4", "BRDA:2,e0,a, b,1", "BRDA:2,U0,1,-", "MCDC:2,U2,t,1,0,a,b"),
    "coverage.py": with_line_two("DA:2,1", "BRDA:2,0,jump to line 3,1", "BRDA:0,0,0,1"),
    "bazel": with_line_two("DA:2,4", "BA:2,2"),
    "coverlet": with_line_two("FN:0,System.Void A::B(System.Int32,System.String)", "DA:2,4"),
    "negative function line": with_line_two("FN:-1,f", "DA:2,4"),
    "undefined line": with_line_two("DA:undefined,1", "DA:2,4"),
    "wrong totals": with_line_two("LF:0", "LH:0", "DA:2,4"),
    "checksum": with_line_two(f"DA:2,4,{checksum('b two')}"),
    "unsorted": REPORT.replace("DA:1,1\nDA:2,4\nDA:3,1", "DA:3,1\nDA:1,1\nDA:2,4"),
    "repeats add up": with_line_two("DA:2,4", "DA:2,0"),
    "scattered records": f"TN:tb\n{LOADS_B}TN:ta\n{RUNS_A}TN:tb\n{RUNS_B}",
    "bare record": f"TN:ta\n{record('src/c.x')}{REPORT}",
    "empty name first": f"TN:\n{REPORT}",
}


@pytest.mark.parametrize("text", DIALECTS.values(), ids=DIALECTS)
def test_dialect(repo, text):
    select_for_b(repo, {"../cov.info": text}, "../cov.info", ["tb"])


@pytest.mark.parametrize("count", ["-3", "0.5", "1.5e+20", "4294967296", "9" * 30, "01"])
def test_only_a_plain_zero_is_not_a_hit(repo, count):
    text = f"TN:ta\n{RUNS_A}TN:tb\n{record('src/b.x', f'DA:2,{count}')}"
    select_for_b(repo, {"../cov.info": text}, "../cov.info", ["tb"])


def test_names_are_kept_as_written(repo):
    names = ["case[1]", "case(1)", "x,y", "café au lait"]
    text = "".join(f"TN:{name}\n{RUNS_B}" for name in names)
    select_for_b(repo, {"../cov.info": text}, "../cov.info", names)


def test_name_stays_in_force_across_records(repo):
    select_for_b(repo, {"../cov.info": f"TN:both\n{RUNS_A}{RUNS_B}"}, "../cov.info", ["both"])


def test_unnamed_records_beside_named_ones_ran_outside_tests(repo):
    select_for_b(repo, {"../cov.info": f"TN:\n{RUNS_B}{REPORT}"}, "../cov.info", RUN_ALL)


def test_gzip(repo):
    members = gzip.compress(f"TN:ta\n{RUNS_A}".encode()) + gzip.compress(
        f"TN:tb\n{RUNS_B}".encode()
    )
    select_for_b(repo, {"../cov.info.gz": members}, "../cov.info.gz", ["tb"])


@pytest.mark.parametrize(
    ("file", "text", "name"),
    [
        ("tb.info", RUNS_B, "tb"),
        ("tb.lcov", f"TN:\n{RUNS_B}", "tb"),
        ("unit/calc.add.lcov", RUNS_B, "unit/calc.add"),
        ("tb.info.gz", gzip.compress(RUNS_B.encode(), mtime=0), "tb"),
        ("tb/lcov.info", RUNS_B, "tb"),
        ("pkg/b_test/coverage.dat", RUNS_B, "pkg/b_test"),
        ("file.info", f"TN:inside\n{RUNS_B}", "inside"),
    ],
    ids=["file", "empty TN", "path", "gzip", "lcov.info", "bazel", "TN wins"],
)
def test_folder_names_its_tests(repo, file, text, name):
    files = {"../cov/ta.info": RUNS_A, f"../cov/{file}": text, "../cov/index.html": "<html>"}
    select_for_b(repo, files, "../cov", [name])


def test_name_does_not_leak_into_the_next_file(repo):
    files = {"../cov/1.info": f"TN:ta\n{RUNS_A}", "../cov/2.info": RUNS_B}
    select_for_b(repo, files, "../cov", ["2"])


BAD = {
    "aggregate": (f"TN:\n{RUNS_A}{RUNS_B}", ["TN:"]),
    "aggregate with no TN": (RUNS_A, ["TN:"]),
    "empty": ("", []),
    "another format": ('<?xml version="1.0"?>\n<coverage/>\n', []),
    "unreadable count": (with_line_two("DA:2,undefined"), ["undefined"]),
    "no count": (with_line_two("DA:2"), []),
    "record left open": (REPORT.replace("end_of_record\n", "", 1), []),
    "counts outside a record": (f"TN:ta\nDA:1,1\n{REPORT}", []),
    "another commit": (with_line_two(f"DA:2,4,{checksum('older text')}"), ["src/b.x", "commit"]),
    "lines past the end": (with_line_two("DA:2,4", "DA:400,1"), ["src/b.x", "commit"]),
}


@pytest.mark.parametrize(("text", "words"), BAD.values(), ids=BAD)
def test_bad_report(mapped, text, words):
    mapped.write({"../bad.info": text})
    expect_refusal(mapped, "lcov:../bad.info", "bad.info", *words)


@pytest.mark.parametrize(
    "files",
    [{"notes.html": ""}, {"lcov.info": RUNS_A}, {"ta.info": RUNS_A, "tb.info": RUNS_B[:-9]}],
    ids=["no report", "lone aggregate", "one cut short"],
)
def test_bad_folder(mapped, files):
    mapped.write({f"../reports/{name}": text for name, text in files.items()})
    expect_refusal(mapped, "lcov:../reports", "reports")


def test_cut_at_any_length(mapped):
    """Only a cut between two records leaves a report that nobody could tell from a whole one."""
    for length in range(len(REPORT)):
        text = REPORT[:length]
        if not text.rstrip().endswith("end_of_record"):
            mapped.write({"../cut.info": text})
            assert mapped.testsift("build", "--from", "lcov:../cut.info").code == CANNOT_RUN, text


def test_gzip_cut_at_any_length(mapped):
    packed = gzip.compress(REPORT.encode())
    for length in range(len(packed)):
        mapped.write({"../cut.info.gz": packed[:length]})
        expect_refusal(mapped, "lcov:../cut.info.gz", "cut.info.gz")


def test_report_large_enough_to_be_read_in_parallel(repo):
    """Each name covers many records, so a reader that starts midway must look back for it."""
    files = RUNS_A * 4000
    text = "".join(f"TN:t{n}\n{files}{RUNS_B if n % 3 else LOADS_B}{files}" for n in range(30))
    select_for_b(repo, {"../cov.info": text}, "../cov.info", [f"t{n}" for n in range(30) if n % 3])


def test_lone_carriage_returns_are_named_as_the_cause(mapped):
    mapped.write({"../cov.info": "TN:t\rSF:src/a.x\rDA:1,1\rend_of_record\r"})
    expect_refusal(mapped, "lcov:../cov.info", "cov.info", "lone CR")
