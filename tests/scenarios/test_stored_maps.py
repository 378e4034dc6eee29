"""A map that an earlier release wrote must give the same answers today.

tests/fixtures/maps/schema-N.db.gz is the map that `write_map` gave when schema N was current,
and recorded-N.db.gz the one that `record` gave for the same files.
"""

import gzip
import json

import pytest

from harness import FIXTURES
from tiny import MAP

FILES = {
    ".testsift.json": json.dumps({"max_age_days": 100_000}),
    "limits.py": "TOP = 3\n",
    "cart.py": "import limits\n\ndef full(count):\n    return count >= limits.TOP\n",
    "test_cart.py": "import cart\n\ndef test_full():\n    assert cart.full(3)\n",
    "rates.x": "one\ntwo\n",
}
LCOV = (
    "TN:test_cart.py::test_full\nSF:cart.py\nDA:4,1\nend_of_record\n"
    "TN:rates\nSF:rates.x\nDA:1,1\nend_of_record\n"
)
STORED = sorted((FIXTURES / "maps").glob("schema-*.db.gz"))
RECORDED = sorted((FIXTURES / "maps").glob("recorded-*.db.gz"))


def start(repo):
    """The same commit id on every machine."""
    for role in ("AUTHOR", "COMMITTER"):
        repo.env[f"GIT_{role}_DATE"] = "2027-01-01T00:00:00Z"
    repo.start(FILES)


def write_map(repo):
    start(repo)
    repo.write({"../cov.info": LCOV})
    repo.build("lcov:../cov.info")
    return (repo.root / MAP).read_bytes()


def test_the_current_schema_is_among_the_stored(repo):
    schema = int.from_bytes(write_map(repo)[60:64], "big")  # SQLite's user_version.
    assert FIXTURES / "maps" / f"schema-{schema}.db.gz" in STORED
    assert FIXTURES / "maps" / f"recorded-{schema}.db.gz" in RECORDED


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.name)
def test_stored_map_opens_whole(repo, stored):
    start(repo)
    repo.write({MAP: gzip.decompress(stored.read_bytes())})
    stats = repo.testsift("stats", "--format", "json", check=True).json
    assert (stats["tests"], stats["files"], stats["tracked_files"]) == (2, 2, len(FILES))
    repo.edit("rates.x", "one", "1")
    repo.expect(["rates"])
    repo.edit("limits.py", "3", "4")
    repo.expect(["rates", "test_cart.py"])


@pytest.mark.parametrize("stored", STORED + RECORDED, ids=lambda path: path.name)
def test_stored_map_keeps_all_its_evidence_in_a_new_one(repo, stored):
    start(repo)
    repo.write({MAP: gzip.decompress(stored.read_bytes())})
    repo.build(f"map:{MAP}", flags=["--map", "../new.db"])
    repo.testsift("report", check=True)
    for file in FILES:
        question = ("explain", file, "--format", "json")
        old = repo.testsift(*question, check=True).json
        assert repo.testsift(*question, "--map", "../new.db", check=True).json == old


@pytest.mark.parametrize("stored", RECORDED, ids=lambda path: path.name)
def test_stored_recording_opens_whole(repo, stored):
    start(repo)
    repo.write({MAP: gzip.decompress(stored.read_bytes())})
    repo.expect([])
    repo.edit("limits.py", "3", "4")
    assert "test_cart.py" in repo.expect_runs(["test_cart.py::test_full"]).out
