"""The default rules, and each key of `.testsift.json` but `suites`."""

import json

import pytest

import tiny
from harness import CANNOT_RUN, RUN_ALL
from tiny import COVERAGE, FILES, A, B, C

ALWAYS_RUN = """
    package.json package-lock.json yarn.lock pnpm-lock.yaml tsconfig.json jest.config.js
    vitest.config.ts pyproject.toml setup.py setup.cfg requirements.txt requirements-dev.txt
    poetry.lock uv.lock pytest.ini tox.ini conftest.py go.mod go.sum go.work Cargo.toml Cargo.lock
    Gemfile Gemfile.lock pom.xml build.gradle Makefile CMakeLists.txt Dockerfile
    .github/workflows/ci.yml .gitlab-ci.yml""".split()
IGNORED = (
    "docs/guide.md docs/guide.rst CHANGELOG.md CHANGELOG LICENSE logo.png lib/README.md".split()
)


@pytest.mark.parametrize("folder", ["", "deep/down/"])
def test_default_always_run_beats_ignore(repo, folder):
    tiny.start(repo, {"ignore": ["*"]}).expect([], f"{folder}other.x")
    assert [name for name in ALWAYS_RUN if repo.select(folder + name).code != RUN_ALL] == []


def test_default_ignore(mapped):
    mapped.write(dict.fromkeys(IGNORED, "x\n"))
    mapped.expect([])


@pytest.mark.parametrize(
    "path",
    [
        "tests/expected.md",
        "lib/test/logo.png",
        "fixtures/LICENSE",
        "web/__snapshots__/page.png",
        "web/__tests__/page.md",
        "pkg/testdata/deep/README.md",
        "docs/conf.py",
        "src/license.py",
        "src/changelog.js",
    ],
)
def test_default_ignore_spares_fixtures_and_code(mapped, path):
    mapped.write({path: "x\n"})
    assert path in mapped.expect(RUN_ALL).err


RULES = {
    "always_run": ({"always_run": ["src/c.x"]}, "src/c.x", RUN_ALL),
    "always_run beats ignore": ({"always_run": ["*.md"], "ignore": ["*.md"]}, "README.md", RUN_ALL),
    "always_run extends": ({"always_run": ["x"], "ignore": ["*.mod"]}, "go.mod", RUN_ALL),
    "ignore": ({"ignore": ["notes/*"]}, "notes/todo.x", []),
    "ignore extends": ({"ignore": ["notes/*"]}, "README.md", []),
    "ignore applies among tests": ({"ignore": ["tests/*.md"]}, "tests/notes.md", []),
    "the map beats ignore": ({"ignore": ["src/*"]}, "src/c.x", C),
    "star crosses folders": ({"ignore": ["*.tmp"]}, "a/b/c.tmp", []),
    "patterns are anchored": ({"ignore": ["notes/*"]}, "old/notes/todo.x", RUN_ALL),
    "patterns mind case": ({"ignore": ["*.TMP"]}, "a.tmp", RUN_ALL),
    "any folders or none": ({"always_run": ["src/**/c.x"]}, "src/c.x", RUN_ALL),
    "backslashes": ({"always_run": [".\\src\\c.x"]}, "src/c.x", RUN_ALL),
    "blanks around": ({"always_run": [" src/c.x "]}, "src/c.x", RUN_ALL),
    "classes and marks": ({"ignore": ["v[0-9].?"]}, "v1.x", []),
    "a dot is a dot": ({"ignore": ["a.b"]}, "axb", RUN_ALL),
    "link explains a file": ({"links": {"db/*.sql": ["only *"]}}, "db/a.sql", ["only a", "only c"]),
    "link adds to the map": ({"links": {"src/b.x": ["only c"]}}, "src/b.x", B + C),
    "link is one-way": ({"links": {"src/b.x": ["only c"]}}, "src/c.x", C),
    "link beats ignore": ({"links": {"README.md": ["only c"]}}, "README.md", C),
    "link to no test": ({"links": {"db/*": ["renamed"]}}, "db/a.sql", RUN_ALL),
    "always_run beats a link": ({"links": {"go.mod": ["only c"]}}, "go.mod", RUN_ALL),
    "always_select": ({"always_select": ["* c"]}, "src/b.x", B + C),
    "always_select with prose": ({"always_select": ["* c"]}, "README.md", C),
    "generated still selects": ({"generated": ["src/"]}, "src/a.x", A),
    "max_age_days": ({"max_age_days": 1}, "src/b.x", B),
    "comments": ({"_why": 1, "$schema": "x", "// note": [], "//": ""}, "src/b.x", B),
}


