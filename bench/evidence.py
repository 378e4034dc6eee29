"""Write one monorepo's per-test coverage in each of the formats that the benchmark imports."""

import json
import posixpath
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import lru_cache, partial
from itertools import pairwise
from pathlib import Path

from monorepo import File, Function, Monorepo

# Neighbouring tests run the same functions, so a bounded cache holds nearly every repeat.
CACHED_RECORDS = 1 << 16
RECORDS_PER_SMALL_REPORT = 14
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
    insert into meta values ('version', '7.13.5');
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


def write_small_lcov_files(repo: Monorepo, folder: Path) -> None:
    """Spread each test over a few reports, which makes about 50,000 for each unit of scale."""
    for number, test in enumerate(repo.tests):
        records = [lcov_record(file, ran) for file, ran in test.coverage().items()]
        subfolder = folder / str(number // 100)
        subfolder.mkdir(parents=True, exist_ok=True)
        for first in range(0, len(records), RECORDS_PER_SMALL_REPORT):
            text = "".join(records[first : first + RECORDS_PER_SMALL_REPORT])
            (subfolder / f"{number}-{first}.info").write_text(f"TN:{test.test_id}\n{text}")


def numbits(lines: Iterable[int]) -> bytes:
    bits = sum(1 << line for line in lines)
    return bits.to_bytes((bits.bit_length() + 7) // 8, "little")


def runs_by_context(repo: Monorepo) -> Iterator[tuple[int, int, list[Sequence[int]]]]:
    """Yield a file's id, a context's id, and the stretches of lines that ran one after another."""
    file_ids = {file: number for number, file in enumerate(repo.files, 1)}
    loaded = repo.loaded_files()
    for file, file_id in file_ids.items():
        if file in loaded:
            # Line 1 is an import or a docstring, which coverage.py records too.
            yield file_id, IMPORT_CONTEXT, [sorted({1, *file.import_time_lines})]
    for context_id, test in enumerate(repo.tests, IMPORT_CONTEXT + 1):
        for file, ran in test.coverage().items():
            yield file_ids[file], context_id, [function.body for function in ran]


def line_bits_rows(repo: Monorepo) -> Iterator[tuple[int, int, bytes]]:
    for file_id, context_id, runs in runs_by_context(repo):
        yield file_id, context_id, numbits(line for lines in runs for line in lines)


def arc_rows(repo: Monorepo) -> Iterator[tuple[int, int, int, int]]:
    for file_id, context_id, runs in runs_by_context(repo):
        for lines in runs:
            # Entering and leaving a code object are arcs from and to minus its first line.
            outside = -max(lines[0] - 1, 1)
            for start, end in pairwise([outside, *lines, outside]):
                yield file_id, context_id, start, end


def write_coverage_py(repo: Monorepo, path: Path, *, has_arcs: bool = False) -> None:
    paths = (file.path for file in repo.files)
    contexts = (f"{test.test_id}|run" for test in repo.tests)
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(COVERAGE_SCHEMA)
        db.execute("insert into meta values ('has_arcs', ?)", [str(int(has_arcs))])
        db.executemany("insert into file values (?, ?)", enumerate(paths, 1))
        db.executemany("insert into context values (?, ?)", enumerate(contexts, IMPORT_CONTEXT + 1))
        if has_arcs:
            db.executemany("insert into arc values (?, ?, ?, ?)", arc_rows(repo))
        else:
            db.executemany("insert into line_bits values (?, ?, ?)", line_bits_rows(repo))


def write_json(repo: Monorepo, path: Path) -> None:
    touched = {
        test.test_id: list(dict.fromkeys(function.file.path for function in test.closure))
        for test in repo.tests
    }
    path.write_text(json.dumps(touched))


def testwise_entry(test: Function) -> dict[str, object]:
    by_folder: dict[str, list[dict[str, str]]] = {}
    for file, ran in test.coverage().items():
        folder, name = posixpath.split(file.path)
        lines = ",".join(f"{function.body[0]}-{function.body[-1]}" for function in ran)
        by_folder.setdefault(folder, []).append({"fileName": name, "coveredLines": lines})
    paths = [{"path": folder, "files": files} for folder, files in by_folder.items()]
    return {"uniformPath": test.test_id, "duration": 0.01, "result": "PASSED", "paths": paths}


def write_testwise(repo: Monorepo, path: Path) -> None:
    entries = ",".join(json.dumps(testwise_entry(test)) for test in repo.tests)
    path.write_text(f'{{"tests": [{entries}]}}')


# Each name starts with the KIND of `testsift build --from KIND:PATH`.
WRITERS: dict[str, Callable[[Monorepo, Path], None]] = {
    "lcov": write_lcov,
    "lcov-files": write_small_lcov_files,
    "coverage": write_coverage_py,
    "coverage-branch": partial(write_coverage_py, has_arcs=True),
    "json": write_json,
    "testwise": write_testwise,
}
