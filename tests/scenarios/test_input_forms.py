"""Reports as other machines and tools leave them, formats that we do not read, and the limits."""

import gzip
import io
import json
import sqlite3
import tarfile
import unicodedata
import zipfile

import pytest

from harness import RUN_ALL
from tiny import FILES, expect_refusal

RUNS_A = "SF:src/a.x\nDA:1,1\nDA:2,1\nDA:3,1\nend_of_record\n"
RUNS_B = "SF:src/b.x\nDA:1,1\nDA:2,1\nDA:3,1\nend_of_record\n"
SAVINGS = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "gzipped utf-16": lambda text: gzip.compress(text.encode("utf-16")),
    "blanks": lambda text: " \n" + text.replace("\n", " \n").rstrip(),
}


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_a_report_is_found_by_its_start_however_it_was_saved(repo, save):
    repo.start(FILES | {"go.mod": "module m\n", "p/p.go": "package p\n", "p/p_test.go": ""})
    profile = "mode: set\nm/p/p.go:1.1,1.9 1 1\n"
    repo.write({"../lcov/ta.info": RUNS_A, "../lcov/tb.txt": save(f"# note\n{RUNS_B}")})
    repo.write({"../go/p/TestA.out": profile, "../go/p/TestB.out": save(profile)})
    assert "4 tests" in repo.build("lcov:../lcov", "go:../go").err
    repo.expect(["tb"], "src/b.x")


def test_folder_that_has_travelled(repo):
    repo.start(FILES)
    repo.write(
        {
            "../cov/TA.INFO": RUNS_A,
            "../cov/__MACOSX/._TA.INFO": b"\0\5\x16\7",
            "../cov/run/LCOV.info": RUNS_B,
            "../shard/tb.info": RUNS_B,
        }
    )
    repo.sh(
        "ln -s ../shard linked; ln -s run latest; ln -s . here; ln -s .. up; ln -s loop loop;"
        "ln -s ../cov ../shard/back; mkfifo pipe",
        cwd="../cov",
    )
    repo.build("lcov:../cov")
    repo.expect(["TA"], "src/a.x")
    repo.expect(["linked/tb", "run"], "src/b.x")


def test_a_link_may_lead_above_another(repo):
    repo.start(FILES)
    repo.write({"../all/one/ta.info": RUNS_A, "../all/tb.info": RUNS_B})
    repo.sh("mkdir ../cov; ln -s ../all/one ../cov/a; ln -s ../all ../cov/b")
    repo.build("lcov:../cov")
    repo.expect(["a/ta"], "src/a.x")
    repo.expect(["b/tb"], "src/b.x")


@pytest.mark.parametrize("make", ["mkfifo", "ln -s gone", "ln -s tb.info"])
def test_a_report_that_is_no_file_is_not_passed_over(mapped, make):
    mapped.write({"../cov/ta.info": RUNS_A})
    mapped.sh(f"{make} ../cov/tb.info")
    expect_refusal(mapped, "lcov:../cov", "tb.info", "pipe or a broken link")


def test_a_report_may_come_through_a_pipe(repo):
    repo.start(FILES)
    repo.write({"../cov.gz": gzip.compress(f"TN:tb\n{RUNS_B}".encode())})
    repo.sh('"$TESTSIFT" build --from lcov:<(cat ../cov.gz)')
    repo.expect(["tb"], "src/b.x")


def zipped():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("t.info", RUNS_A)
    return buffer.getvalue()


def tarred():
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("t.info"))
    return buffer.getvalue()


