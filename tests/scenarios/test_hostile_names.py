"""Names stay text in every output, and reach runners and git as they are."""

from __future__ import annotations

import json
import os
import re
import subprocess

import pytest

import histories
from harness import RUN_ALL, SELECTED, TESTSIFT, Repo

# Any runner's list can hold these.
ODD = ["two words", "it's", '"q"', "$(touch pwned)", "`touch pwned`", "a|b;c&d", "^a.+$", "é"]
MARKUP = ["<script>x", "[a](b)", "@team", "*a*"]
ACTIVE = [
    *("::error::a", "\u00a0::error::a", "\x1b[2J", "\x9b2J"),
    *("##[error]a", "##vso[task.complete]", "##teamcity[a]", "\u202ea"),
]
NOT_UTF8 = os.fsdecode(b"caf\xe9")
NAMES = [*ODD, *MARKUP, *ACTIVE, NOT_UTF8, "-x", "--help", "+x"]
SUITE = "::error::\x1b[2J##[error]\n<b>"


def output_of(repo, *arguments):
    """Both streams as they were written, which must be UTF-8."""
    done = subprocess.run([TESTSIFT, *arguments], cwd=repo.root, env=repo.env, capture_output=True)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def expect_inert(output, controls=r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]"):
    assert not re.search(controls, output)
    assert not re.search(r"##(vso|teamcity)?\[|^\s*::", output, re.MULTILINE)


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    """A failing test for each name, and a branch, a commit, a suite and a variant named alike."""
    repo = Repo(tmp_path_factory.mktemp("hostile") / "it's $(a) %41?#repo")
    suite = {"name": SUITE, "runner": "generic", "root": ".", "command": "sh", "tests": ["*.t"]}
    script = 'read -r line <"${0%.t}.x"; echo >>../ran; test "$line" = good\n'
    files = {f"{name}.t": script for name in NAMES} | {f"{name}.x": "good\n" for name in NAMES}
    repo.start(files | {".testsift.json": json.dumps({"suites": [suite]})})
    repo.env["TESTSIFT_VARIANT"] = SUITE
    repo.testsift("record", check=True)
    repo.git("update-ref", "refs/heads/--output=$(touch${IFS}pwned)<b>", "HEAD")
    repo.write({f"{name}.x": "bad\n" for name in NAMES})
    repo.write({"a\n::error::b\r::error::c.md": ""})  # A map refuses an id with a line break.
    repo.commit(SUITE)
    return repo


def test_every_test_is_started_by_its_own_name(hostile):
    hostile.write({"../ran": ""})
    code, out, err = output_of(hostile, "run", "--since=--output=$(touch${IFS}pwned)<b>")
    assert (code, len(hostile.read("../ran"))) == (1, len(NAMES)), err
    assert "whole suite" not in err
    expect_inert(out + err)
    assert hostile.git("status", "--porcelain") == ""
    for command in ("runs", "flaky", "accuracy"):
        expect_inert("".join(output_of(hostile, "history", command)[1:]))


@pytest.mark.parametrize(
    "command",
    [
        *("select --format human", "select --format markdown", "select --matrix 1", "stats"),
        *("rank --format human", "rank --budget 50%", "explain", "explain ::error::a.x"),
        *("explain --test ##[error]a.t", "select --suite absent", "select", "rank"),
    ],
)
def test_text_for_people_holds_no_command(hostile, command):
    code, out, err = output_of(hostile, *command.split())
    assert code in (SELECTED, RUN_ALL) or "absent" in command, err
    assert out + err
    expect_inert(out + err)


def test_a_commits_subject_stays_text(repo):
    histories.start(repo).commit(SUITE.replace("\n", "\r"))
    code, out, err = output_of(repo, "backtest", "--commits", "1", "--faults", "0")
    assert (code, "<b>" in err) == (0, True), err
    expect_inert(out + err)


def test_markdown_holds_no_markup_of_a_name(hostile):
    page = output_of(hostile, "select", "--format", "markdown")[1]
    prose = re.sub(r"\\.|`[^`\n]*`|</?(details|summary)>", "", page)
    assert not re.search(r"[<>@*\[`]", prose)
    rows = [line for line in prose.splitlines() if line.startswith("|")]
    assert [row.count("|") for row in rows] == [5] * (len(NAMES) + 3)


def test_json_gives_each_name_back_or_runs_everything(hostile):
    files = [f"./{name}.x" for name in NAMES if name != NOT_UTF8]
    flags = ("--format", "json", "--history", "../none.db")
    code, out, _ = output_of(hostile, "select", *flags, *files)
    assert (code, json.loads(out)["tests"]) == (0, sorted(f"{file[2:-2]}.t" for file in files))
    expect_inert(out, controls=r"[\x00-\x09\x0b-\x1f]")
    code, out, _ = output_of(hostile, "select", *flags)
    document = json.loads(out)
    assert (code, document["decision"], document["suites"][0]["decision"]) == (10, "all", "all")


def test_plain_gives_a_name_exactly_or_runs_everything(hostile):
    for name in NAMES:
        command = [TESTSIFT, "select", "--history", "../none.db", f"./{name}.x"]
        done = subprocess.run(command, cwd=hostile.root, env=hostile.env, capture_output=True)
        is_refused = name in ACTIVE or name.startswith("-")
        want = (RUN_ALL, b"") if is_refused else (SELECTED, os.fsencode(f"{name}.t\n"))
        assert (done.returncode, done.stdout) == want, name


@pytest.mark.parametrize(
    ("runner", "ending"),
    [("pytest", "_test.py"), ("go", "/a_test.go")]
    + [(runner, ".test.js") for runner in ("jest", "vitest", "node", "deno", "bun")],
)
def test_each_path_is_one_word_after_xargs_or_everything_runs(repo, runner, ending):
    usual = [
        name
        for name in [*ODD, "-x", "@x", "a\\b"]
        if not re.search(r"[(\\]", name) or runner != "node"
    ]
    repo.start({"a.x": "", "go.mod": "module m\n"})
    repo.build_json({"other": ["a.x"]})
    repo.write({name + ending: "" for name in usual})
    script = f'"$TESTSIFT" select --format {runner} >../list; xargs -r printf "%s\\0" <../list'
    words = repo.sh(script).out.split("\0")[:-1]
    paths = [os.path.normpath(word) for word in words if word != "--runTestsByPath"]
    assert sorted(paths) == sorted((name + ending).removesuffix("/a_test.go") for name in usual)
    assert not any(word.startswith(("-x", "@")) for word in words)
    for name in ("a\nb", "a\x1b", "##[error]"):
        repo.write({name + ending: ""})
        repo.expect(RUN_ALL, "--format", runner)
        (repo.root / (name + ending)).unlink()
