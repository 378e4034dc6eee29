"""Paths in coverage are resolved against the tracked files, however they are spelt."""

import json

import pytest

from harness import RUN_ALL
from tiny import FILES, expect_refusal

TWINS = {"api/lib/util.x": "api\n", "web/lib/util.x": "web\n"}


@pytest.mark.parametrize(
    "spelling",
    [
        "src/b.x",
        "./src/b.x",
        "src//b.x",
        "build/../src/b.x",
        "{root}/src/b.x",
        "{root}/../link/src/b.x",
        "/home/runner/work/app/app/src/b.x",
        "/builds/src/src/b.x",
        "src\\b.x",
        ".\\src\\b.x",
        "D:\\a\\app\\src\\b.x",
        "c:/work/app/src/b.x",
    ],
)
def test_spelling(repo, spelling):
    repo.start(FILES)
    repo.sh("ln -s repo ../link")
    repo.build_json({"test": [spelling.format(root=repo.root)]})
    repo.expect(["test"], "src/b.x")


@pytest.mark.parametrize(
    ("report", "spelling"),
    [
        ("web/cov.json", "lib/util.x"),
        ("web/coverage/cov.json", "../lib/util.x"),
        ("web/coverage/unit/cov.json", "lib/util.x"),
    ],
    ids=["beside the report", "up from the report", "project above the report"],
)
def test_the_reports_place_decides(repo, report, spelling):
    repo.start(TWINS)
    repo.write({report: json.dumps({"test": [spelling]})})
    repo.build(f"json:{report}")
    repo.expect(["test"], "web/lib/util.x")
    repo.expect(RUN_ALL, "api/lib/util.x")


@pytest.mark.parametrize("spelling", ["lib/util.x", "/app/lib/util.x"])
def test_ambiguous_path_needs_root(repo, spelling):
    repo.start(TWINS)
    repo.build_json({"old": ["api/lib/util.x"]})
    repo.write({"../twin.json": json.dumps({"test": [spelling]})})
    expect_refusal(repo, "json:../twin.json", *TWINS, "--root")
    repo.build("json:../twin.json", flags=["--root", "web"])
    repo.expect(["test"], "web/lib/util.x")
    repo.expect(RUN_ALL, "api/lib/util.x")


@pytest.mark.parametrize("start", ["", "src/", "{root}/src/", "/ci/app/src/"])
def test_a_tracked_name_may_hold_a_backslash(repo, start):
    repo.start({"src/a\\b.x": "one\n", "src/a/b.x": "two\n"})
    repo.build_json({"test": [start.format(root=repo.root) + "a\\b.x"]})
    repo.expect(["test"], "src/a\\b.x")
    repo.expect(RUN_ALL, "src/a/b.x")


def test_the_longest_match_wins(repo):
    repo.start(TWINS | {"lib/util.x": "top\n"})
    repo.build_json({"web": ["/ci/app/web/lib/util.x"], "top": ["/ci/app/lib/util.x"]})
    repo.expect(["web"], "web/lib/util.x")
    repo.expect(["top"], "lib/util.x")


def test_a_match_starts_at_a_slash(mapped):
    mapped.write({"../bad.json": '{"test": ["/ci/mysrc/xb.x"]}'})
    expect_refusal(mapped, "json:../bad.json", "bad.json")


def test_paths_outside_are_counted(repo):
    repo.start(FILES)
    result = repo.build_json({"test": ["src/a.x", *(f"/usr/include/{n}.h" for n in range(37))]})
    assert "37" in result.out + result.err
    repo.expect(["test"], "src/a.x")


def test_a_library_with_a_tracked_files_name_does_not_vouch_for_it(repo):
    repo.start(FILES)
    repo.build_json({"test": [f"{repo.root}/src/a.x", "/opt/vendor/lib/b.x"]})
    repo.expect(RUN_ALL, "src/b.x")


def test_file_reached_through_a_tracked_link(repo):
    repo.sh("mkdir src; ln -s b.x src/alias.x")
    repo.start(FILES)
    repo.build_json({"direct": ["src/b.x"], "linked": ["src/alias.x"]})
    repo.edit("src/b.x", "two", "2")
    repo.expect_runs(["direct", "linked"])
