"""Asking the map about a file, a test, the rules, and itself."""

import pytest

import tiny
from harness import CANNOT_RUN
from tiny import MAP, A, B, C


def mentioned(result, *texts):
    assert result.code == 0, str(result)
    return [text for text in texts if text in result.out]


@pytest.fixture(params=[[], ["--format", "json"]], ids=["text", "json"])
def ask(request, repo):
    """Runs a command in each format."""

    def run(*arguments, **options):
        result = repo.testsift(*arguments, *request.param, **options)
        if request.param and result.code == 0:
            assert isinstance(result.json, dict)
        return result

    return run


def test_explain_a_file(mapped, ask):
    assert mentioned(ask("explain", "src/a.x"), *A, *C) == A
    assert mentioned(ask("explain", "b.x", cwd="src"), *A, *C) == B


def test_explain_a_test(mapped, ask):
    result = ask("explain", "--test", "a and b")
    assert mentioned(result, "src/a.x", "src/b.x", "src/c.x") == ["src/a.x", "src/b.x"]


def test_explain_an_unknown_test(mapped, ask):
    result = ask("explain", "--test", "a and z")
    assert result.code == CANNOT_RUN
    assert "a and z" in result.err


@pytest.mark.parametrize(("path", "pattern"), [("README.md", "*.md"), ("db/1.sql", "db/*")])
def test_explain_names_the_pattern_that_decides(repo, ask, path, pattern):
    tiny.start(repo, {"always_run": ["db/*"]}, {"db/1.sql": ""})
    assert mentioned(ask("explain", path), pattern)


def test_explain_the_rules_needs_no_map(repo, ask):
    tiny.start(repo, {"always_run": ["db/*"], "ignore": ["*.tmp"], "max_age_days": 37})
    repo.sh(f"rm {MAP}")
    rules = ["db/*", "go.mod", "*.tmp", "*.md", "37"]
    assert mentioned(ask("explain"), *rules) == rules


def test_explain_shows_the_kind_of_edit_and_the_chain_of_imports(pitfalls, ask):
    pitfalls.edit("src/shop/limits.py", "= 3", "= 4")
    facts = ["declaration", "src/shop/cart.py", "tests/test_cart.py"]
    assert mentioned(ask("explain", "src/shop/limits.py"), *facts, "test_render.py") == facts


def test_stats(repo, ask):
    tiny.start(repo, files={"src/orphan.py": "x = 1\n"})
    facts = [repo.git("rev-parse", "--short=7", "HEAD"), "src/a.x", "src/orphan.py"]
    result = ask("stats")
    assert mentioned(result, *facts, "README.md") == facts
    assert result.out.index("src/a.x") < result.out.index("src/c.x")


def test_stats_counts(repo):
    repo.start(tiny.FILES)
    repo.build_json(tiny.COVERAGE | {"fourth": ["src/a.x"]})
    stats = repo.testsift("stats", "--format", "json", check=True).json
    assert (stats["tests"], stats["files"]) == (4, 3)


@pytest.mark.parametrize("arguments", [["stats"], ["explain", "--test", "only a"]])
@pytest.mark.parametrize("script", [f"rm {MAP}", f"echo nonsense >{MAP}"])
def test_without_a_usable_map(mapped, arguments, script):
    mapped.sh(script)
    result = mapped.testsift(*arguments)
    assert (result.code, result.out) == (CANNOT_RUN, "")
    assert "testsift build" in result.err
