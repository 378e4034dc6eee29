"""Maps and histories that are damaged at random, or forged. DAMAGE_ROUNDS=N tries N times more."""

from __future__ import annotations

import os
import random
import shutil

import pytest

import histories
import shop
from forgery import execute, forge_history, forge_map, replace_in_map, text, varint
from harness import CANNOT_RUN, RUN_ALL, SELECTED, TESTSIFT, Repo
from histories import HISTORY, A, C
from tiny import MAP

ROUNDS = int(os.environ.get("DAMAGE_ROUNDS", "1"))
MAP_READERS = [
    "select --format json",
    "select --format pytest --shard 1/2",
    "select --matrix 1",
    "rank --format json",
    "explain shop/apple.py",
    "explain --test tests/test_gift.py",
    "stats",
    "report --output ../page.html",
    "build --commit main --from json:../cov.json --suite other --map ../copy.db",
]
HISTORY_READERS = [
    *("select src/a.x", "rank src/a.x", "report --output ../page.html"),
    *("history runs", "history accuracy", "history flaky --format json"),
    f"history merge {HISTORY} --history ../other.db",
    f"select src/a.x --matrix 1 --durations {HISTORY}",
]
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n)"


@pytest.fixture
def edited(store):
    """With an edit of a body, of a declaration and of a test file."""
    store.edit("shop/apple.py", "100", "101")
    store.edit("shop/basket.py", "def label():", "TOP = 1\n\n\ndef label(top=TOP):")
    store.edit("tests/test_gift.py", "== 100", "> 0")
    store.write({"../cov.json": '{"other": ["shop/apple.py"]}'})
    return store


@pytest.fixture(scope="module")
def history_template(tmp_path_factory):
    repo = histories.start(Repo(tmp_path_factory.mktemp("history") / "repo"))
    repo.write({"src/a.x": "good too\n"})
    histories.run(repo, 1, "--shadow", broken="bc")
    histories.run(repo, 1, "--history", "../foreign.db", broken="a")
    histories.run(repo, 1, broken="c")
    shutil.copy(repo.root / "../foreign.db", repo.root / ".testsift")
    return repo


@pytest.fixture
def with_history(repo, history_template):
    return repo.copy_from(history_template)


def damage(path, other, table, chance):
    """Harms the file's bytes or its rows, and returns how."""
    content = bytearray(path.read_bytes())
    row = f"(SELECT rowid FROM {table} ORDER BY rowid LIMIT 1 OFFSET {{}} % {{}})"
    one, two = (row.format(chance.randrange(99), f"(SELECT count(*) FROM {table})") for _ in "12")
    scripts = {
        "drop": f"DELETE FROM {table} WHERE rowid = {one}",
        "swap": f"""CREATE TEMP TABLE pair AS SELECT {one} AS a, {two} AS b;
            UPDATE {table} SET rowid = -1 - rowid WHERE rowid IN (SELECT a FROM pair UNION
                SELECT b FROM pair);
            UPDATE {table} SET rowid = (SELECT a + b FROM pair) + 1 + rowid WHERE rowid < 0""",
        "mix": f"""ATTACH '{other}' AS other;
            REPLACE INTO {table} SELECT * FROM other.{table} WHERE rowid = {one}""",
    }
    kind = chance.choice([*scripts, "flip", "cut", "blank"])
    if kind in scripts:
        execute(path, "PRAGMA synchronous = OFF;" + scripts[kind])
        return scripts[kind]
    at = chance.choice([offset for offset, byte in enumerate(content) if byte])
    if kind == "flip":
        content[at] ^= 1 << chance.randrange(8)
    elif kind == "blank":
        content[at : at + 512] = bytes(512)
    path.write_bytes(content[:at] if kind == "cut" else content)
    return f"{kind} at {at}"


def test_a_damaged_map_gives_the_right_answer_or_none(edited):
    right, whole = edited.select(check=True).lines, (edited.root / MAP).read_bytes()
    edited.testsift("build", "--from", "json:../cov.json", "--map", "../other.db", check=True)
    chance, codes = random.Random(1), set()
    for _ in range(40 * ROUNDS):
        edited.write({MAP: whole})
        how = damage(edited.root / MAP, edited.root / "../other.db", "blocks", chance)
        result = edited.select()
        assert (result.code, result.lines) in [(SELECTED, right), (RUN_ALL, [])], how
        codes.add(result.code)
    assert RUN_ALL in codes


def test_a_damaged_history_gives_the_right_answer_or_none(with_history):
    repo, chance = with_history, random.Random(2)
    whole, runs = (repo.root / HISTORY).read_bytes(), repo.testsift("history", "runs").out
    for _ in range(30 * ROUNDS):
        repo.write({HISTORY: whole})
        how = damage(repo.root / HISTORY, repo.root / ".testsift/foreign.db", "runs", chance)
        result = repo.select()
        assert (result.code, result.lines) in [(SELECTED, [A, C]), (RUN_ALL, [])], how
        result = repo.testsift("history", "runs")
        assert (result.code, result.out) in [(0, runs), (CANNOT_RUN, "")], how


def nonsense(cell, chance):
    at = chance.randrange(len(cell) + 1)
    number = chance.choice([0, 1, 2, 9, 17, 40, 127, 5000, 2**31, 2**32 - 1, 2**64 - 1])
    return chance.choice([cell[:at], *[cell[:at] + varint(number) + cell[at + 1 :]] * 7])