@pytest.mark.parametrize(("config", "path", "want"), RULES.values(), ids=RULES)
def test_rule(repo, config, path, want):
    tiny.start(repo, config).write({path: "changed\n"})
    repo.expect(want)


def test_always_select_reports_a_pattern_that_matches_no_test(repo):
    tiny.start(repo, {"always_select": ["only c", "renamed*"]})
    assert "renamed*" in repo.expect(B + C, "src/b.x").err


def test_prose_that_a_test_reads_is_not_ignored(repo):
    repo.start(FILES)
    repo.build_json(COVERAGE | {"docs": ["README.md"]})
    repo.expect(["docs"], "README.md")


def test_editing_the_config_runs_everything_whatever_it_says(mapped):
    mapped.write({".testsift.json": '{"ignore": ["*"]}'})
    mapped.expect(RUN_ALL)


MISTAKES = {
    "typo": ('{"alway_run": []}', ["alway_run", "always_run"]),
    "camel case": ('{"maxAgeDays": 3}', ["maxAgeDays", "max_age_days"]),
    "string for a list": ('{"ignore": "*.md"}', ["ignore"]),
    "number in a list": ('{"always_run": [1]}', ["always_run"]),
    "age as text": ('{"max_age_days": "7"}', ["max_age_days"]),
    "negative age": ('{"max_age_days": -1}', ["max_age_days"]),
    "links as a list": ('{"links": ["a"]}', ["links"]),
    "repeated key": ('{"always_run": ["src/b.x"], "always_run": []}', ["always_run"]),
    "list at the top": ("[]", []),
    "empty": ("", []),
    "missing comma": ('{ /*\n*/\n"ignore": ["a" "b"]\n}', ["line 3"]),
    "negation": ('{"ignore": ["docs/*", "!docs/conf.py"]}', ["!docs/conf.py", "negate"]),
    "braces": ('{"always_run": ["*.{c,h}"]}', ["*.{c,h}", "one pattern for each"]),
    "deep": ("[" * 100_000, ["64 levels"]),
    "suite with no runner": ('{"suites": [{"name": "a"}]}', ["runner"]),
    "suite with no name": ('{"suites": [{"runner": "go"}]}', ["name"]),
    "unknown runner": ('{"suites": [{"name": "a", "runner": "pytets"}]}', ["pytets", "pytest"]),
    "typo in a suite": ('{"suites": [{"name": "a", "runner": "go", "rot": ""}]}', ["rot", "root"]),
    "unknown dependency": (
        '{"suites": [{"name": "a", "runner": "go", "depends_on": ["ghost"]}]}',
        ["ghost"],
    ),
    "repeated suite": (json.dumps({"suites": [{"name": "twin", "runner": "go"}] * 2}), ["twin"]),
}


@pytest.mark.parametrize(("text", "words"), MISTAKES.values(), ids=MISTAKES)
def test_mistake(mapped, text, words):
    mapped.write({".testsift.json": text})
    message = mapped.expect(CANNOT_RUN).err
    assert [word for word in [".testsift.json", *words] if word not in message] == [], message


def test_config_saved_on_windows(repo):
    text = '\ufeff{\r\n\t"always_run": ["src/c.x",], // Why.\r\n}\r\n'
    tiny.start(repo, files={".testsift.json": text})
    repo.expect(RUN_ALL, "src/c.x")
    repo.expect(B, "src/b.x")


def test_config_flag_replaces_the_usual_file(repo):
    tiny.start(repo, {"always_run": ["src/b.x"]})
    repo.write({"../other.json": '{"always_run": ["src/c.x"]}'})
    repo.expect(B, "--config", "../other.json", "src/b.x")
    repo.expect(RUN_ALL, "--config", "../other.json", "src/c.x")


def test_testpick_config_and_map_work_unchanged(repo):
    repo.start(FILES | {".testpick.json": '{"always_run": ["src/c.x"], "max_age_days": 7}'})
    repo.build_json(COVERAGE, "--map", ".testpick/impact.json")
    repo.sh("echo x >>src/b.x")
    repo.expect(B, "--since", "main")
    repo.sh("echo x >>src/c.x")
    repo.expect(RUN_ALL, "--since", "main", "--map", ".testpick/impact.json")


def test_our_config_beats_testpicks(repo):
    tiny.start(repo, {}, {".testpick.json": '{"always_run": ["src/c.x"]}'})
    repo.expect(C, "src/c.x")
