"""With suites, "everything" is the suite that owns the path and the suites that depend on it."""

import json

import pytest

from harness import RUN_ALL

RUNNERS = {"api": "pytest", "web": "jest", "e2e": "pytest"}
TESTS = {"api": "api/test_api.py", "web": "web/web.test.js", "e2e": "e2e/test_e2e.py"}


def start(repo, depends_on, touches=None):
    """Three suites, each with one test that touches its own `code.x` and what `touches` adds."""
    suites = [
        {"name": name, "root": name, "runner": runner}
        | ({"depends_on": depends_on[name]} if name in depends_on else {})
        for name, runner in RUNNERS.items()
    ]
    files = {f"{name}/code.x": "x\n" for name in RUNNERS} | dict.fromkeys(TESTS.values(), "")
    repo.start(files | {".testsift.json": json.dumps({"suites": suites})})
    repo.build_json(
        {test: [f"{name}/code.x", *(touches or {}).get(name, [])] for name, test in TESTS.items()}
    )


def whole_suites(repo):
    return [name for name in RUNNERS if repo.select("--suite", name).code == RUN_ALL]


INDEPENDENT = {"api": [], "web": [], "e2e": []}
CASES = {
    "independent": (INDEPENDENT, "api/unknown.x", ["api"]),
    "always_run stays in its suite": (INDEPENDENT, "web/package-lock.json", ["web"]),
    "no owner": (INDEPENDENT, "unknown.x", ["api", "web", "e2e"]),
    "a root is a folder, not a prefix": (INDEPENDENT, "api2/unknown.x", ["api", "web", "e2e"]),
    "our config": (INDEPENDENT, ".testpick.json", ["api", "web", "e2e"]),
    "undeclared depends on all": ({"api": [], "web": []}, "web/unknown.x", ["web", "e2e"]),
    "declared": (INDEPENDENT | {"e2e": ["api"]}, "api/unknown.x", ["api", "e2e"]),
    "one-way": (INDEPENDENT | {"e2e": ["api"]}, "e2e/unknown.x", ["e2e"]),
    "transitive": ({"api": [], "web": ["api"], "e2e": ["web"]}, "api/u.x", ["api", "web", "e2e"]),
    "cycle": ({"api": ["web"], "web": ["api"], "e2e": []}, "api/unknown.x", ["api", "web"]),
}


@pytest.mark.parametrize(("depends_on", "path", "whole"), CASES.values(), ids=CASES)
def test_which_suites_run_whole(repo, depends_on, path, whole):
    start(repo, depends_on)
    repo.write({path: "{}\n"})
    assert whole_suites(repo) == whole
    repo.expect(RUN_ALL)


def test_evidence_ties_suites_that_claim_independence(repo):
    start(repo, INDEPENDENT, touches={"e2e": ["api/code.x"]})
    repo.write({"api/unknown.x": "x\n"})
    assert whole_suites(repo) == ["api", "e2e"]


def test_suite_flag_keeps_that_suites_share(repo):
    start(repo, INDEPENDENT, touches={"e2e": ["api/code.x"]})
    repo.write({"api/code.x": "changed\n"})
    repo.expect([TESTS["api"], TESTS["e2e"]])
    repo.expect([TESTS["e2e"]], "--suite", "e2e")
    repo.expect([], "--suite", "web")
    suites = repo.select("--format", "json").json["suites"]
    assert sorted(suite["name"] for suite in suites) == sorted(RUNNERS)


def test_one_suite_stays_narrow_while_another_runs_whole(repo):
    start(repo, INDEPENDENT)
    repo.write({"api/code.x": "changed\n", "web/unknown.x": "x\n"})
    repo.expect([TESTS["api"]], "--suite", "api")
    repo.expect(RUN_ALL, "--suite", "web")


def test_suite_that_the_map_lacks_is_never_skipped(repo):
    start(repo, {"api": [], "web": []})
    repo.build_json({TESTS["api"]: ["api/code.x"]})
    repo.write({"api/code.x": "changed\n"})
    repo.expect_runs([TESTS["e2e"]], flags=["--suite", "e2e"])


def test_tests_key_replaces_the_runners_patterns(repo):
    suite = {"name": "api", "root": "", "runner": "pytest", "tests": ["checks/*.py"]}
    config = {".testsift.json": json.dumps({"suites": [suite]})}
    repo.start(config | {"checks/old.py": "", "code.x": "x\n"})
    repo.build_json({"checks/old.py::check": ["code.x"]}, "--suite", "api")
    repo.write({"checks/new.py": "def check(): pass\n"})
    repo.expect(["checks/new.py"])


def test_unplaced_test_maps_only_the_suite_whose_files_it_ran(repo):
    suites = [{"name": name, "root": name, "runner": "generic"} for name in ("api", "e2e")]
    config = json.dumps({"suites": suites})
    repo.start({"api/code.x": "x\n", "e2e/flow.x": "x\n", ".testsift.json": config})
    repo.build_json({"smoke": ["api/code.x"]})
    repo.write({"api/code.x": "y\n"})
    repo.expect(["smoke"], "--suite", "api")
    assert "e2e" in repo.expect(RUN_ALL, "--suite", "e2e").err
