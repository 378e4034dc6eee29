"""Which commit a change is measured from."""

import pytest

from harness import CANNOT_RUN, Repo
from tiny import MAP, B, C

CI_VARIABLES = [
    ("GITHUB_BASE_REF", "release/1"),
    ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "release/1"),
    ("BITBUCKET_PR_DESTINATION_BRANCH", "release/1"),
    ("BUILDKITE_PULL_REQUEST_BASE_BRANCH", "release/1"),
    ("CHANGE_TARGET", "release/1"),
    ("SYSTEM_PULLREQUEST_TARGETBRANCH", "refs/heads/release/1"),
]


@pytest.fixture
def forked(mapped):
    """Against release/1, the branch changes b and c. Against main, which has the map, only b."""
    mapped.sh("""
        git branch release/1
        git switch -q main; echo x >>src/c.x; git commit -qam c
        "$TESTSIFT" build --from json:../cov.json
        git switch -qC pr; echo x >>src/b.x; git commit -qam b""")
    return mapped


@pytest.fixture
def clone(forked):
    """As CI has it: the other branches are only on the remote, whose default is release/1."""
    forked.sh(f"""
        git switch -q release/1; git clone -q -b pr . ../clone
        mkdir ../clone/.testsift; cp {MAP} .testsift/.gitignore ../clone/.testsift""")
    return Repo(forked.root.parent / "clone")


def test_since_takes_any_revision(forked):
    forked.git("tag", "--annotate", "--message=v1", "v1", "release/1")
    for revision in ("release/1", "v1", "HEAD~2", forked.git("rev-parse", "--short", "release/1")):
        forked.expect(B + C, "--since", revision)


def test_default_is_main_then_master(forked):
    forked.git("branch", "master", "release/1")
    forked.expect(B)
    forked.git("branch", "--delete", "main")
    forked.expect(B + C)


def test_the_remotes_default_branch_beats_main(clone):
    clone.git("branch", "main", "origin/main")
    clone.expect(B + C)


def test_main_on_the_remote_only(clone):
    clone.git("remote", "set-head", "origin", "--delete")
    clone.expect(B)


@pytest.mark.parametrize(("variable", "value"), CI_VARIABLES)
def test_ci_names_the_base(clone, variable, value):
    clone.git("remote", "set-head", "origin", "main")
    clone.expect(B + C, env={variable: value})
    clone.expect(B, "--since", "origin/main", env={variable: value})
    clone.expect(B, env={variable: ""})


def test_ci_base_that_was_not_fetched_is_not_replaced_by_a_guess(forked):
    result = forked.expect(CANNOT_RUN, env={"GITHUB_BASE_REF": "develop"})
    assert "develop" in result.err
    assert "git fetch" in result.err


def test_no_base_can_be_found(forked):
    forked.git("branch", "--move", "main", "line")
    assert "--since" in forked.expect(CANNOT_RUN).err


@pytest.mark.parametrize("revision", ["no-such-ref", "HEAD~99", "HEAD:src/a.x", "--all"])
def test_since_is_no_commit(mapped, revision):
    assert revision in mapped.expect(CANNOT_RUN, f"--since={revision}").err


def test_unrelated_histories(mapped):
    root = mapped.git("commit-tree", "-m", "unrelated", "HEAD^{tree}")
    mapped.expect(CANNOT_RUN, "--since", root)
