"""Write one monorepo's per-test coverage in each of the formats that the benchmark imports."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import lru_cache
from pathlib import Path

from monorepo import File, Function, Monorepo

# Neighbouring tests run the same functions, so a bounded cache holds nearly every repeat.
CACHED_RECORDS = 1 << 16
HIT_COUNTS = (1, 1, 1, 1, 2, 2, 3, 8, 24, 130, 4096)

COVERAGE_SCHEMA = """
    pragma journal_mode = off;
    pragma synchronous = off;
    pragma cache_size = -262144;
    create table coverage_schema (version integer);
    create table meta (key text, value text, unique (key));
    create table file (id integer primary key, path text, unique (path));
    create table context (id integer primary key, context text, unique (context));
    create table line_bits (file_id integer, context_id integer, numbits blob,
                            unique (file_id, context_id));
    create table arc (file_id integer, context_id integer, fromno integer, tono integer,
                      unique (file_id, context_id, fromno, tono));
    create table tracer (file_id integer primary key, tracer text);
    insert into coverage_schema values (7);
    insert into meta values ('has_arcs', '0'), ('version', '7.13.5');
    insert into context values (1, '');
"""
IMPORT_CONTEXT = 1


@lru_cache(CACHED_RECORDS)
def lcov_record(file: File, ran: frozenset[Function]) -> str:
    """List every statement of the file, with a count of zero unless its function ran."""
    counts = dict.fromkeys(file.import_time_lines, 0)
    for function in file.functions:
        count = HIT_COUNTS[(function.body.start + len(ran)) % len(HIT_COUNTS)]
        counts.update(dict.fromkeys(function.body, count if function in ran else 0))
    lines = "".join([f"DA:{line},{count}\n" for line, count in sorted(counts.items())])
    hit = sum(len(function.body) for function in ran)
    return f"SF:{file.path}\n{lines}LF:{len(counts)}\nLH:{hit}\nend_of_record\n"


def write_lcov(repo: Monorepo, path: Path) -> None:
    with path.open("w") as out:
        for test in repo.tests:
            out.write(f"TN:{test.test_id}\n")
            out.writelines(lcov_record(file, ran) for file, ran in test.coverage().items())


def numbits(lines: Iterable[int]) -> bytes:
    bits = sum(1 << line for line in lines)
    return bits.to_bytes((bits.bit_length() + 7) // 8, "little")


@lru_cache(CACHED_RECORDS)
def body_numbits(ran: frozenset[Function]) -> bytes:
    return numbits(line for function in ran for line in function.body)


def line_bits_rows(repo: Monorepo) -> Iterator[tuple[int, int, bytes]]:
    file_ids = {file: number for number, file in enumerate(repo.files, 1)}
    loaded = repo.loaded_files()
    for file, file_id in file_ids.items():
        if file in loaded:
            # Line 1 is an import or a docstring, which coverage.py records too.
            yield file_id, IMPORT_CONTEXT, numbits({1, *file.import_time_lines})
    for context_id, test in enumerate(repo.tests, IMPORT_CONTEXT + 1):
        for file, ran in test.coverage().items():
            yield file_ids[file], context_id, body_numbits(ran)


def write_coverage_py(repo: Monorepo, path: Path) -> None:
    paths = (file.path for file in repo.files)
    contexts = (f"{test.test_id}|run" for test in repo.tests)
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(COVERAGE_SCHEMA)
        db.executemany("insert into file values (?, ?)", enumerate(paths, 1))
        db.executemany("insert into context values (?, ?)", enumerate(contexts, IMPORT_CONTEXT + 1))
        db.executemany("insert into line_bits values (?, ?, ?)", line_bits_rows(repo))


def write_json(repo: Monorepo, path: Path) -> None:
    touched = {
        test.test_id: list(dict.fromkeys(function.file.path for function in test.closure))
        for test in repo.tests
    }
    path.write_text(json.dumps(touched))


# Keyed by the KIND of `testsift build --from KIND:PATH`.
WRITERS = {"lcov": write_lcov, "coverage": write_coverage_py, "json": write_json}
