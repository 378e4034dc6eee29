"""Each way to install, moved after it is unpacked, does the main job far from the checkout."""

from __future__ import annotations

import os
import re
from pathlib import Path

import pytest

from harness import PROJECT, TESTSIFT, Repo
from python_projects import collect_coverage

BUILD = TESTSIFT.parent
BROKEN = "tests/test_checkout.py::test_large_order_ships_free"
# Every image with glibc has these.
RUNTIMES = re.compile(r"lib(c|m|gcc_s|stdc\+\+)\.so")


def with_cmake(bench: Repo) -> Path:
    bench.run("cmake", "--install", BUILD, "--prefix", "prefix")
    return bench.root / "prefix"


def from_deb(bench: Repo) -> Path:
    core, companion = bench.run(PROJECT / "packaging/deb", BUILD, ".", "companion").lines
    for package, needed in ((core, {"git", "libsqlite3-0"}), (companion, {"testsift"})):
        depends = bench.run("dpkg-deb", "--field", package, "Depends").out
        assert needed <= {entry.split()[0] for entry in depends.split(",")}
        bench.run("dpkg-deb", "--extract", package, "root")
    return bench.root / "root/usr"


def from_tarball(bench: Repo) -> Path:
    bench.run("tar", "-xf", bench.run(PROJECT / "packaging/tarball", BUILD, ".").lines[0])
    [prefix] = bench.root.glob("testsift-*/")
    return prefix


def check_main_job(repo: Repo, program: Path) -> None:
    repo.start(copy=PROJECT / "examples/shop")
    repo.run(program, "record", "--suite", "pytest")
    collect_coverage(repo)
    repo.run(program, "build", "--from", "coverage:.coverage", "--map", "../imported.db")

    repo.edit("src/shop/shipping.py", ">= 5000", "> 5000")
    for flags in (["--suite", "pytest"], ["--map", "../imported.db"]):
        selection = repo.run(program, "select", *flags)
        assert selection.runs(BROKEN)
        assert not any("test_tax" in line for line in selection.lines)
    result = repo.run(program, "run", "--suite", "pytest", check=False)
    assert (result.code, f"FAILED {BROKEN}" in result.out) == (1, True), str(result)


def misses_companion(repo: Repo, program: Path) -> bool:
    """An adviser needs the companion, which refuses this address without calling it."""
    result = repo.run(program, "rank", "--suite", "pytest", env={"TESTSIFT_EMBED_URL": "no-url"})
    assert "warning" in result.err, str(result)
    return "testsift-companion" in result.err


def check_manual(repo: Repo, prefix: Path) -> None:
    page = repo.run("man", "testsift", env={"MANPATH": str(prefix / "share/man")}).out
    assert "--fail-fast" in page
    for pattern in ("bash-completion/*/testsift", "zsh/*/_testsift", "fish/*/testsift.fish"):
        [script] = (prefix / "share").glob(pattern)
        assert "fail-fast" in script.read_text()
    assert "MIT" in (prefix / "share/doc/testsift/notices/tree-sitter").read_text()


def check_own_libraries(repo: Repo, prefix: Path) -> None:
    libraries = re.findall(r"(\S+) => (.*) \(", repo.run("ldd", prefix / "bin/testsift").out)
    carried = [Path(path).resolve() for name, path in libraries if not RUNTIMES.match(name)]
    assert {path.parent for path in carried} <= {prefix / "lib/testsift"}
    assert any("simdjson" in path.name for path in carried)
    for notice in ("libsimdjson", "libsqlite3", "common-licenses/Apache-2.0"):
        assert (prefix / "share/doc/testsift/notices" / notice).stat().st_size > 1000


@pytest.mark.parametrize("install", [with_cmake, from_deb, from_tarball])
def test_an_installed_copy(repo: Repo, tmp_path: Path, install) -> None:
    prefix = install(Repo(tmp_path / "bench")).rename(tmp_path / "moved here é")
    program = tmp_path / "testsift"
    program.symlink_to(prefix / "bin/testsift")

    check_main_job(repo, program)
    check_manual(repo, prefix)
    if install is from_tarball:
        check_own_libraries(repo, prefix)
        assert misses_companion(repo, program)
        os.symlink(BUILD / "testsift-companion", prefix / "bin/testsift-companion")
    assert not misses_companion(repo, program)