def expect_an_orderly_end(repo, command, codes):
    result = repo.run("timeout", "-sKILL", "60", TESTSIFT, *command.split(), check=False)
    assert result.code in codes, f"{command}: {result}"
    assert "out of memory" not in result.err, f"{command}: {result}"


@pytest.mark.parametrize("column", range(19))
def test_a_map_whose_cells_are_nonsense(edited, column):
    whole, chance = (edited.root / MAP).read_bytes(), random.Random(column)

    def change(number, cells):
        share = chance.choice([0.2, 1]) if number == column else 0
        return [nonsense(cell, chance) if chance.random() < share else cell for cell in cells]

    for _ in range(4 * ROUNDS):
        edited.write({MAP: whole})
        forge_map(edited.root / MAP, change)
        shutil.copy(edited.root / MAP, edited.root / "../copy.db")
        expect_an_orderly_end(edited, "select", [SELECTED, RUN_ALL])
        expect_an_orderly_end(edited, chance.choice(MAP_READERS), [0, RUN_ALL, CANNOT_RUN])


def test_a_history_whose_cells_are_nonsense(with_history):
    repo, chance = with_history, random.Random(3)
    whole = (repo.root / HISTORY).read_bytes()
    forge_history(repo.root / HISTORY, lambda cell: cell)
    assert histories.report(repo, "runs")["total"] == 2
    for _ in range(60 * ROUNDS):
        repo.write({HISTORY: whole})
        forge_history(
            repo.root / HISTORY, lambda cell: chance.choice([cell, cell, nonsense(cell, chance)])
        )
        expect_an_orderly_end(repo, chance.choice(HISTORY_READERS), [0, RUN_ALL, CANNOT_RUN])


@pytest.mark.parametrize(
    ("file", "table", "columns"),
    [
        (MAP, "blocks", "i AS key, i AS bytes"),
        (HISTORY, "summary", "max(i) AS bytes"),
        (HISTORY, "runs", "i AS position, i AS run, i AS results"),
    ],
)
def test_a_view_in_place_of_a_table_is_never_run(with_history, file, table, columns):
    view = f"CREATE VIEW {table} AS {ENDLESS} SELECT {columns} FROM n"
    execute(with_history.root / file, f"DROP TABLE {table}; {view}")
    expect_an_orderly_end(with_history, "rank", [RUN_ALL])


def test_a_trigger_is_never_run(with_history):
    trigger = f"AFTER INSERT ON runs BEGIN SELECT count(*) FROM ({ENDLESS} SELECT i FROM n); END"
    execute(with_history.root / HISTORY, f"CREATE TRIGGER spin {trigger}")
    expect_an_orderly_end(with_history, "run", [0])
    assert histories.report(with_history, "runs")["total"] == 3


@pytest.mark.parametrize("name", ["HEAD", "--output=../written-g{:.9}", "{}\n"])
def test_a_maps_commit_is_an_id_or_nothing(mapped, name):
    commit = mapped.git("rev-parse", "HEAD")
    replace_in_map(mapped.root / MAP, commit, name.format(commit))
    assert "no map can" in mapped.expect(RUN_ALL, "src/b.x").err


@pytest.mark.parametrize("path", ["../secret", "/absolute", ".git/config"])
def test_a_map_names_no_changed_file_outside_the_checkout(mapped, path):
    mapped.write({"dirty.x": ""})
    mapped.build_json({"test": ["dirty.x"]})
    replace_in_map(mapped.root / MAP, "dirty.x", path)
    assert "no map can" in mapped.expect(RUN_ALL).err


@pytest.mark.parametrize(
    "planted",
    [
        ".testsift/evil.py",
        "../evil.py",
        "@.testsift/options",
        "--basetemp=../precious",
        "{}/evil.py",
    ],
)
def test_a_stored_test_id_runs_no_file_from_the_cache_and_is_no_option(store, planted):
    evil = f"open({str(store.root / 'pwned')!r}, 'w')\n"
    store.write({".testsift/evil.py": evil, "../evil.py": evil, "../precious/file": ""})
    store.write({".testsift/options": ".testsift/evil.py\n"})
    test = planted.format(store.root.parent) + "::test_price"
    replace_in_map(store.root / MAP, shop.LAST, test)
    store.edit("shop/invoice.py", "100", "101")
    for format_name in ["pytest", "plain"][: 1 if test.startswith("/") else 2]:
        result = store.select("--format", format_name)
        assert result.code == RUN_ALL or result.out == f"./{test}\n", str(result)
    if planted.endswith(("precious", "/evil.py")) and "{" not in planted:
        assert store.testsift("run").code == 1
    assert not (store.root / "pwned").exists()
    assert (store.root / "../precious/file").exists()


def test_a_stored_suite_or_failure_starts_no_command(with_history):
    repo, command = with_history, "$(touch pwned);touch pwned"
    repo.build_json({A: ["src/a.x"], command: ["src/a.x"]}, "--suite", "sh", "--commit", "main")
    replace_in_map(repo.root / MAP, "sh", command)
    forge_history(repo.root / HISTORY, lambda cell: cell.replace(text(C), text(command)))
    assert histories.failing(repo) == [command]
    assert "passed" in repo.testsift("run").err
    assert not (repo.root / "pwned").exists()