XML = '<?xml version="1.0"?>\n'
OTHER_FORMATS = {
    "zip archive": (zipped(), "unpack"),
    "tar archive": (tarred(), "unpack"),
    "JaCoCo execution data": (b"\x01\xc0\xc0\x10\x07\x10", "testwise:"),
    "JaCoCo XML": (f'{XML}<report name="a"></report>', "testwise:"),
    "PHPUnit": (f"{XML}<phpunit></phpunit>", "json:"),
    "Cobertura": (f'{XML}<coverage line-rate="1"></coverage>'.encode("utf-16"), "lcov:"),
    "JUnit": (f"{XML}<testsuites/>", "history import"),
    "Istanbul": ('{"a.js": {"path": "a.js", "statementMap": {}}}', "lcov:"),
    "Git LFS": ("version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
}


@pytest.mark.parametrize("name", OTHER_FORMATS)
def test_another_format_is_named_with_its_cure(mapped, name):
    content, cure = OTHER_FORMATS[name]
    mapped.write({"../reports/report": content})
    for kind in ("lcov", "json", "go", "testwise", "coverage", "map"):
        expect_refusal(mapped, f"{kind}:../reports/report", name, cure)
    expect_refusal(mapped, "go:../reports", "holds no", name, cure)


def test_the_wrong_kind_gets_the_right_one(mapped):
    mapped.write({"../t.info": RUNS_A, "../t.out": "mode: set\n"})
    expect_refusal(mapped, "json:../t.info", "--from lcov:")
    expect_refusal(mapped, "lcov:../t.out", "--from go:")
    expect_refusal(mapped, "testwise:../cov.json", "--from json:")
    expect_refusal(mapped, "coverage:.testsift/impact.db", "--from map:")


def test_a_wrapped_report_among_others_is_not_passed_over(mapped):
    mapped.write({"../cov/ta.info": RUNS_A, "../cov/tb.info.zip": zipped()})
    expect_refusal(mapped, "lcov:../cov", "tb.info.zip", "zip archive")


def test_bad_json_is_refused_with_its_line(mapped):
    mapped.write({"../bad.json": '{\n"t": ["src/a.x"],\n"u": [3]\n}'})
    expect_refusal(mapped, "json:../bad.json", "line 3")


@pytest.mark.parametrize(("tracked", "reported"), [("NFC", "NFD"), ("NFD", "NFC")])
@pytest.mark.parametrize(
    "spelling",
    [
        "app/déjà/é.x",
        "déjà/é.x",
        "{root}/app/déjà/é.x",
        "/Users/zoë/app/déjà/é.x",
        "C:\\w\\APP\\DÉJÀ\\É.x",
    ],
)
def test_accents_resolve_in_either_form(repo, tracked, reported, spelling):
    path = unicodedata.normalize(tracked, "app/déjà/é.x")
    repo.start({path: "one\n"})
    repo.build_json({"test": [unicodedata.normalize(reported, spelling.format(root=repo.root))]})
    repo.expect(["test"], path)


def test_file_urls_are_decoded(repo):
    repo.start({"src/a b%.x": "one\n"})
    repo.build_json({"test": ["file:///C:/w/SRC/a%20b%25.x"]})
    repo.expect(["test"], "src/a b%.x")


def test_wild_row_id(mapped):
    database = sqlite3.connect(mapped.root / "../.coverage")
    database.executescript(
        f"""CREATE TABLE coverage_schema AS SELECT 7 AS version; CREATE TABLE meta (key, value);
        CREATE TABLE line_bits (numbits); INSERT INTO line_bits (rowid) VALUES ({2**63 - 1})"""
    )
    database.close()
    expect_refusal(mapped, "coverage:../.coverage", "out of range")


def test_gzip_bomb(mapped):
    mapped.write({"../bomb.gz": gzip.compress(b"\n" * 2**24) * 512})  # 8 GB.
    expect_refusal(mapped, "lcov:../bomb.gz", "500 times")


def test_gzip_too_large_to_unpack_in_memory(repo):
    repo.start(FILES)
    text = f"TN:ta\n{RUNS_A * 250_000}TN:tb\n{RUNS_B}"
    repo.write({"../cov.gz": gzip.compress(text.encode(), 1)})
    repo.build("lcov:../cov.gz")
    repo.expect(["tb"], "src/b.x")


def test_deep_json(mapped):
    deep = "[" * 500_000 + "]" * 500_000
    mapped.write({"../deep.json": f'{{"t": {deep}, "tests": {deep}}}'})
    for kind in ("json", "testwise"):
        expect_refusal(mapped, f"{kind}:../deep.json", "deep.json")


def test_huge_names(repo):
    repo.start(FILES)
    name = "a/b." * 250_000
    repo.write({"../cov.json": json.dumps({name: ["src/a.x", name]})})
    assert "1 of 2 paths" in repo.build("json:../cov.json").err
    repo.expect([name], "src/a.x")
    repo.expect(RUN_ALL, "src/b.x")
