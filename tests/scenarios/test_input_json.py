"""The generic format, `{"test id": ["path", ...]}`, and merging sources of different kinds."""

import json

import pytest

from harness import RUN_ALL
from tiny import COVERAGE, FILES, MAP, A, B, expect_refusal

TEXT = json.dumps(COVERAGE)
SPELLINGS = {
    "windows": "\ufeff" + json.dumps(COVERAGE, indent="\t").replace("\n", "\r\n"),
    "escapes": TEXT.replace("/", "\\/").replace("and", "\\u0061nd"),
    "repeated path": TEXT.replace('"src/b.x"', '"src/b.x", "./src/b.x"'),
    "repeated test": '{"a and b": ["src/b.x"], "a and b": ["src/a.x"]}',
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_spelling(repo, text):
    repo.start(FILES)
    repo.write({"../cov.json": text})
    repo.build("json:../cov.json")
    repo.expect(B, "src/b.x")


BAD = {
    "no tests": "{}",
    "list": '["src/a.x"]',
    "number for paths": '{"t": 3}',
    "string for paths": '{"t": "src/a.x"}',
    "null path": '{"t": ["src/a.x", null]}',
    "istanbul": '{"src/a.x": {"path": "src/a.x", "s": {"0": 1}}}',
    "empty id": '{"": ["src/a.x"]}',
    "two documents": TEXT + TEXT,
    "not utf-8": b'{"caf\xe9": ["src/a.x"]}',
    "no path resolves": '{"t": ["elsewhere/z.x"]}',
}


@pytest.mark.parametrize("text", BAD.values(), ids=BAD)
def test_bad_report(mapped, text):
    mapped.write({"../bad.json": text})
    expect_refusal(mapped, "json:../bad.json", "bad.json")


def test_cut_at_any_length(mapped):
    for length in range(len(TEXT)):
        mapped.write({"../cut.json": TEXT[:length]})
        expect_refusal(mapped, "json:../cut.json", "cut.json")


def test_id_with_a_line_break_is_never_printed_as_two(repo):
    repo.start(FILES)
    repo.write({"../cov.json": json.dumps({"first\nsecond": ["src/a.x"]})})
    repo.testsift("build", "--from", "json:../cov.json")
    repo.expect(RUN_ALL, "src/a.x")


def test_sources_merge(repo):
    repo.start(FILES)
    repo.write(
        {
            "../cov/1.json": TEXT,
            "../cov/deep/2.json": '{"only c": ["src/a.x"]}',
            "../cov.info": "TN:lines\nSF:src/a.x\nDA:1,1\nDA:2,1\nDA:3,1\nend_of_record\n",
        }
    )
    repo.build("json:../cov", "lcov:../cov.info")
    repo.edit("src/a.x", "two", "2")
    repo.expect([*A, "only c", "lines"])


def test_build_forgets_the_previous_map(mapped):
    mapped.build_json({"fresh": ["src/a.x"]})
    mapped.expect(["fresh"], "src/a.x")
    mapped.expect(RUN_ALL, "src/b.x")


def test_another_map_is_a_source_at_the_same_commit_only(mapped):
    mapped.sh(f"""cp {MAP} ../part.db; echo '{{"more": ["src/b.x"]}}' >../more.json""")
    mapped.build("map:../part.db", "json:../more.json")
    mapped.expect([*B, "more"], "src/b.x")
    mapped.commit()
    expect_refusal(mapped, "map:../part.db", "part.db", "commit")


@pytest.mark.parametrize("odd", ["::", "::b"])
def test_an_id_with_nothing_before_its_colons_is_not_lost(repo, odd):
    repo.start({"a.x": "one\n"})
    repo.build_json({odd: ["a.x"], "b": ["a.x"]})
    repo.edit("a.x", "one", "two")
    assert repo.select("--format", "json").json["tests"] == [odd, "b"]
    repo.expect(RUN_ALL)  # On a line of its own, it would be a command to a CI log.
