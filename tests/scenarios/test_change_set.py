"""What counts as a change: the branch, the working tree, and drift since the map was built."""

import pytest

import tiny
from harness import CANNOT_RUN, RUN_ALL
from tiny import COVERAGE, FILES, A, B, C

CHANGES = {
    "nothing": ("true", []),
    "committed": ("echo x >>src/a.x; git commit -qam edit", A),
    "staged": ("echo x >>src/b.x; git add -u", B),
    "unstaged": ("echo x >>src/c.x", C),
    "committed and unstaged": ("echo x >>src/b.x; git commit -qam edit; echo x >>src/c.x", B + C),
    "only in the index": ("echo x >>src/c.x; git add -u; git restore --source=HEAD src/c.x", C),
    "touched": ("touch -d 2001-01-01 src/a.x", []),
    "reverted": ("echo x >>src/a.x; git commit -qam edit; git revert --no-edit HEAD", []),
    "untracked": ("echo x >src/new.x", RUN_ALL),
    "untracked in a new folder": ("mkdir -p p/q; echo x >p/q/new.x", RUN_ALL),
    "hidden from git status": ("git config status.showUntrackedFiles no; echo x >new.x", RUN_ALL),
    "ignored by git": ("echo '*.tmp' >>.git/info/exclude; echo x >src/a.tmp", []),
    "known beside unknown": ("echo x >>src/a.x; echo x >tool.sh", RUN_ALL),
    "deleted": ("git rm -q src/b.x", B),
    "deleted from disk": ("rm src/b.x", B),
    "emptied": (": >src/b.x", B),
    "renamed": ("git mv src/b.x src/moved.x; git commit -qm move", RUN_ALL),
    "renamed to prose": ("git mv src/b.x notes.md; git commit -qm move", B),
    "copied to prose": ("cp src/b.x notes.md; git add .; git commit -qm copy", []),
    "mode": ("chmod +x src/c.x", C),
    "mode committed": ("chmod +x src/c.x; git commit -qam mode", C),
    "now a link": ("ln -sf a.x src/c.x", C),
    "now binary": (r"printf '\0\377' >src/c.x", C),
    "assumed unchanged": ("git update-index --assume-unchanged src/c.x; echo x >>src/c.x", C),
    "worktree skipped": ("git update-index --skip-worktree src/c.x; echo x >>src/c.x", C),
    "assumed unchanged, rightly": ("git update-index --assume-unchanged src/c.x", []),
}


@pytest.mark.parametrize(("script", "want"), CHANGES.values(), ids=CHANGES)
def test_change(mapped, script, want):
    mapped.sh(script)
    mapped.expect(want)


@pytest.mark.parametrize(
    "name", ["a b.x", "café.x", 'q"uote.x', "-dash.x", "st*r[1].x", "t\tab.x", ":colon.x", "l\nf.x"]
)
def test_odd_file_name(repo, name):
    repo.start(FILES | {name: "one\n"})
    repo.build_json(COVERAGE | {"odd": [name]})
    repo.write({name: "two\n"})
    repo.expect(["odd"])
    repo.commit()
    repo.expect(["odd"])


def advance_main(repo, script="echo x >>src/c.x"):
    repo.sh(f"git switch -q main; {script}; git add -A; git commit -qm main; git switch -q pr")


def test_work_on_main_that_the_branch_lacks_is_no_change(mapped):
    advance_main(mapped)
    mapped.sh("echo x >>src/b.x")
    mapped.expect(B)


@pytest.mark.parametrize(
    ("branch", "want"),
    [("echo x >>src/b.x", B + C), ("true", C), ("echo x >>README.md", [])],
    ids=["with a change", "with none", "left out for prose"],
)
def test_drift(mapped, branch, want):
    advance_main(mapped)
    mapped.sh(f"git merge -q main; {branch}")
    mapped.expect(want)


