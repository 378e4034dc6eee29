"""GitHub's cache, its artifacts and their REST API, as their documentation describes them."""

from __future__ import annotations

import io
import json
import os
import threading
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

TOKEN = "token-of-the-job"


@dataclass(frozen=True)
class CacheEntry:
    ref: str
    key: str
    paths: str  # An entry is found only under the very paths that it was saved with.
    files: dict[str, tuple[bytes, int]]  # From the workspace, with their modes.


@dataclass
class Cache:
    entries: list[CacheEntry] = field(default_factory=list)

    def save(self, ref: str, inputs: Mapping[str, str], workspace: Path) -> None:
        key, paths = inputs["key"], inputs["path"]
        assert len(key) <= 512
        assert "," not in key
        roots = [workspace / line for line in paths.splitlines()]
        files = {
            os.path.relpath(file, workspace): (file.read_bytes(), file.stat().st_mode)
            for root in roots
            for file in (root, *root.rglob("*"))
            if file.is_file()
        }
        if files and not any((old.ref, old.key) == (ref, key) for old in self.entries):
            self.entries.append(CacheEntry(ref, key, paths, files))

    def restore(self, refs: Sequence[str], inputs: Mapping[str, str], workspace: Path) -> str:
        """Tries each key as a prefix in the job's own branch, and then in the default one."""
        prefixes = [inputs["key"], *inputs.get("restore-keys", "").splitlines()]
        matches = (
            entry
            for ref in refs
            for prefix in filter(None, prefixes)
            for entry in reversed(self.entries)
            if (entry.ref, entry.paths) == (ref, inputs["path"]) and entry.key.startswith(prefix)
        )
        entry = next(matches, None)
        for name, (content, mode) in entry.files.items() if entry else ():
            (workspace / name).parent.mkdir(parents=True, exist_ok=True)
            (workspace / name).write_bytes(content)
            (workspace / name).chmod(mode)
        return entry.key if entry else ""


@dataclass(frozen=True)
class Artifact:
    name: str
    run: int
    branch: str
    is_from_fork: bool
    file: str
    content: bytes
    is_gone: bool = False  # It was deleted after it was listed.

    def described(self, number: int) -> dict[str, object]:
        run = {"repository_id": 1, "head_repository_id": 2 if self.is_from_fork else 1}
        return {
            "id": number,
            "expired": False,
            "created_at": "2026-01-01T00:00:00Z",
            "workflow_run": {**run, "head_branch": self.branch},
        }

    def zipped(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.writestr(self.file, self.content)
        return buffer.getvalue()


@dataclass
class Artifacts:
    stored: list[Artifact] = field(default_factory=list)
    downloads: int = 0  # Through the API.

    def newest(self, name: str) -> Artifact:
        return next(artifact for artifact in reversed(self.stored) if artifact.name == name)

    def download(self, run: int, inputs: Mapping[str, str]) -> None:
        found = [a for a in self.stored if a.run == run and fnmatchcase(a.name, inputs["pattern"])]
        for artifact in found:
            folder = Path(inputs["path"], artifact.name if len(found) > 1 else "")
            folder.mkdir(parents=True, exist_ok=True)
            (folder / artifact.file).write_bytes(artifact.content)

    def answer(self, url: str) -> bytes | None:
        if url.endswith("/zip"):
            self.downloads += 1
            artifact = self.stored[int(url.split("/")[-2])]
            return None if artifact.is_gone else artifact.zipped()
        names = parse_qs(urlsplit(url).query)["name"]
        listed = [a.described(number) for number, a in enumerate(self.stored) if a.name in names]
        return json.dumps({"artifacts": listed}).encode()


@contextmanager
def serve_api(artifacts: Artifacts) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.headers["Authorization"] != f"Bearer {TOKEN}":
                self.send_error(401)
                return
            body = artifacts.answer(self.path)
            self.send_response(410 if body is None else 200)
            self.end_headers()
            self.wfile.write(body or b"")

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
