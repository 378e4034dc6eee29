"""Rewrites maps and histories with right checksums, as whoever can write to a CI cache could."""

from __future__ import annotations

import ctypes
import sqlite3
import zlib
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

_xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits_withSeed
_xxh3.restype = ctypes.c_uint64
_xxh3.argtypes = (ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64)


def checksum(data: bytes, seed: int) -> int:
    return _xxh3(data, len(data), seed)


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number >> 7)


def take_varint(data: bytes) -> tuple[int, bytes]:
    if data[0] < 128:
        return data[0], data[1:]
    high, rest = take_varint(data[1:])
    return data[0] - 128 + (high << 7), rest


def text(word: str) -> bytes:
    return varint(len(word.encode())) + word.encode()


def execute(path: Path, script: str) -> None:
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def forge_map(path: Path, change: Callable[[int, list[bytes]], list[bytes]]) -> None:
    """`change` is given each block's column and cells. lib/store/map_format.h has the layout."""
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("pragma synchronous = off")
        for key, block in database.execute("select key, bytes from blocks").fetchall():
            count, rest = take_varint(block[16:])
            lengths = []
            for _ in range(count):
                length, rest = take_varint(rest)
                lengths.append(length)
            cells = [rest[sum(lengths[:at]) :][:length] for at, length in enumerate(lengths)]
            cells = change(key >> 32, cells)
            sizes = [len(cells), *map(len, cells)]
            body = block[8:16] + b"".join([*map(varint, sizes), *cells])
            forged = checksum(body, key).to_bytes(8, "little") + body
            database.execute("update blocks set bytes = ? where key = ?", (forged, key))


def replace_in_map(path: Path, old: str, new: str) -> None:
    assert text(old) in path.read_bytes()
    forge_map(path, lambda _, cells: [cell.replace(text(old), text(new)) for cell in cells])


def _unpack(packed: bytes) -> bytes:
    return zlib.decompress(take_varint(packed)[1])


def _pack(plain: bytes) -> bytes:
    return varint(len(plain)) + zlib.compress(plain)


def forge_history(path: Path, change: Callable[[bytes], bytes]) -> None:
    """`change` is given each run, its results, and the failing tests. See lib/history/store.h."""
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("pragma synchronous = off")
        total = 0
        for position, *row in database.execute("select * from runs order by position").fetchall():
            run, results = (_pack(change(_unpack(packed))) for packed in row)
            total = checksum(results, checksum(run, total))
            database.execute("replace into runs values (?, ?, ?)", (position, run, results))
        (summary,) = database.execute("select bytes from summary").fetchone()
        failing = change(take_varint(_unpack(summary))[1])
        database.execute("update summary set bytes = ?", (_pack(varint(total) + failing),))