def test_drift_asks_for_a_fresh_map_and_is_cured_by_one(mapped):
    advance_main(mapped, "echo x >src/new.x")
    mapped.sh("git merge -q main; echo x >>src/b.x; git commit -qam edit")
    result = mapped.expect(RUN_ALL)
    assert "src/new.x" in result.err
    assert "refresh" in result.err.lower()
    mapped.build_json(COVERAGE, "--commit", "main")
    mapped.expect(B)


def test_undoing_on_the_branch_what_main_did_is_still_a_change(mapped):
    advance_main(mapped)
    mapped.sh("git merge -q main; git revert --no-edit HEAD")
    mapped.expect(C)


def test_map_built_on_the_branch(mapped):
    mapped.sh("echo x >>src/c.x; git commit -qam edit")
    mapped.build_json(COVERAGE)
    mapped.expect(C)


def test_every_merge_base_counts(mapped):
    mapped.sh("""
        echo x >>src/b.x; git commit -qam b; git tag b
        git switch -q main; echo x >>src/c.x; git commit -qam c; git tag c; git merge -q --no-edit b
        git switch -q pr; git merge -q --no-edit c""")
    assert len(mapped.git("merge-base", "--all", "main", "pr").split()) == 2
    mapped.expect(B + C)


@pytest.mark.parametrize(
    ("afterwards", "want"),
    [("true", []), ("git restore .", C), ("echo more >>src/c.x", C), ("rm src/c.x", C)],
    ids=["kept", "restored", "edited again", "deleted"],
)
def test_file_that_was_dirty_at_the_build(repo, afterwards, want):
    repo.start(FILES)
    repo.sh("echo dirty >>src/c.x")
    repo.build_json(COVERAGE)
    repo.sh(afterwards)
    # While it is dirty it differs from the base too, so a selection may include its tests.
    repo.expect_runs(want, A)


def test_untracked_file_that_was_there_at_the_build_and_is_gone(repo):
    repo.start(FILES)
    repo.write({"src/local.x": "x\n"})
    repo.build_json(COVERAGE | {"local": ["src/local.x"]})
    repo.sh("rm src/local.x")
    repo.expect_runs(["local"])


def test_head_judges_a_commit_and_leaves_the_working_tree_alone(mapped):
    mapped.sh("echo x >>src/b.x; git commit -qam b; echo x >>src/c.x; git commit -qam c")
    mapped.sh("git switch -q main; echo x >>src/a.x; echo x >unknown.x")
    before = mapped.git("status", "--porcelain", "--branch")
    mapped.expect(B, "--head", "pr~1")
    mapped.expect(B + C, "--head", "pr")
    mapped.expect([], "--head", "main")
    mapped.expect(CANNOT_RUN, "--head", "no-such-commit")
    assert mapped.git("status", "--porcelain", "--branch") == before


def test_head_that_is_older_than_the_map(mapped):
    mapped.commit()
    mapped.build_json(COVERAGE)
    mapped.expect(RUN_ALL, "--head", "main")


def test_named_files_replace_the_change(mapped):
    mapped.sh("echo x >>src/a.x; git commit -qam edit")
    mapped.expect(C, "src/c.x")
    mapped.expect(B + C, "src/b.x", "./src/c.x")
    mapped.expect(C, "c.x", cwd="src")
    mapped.expect(C, str(mapped.root / "src/c.x"))
    mapped.expect([], "README.md")
    mapped.expect(RUN_ALL, "src/absent.x")


def test_named_files_keep_the_drift(mapped):
    advance_main(mapped)
    mapped.git("merge", "main")
    mapped.expect(B + C, "src/b.x")


def test_named_file_outside_the_repository_is_not_an_empty_selection(mapped):
    assert mapped.select("../cov.json").code in (CANNOT_RUN, RUN_ALL)


def test_select_takes_no_lock_and_writes_nothing(repo):
    tiny.start(repo).sh("touch -d 2001-01-01 src/a.x; echo x >>src/b.x; touch .git/index.lock")
    listing = "find . -type f -exec cksum {} + | sort"
    before = repo.sh(listing).out
    repo.expect(B)
    assert repo.sh(listing).out == before
