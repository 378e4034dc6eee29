"""A map that cannot be trusted runs everything, and a build that fails leaves the old one whole."""

import os
import random
import sqlite3
from contextlib import closing

import pytest

import tiny
from harness import CANNOT_RUN, RUN_ALL, SELECTED, Repo
from tiny import COVERAGE, FILES, MAP, A, B

UNUSABLE = {
    "missing": f"rm {MAP}",
    "empty": f": >{MAP}",
    "text": f"echo nonsense >{MAP}",
    "folder": f"rm {MAP}; mkdir {MAP}",
    "another database": f"""rm {MAP}
        python -c 'import sqlite3; sqlite3.connect("{MAP}").execute("create table t(x)")'""",
}


@pytest.mark.parametrize("script", UNUSABLE.values(), ids=UNUSABLE)
def test_unusable_map(mapped, script):
    mapped.sh(f"echo x >>src/b.x; {script}")
    assert "testsift build" in mapped.expect(RUN_ALL).err


def test_unknown_schema(mapped):
    with closing(sqlite3.connect(mapped.root / MAP)) as database:
        database.execute("pragma user_version = 9999")
    mapped.sh("echo x >>src/b.x")
    mapped.expect(RUN_ALL)


def test_build_replaces_a_damaged_map(mapped):
    mapped.write({MAP: "nonsense"})
    mapped.build_json(COVERAGE)
    mapped.expect(B, "src/b.x")


def test_map_that_is_too_old(repo):
    tiny.start(repo, {"max_age_days": 0.000001}).sh("sleep 1.1; echo x >>src/b.x")
    assert "max_age_days" in repo.expect(RUN_ALL).err


def test_map_of_a_commit_that_is_no_ancestor(mapped):
    mapped.sh("git switch -qc side; git commit -q --allow-empty -m side")
    mapped.build_json(COVERAGE)
    side = mapped.git("rev-parse", "--short=7", "HEAD")
    mapped.sh("git switch -q pr; echo x >>src/b.x")
    assert side in mapped.expect(RUN_ALL).err
    mapped.sh("git branch -D side; git reflog expire --expire=now --all; git prune")
    assert side in mapped.expect(RUN_ALL).err


def test_shallow_clone_is_told_the_fetch_that_cures_it(mapped):
    mapped.sh("""
        git switch -q main; for i in 1 2 3 4; do git commit -q --allow-empty -m $i; done
        git switch -qC pr; echo x >>src/b.x; git commit -qam edit
        git clone -q --depth 2 --no-single-branch "file://$PWD" ../clone""")
    clone = Repo(mapped.root.parent / "clone")
    flags = ("--since", "origin/main", "--map", str(mapped.root / MAP))
    advice = clone.expect(RUN_ALL, *flags).err
    clone.sh(advice[advice.index("git fetch") :].splitlines()[0].split("`")[0])
    clone.expect(B, *flags)


def test_map_holds_no_absolute_path(repo):
    repo.start(FILES)
    repo.build_json({"test": [str(repo.root / "src/a.x")]})
    assert bytes(repo.root.parent) not in (repo.root / MAP).read_bytes()


def test_commit_flag_dates_the_coverage(mapped):
    mapped.sh("git switch -q main; echo x >>src/a.x; git commit -qam edit; git switch -qC pr")
    mapped.build_json(COVERAGE, "--commit", "HEAD~1")
    mapped.expect(A)
    result = mapped.testsift("build", "--from", "json:../cov.json", "--commit", "no-such-commit")
    assert result.code == CANNOT_RUN


def damaged_copies(whole):
    """Cuts at and between page borders, then single flipped bits in the bytes that are in use."""
    for length in range(0, len(whole), 2048):
        yield f"cut at {length}", whole[:length]
    used = [offset for offset, byte in enumerate(whole) if byte]
    chance = random.Random(1)
    for offset in chance.sample(used, min(len(used), 200)):
        copy = bytearray(whole)
        copy[offset] ^= 1 << chance.randrange(8)
        yield f"flip at {offset}", bytes(copy)


def test_damage_never_shortens_the_list(mapped):
    mapped.sh("echo x >>src/a.x")
    for damage, content in damaged_copies((mapped.root / MAP).read_bytes()):
        mapped.write({MAP: content})
        result = mapped.select()
        assert (result.code, result.lines) in [(SELECTED, sorted(A)), (RUN_ALL, [])], damage


def test_one_bad_source_fails_the_whole_build(mapped):
    mapped.write({"../good.json": '{"other": ["src/b.x"]}', "../bad.json": "{"})
    result = mapped.testsift("build", "--from", "json:../good.json", "--from", "json:../bad.json")
    assert result.code == CANNOT_RUN
    mapped.expect(B, "src/b.x")


def test_build_that_cannot_write_keeps_the_old_map(mapped):
    mapped.write({"../next.json": '{"other": ["src/b.x"]}'})
    before = sorted(os.listdir(mapped.root / ".testsift"))
    result = mapped.sh('ulimit -f 1; "$TESTSIFT" build --from json:../next.json', check=False)
    assert result.code == CANNOT_RUN, str(result)
    assert sorted(os.listdir(mapped.root / ".testsift")) == before
    mapped.expect(B, "src/b.x")


def test_map_path_that_cannot_be_created(mapped):
    result = mapped.testsift("build", "--from", "json:../cov.json", "--map", "README.md/map.db")
    assert result.code == CANNOT_RUN
    assert "README.md" in result.err
