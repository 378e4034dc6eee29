"""Run commands, time them against a floor, and watch their memory. Linux only."""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

Argv = Sequence[str | Path]

MEMORY_POLL_SECONDS = 0.001
MB_PER_KIB = 1024 / 1e6


class BenchmarkError(Exception):
    """A run failed or gave a wrong answer, so its time means nothing."""


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def require(condition: bool, problem: str) -> None:
    if not condition:
        raise BenchmarkError(problem)


@dataclass(frozen=True)
class Run:
    """One finished command. Times are seconds, and CPU time includes its children."""

    code: int
    stdout: str
    wall: float
    cpu: float
    stderr: str = ""


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(argv: Argv, cwd: Path, codes: Sequence[int] = (0,)) -> Run:
    cpu_before, start = children_cpu(), time.perf_counter()
    done = subprocess.run(argv, cwd=cwd, capture_output=True, check=False)
    wall, cpu = time.perf_counter() - start, children_cpu() - cpu_before
    stderr = done.stderr.decode(errors="replace")
    require(
        done.returncode in codes,
        f"`{' '.join(map(str, argv))}` exited with {done.returncode} in {cwd}\n{stderr}",
    )
    return Run(done.returncode, done.stdout.decode(), wall, cpu, stderr)


def output_of(argv: Argv, cwd: Path) -> str:
    return run(argv, cwd).stdout


@dataclass
class Comparison:
    """Runs of testsift, and the runs of the floor that were interleaved with them."""

    runs: list[Run] = field(default_factory=list)
    floor_runs: list[Run] = field(default_factory=list)

    @property
    def ratio(self) -> float:
        return median(r.wall for r in self.runs) / median(r.wall for r in self.floor_runs)


def compare(subject: Callable[[], Run], floor: Callable[[], Run], rounds: int) -> Comparison:
    """Alternate the two, so that a change in the machine's load falls on both alike."""
    # An untimed round fills the page cache, and lets git refresh its index.
    floor()
    subject()
    comparison = Comparison()
    for _ in range(rounds):
        comparison.floor_runs.append(floor())
        comparison.runs.append(subject())
    return comparison


def peak_rss_mb(argv: Argv, cwd: Path, codes: Sequence[int] = (0,)) -> float:
    """Return the peak resident size of the command or of its largest child."""
    # GNU time is the parent because a child of this process would inherit Python's own peak.
    with tempfile.NamedTemporaryFile("r") as report:
        run(["time", "--quiet", "--format=%M", f"--output={report.name}", *argv], cwd, codes)
        return int(report.read()) * MB_PER_KIB


def peak_anonymous_mb(argv: Argv, cwd: Path) -> float:
    """Return the peak of RssAnon, which leaves out mapped files. Linux keeps none, so poll it."""
    peak = 0
    quiet = subprocess.DEVNULL
    with subprocess.Popen(argv, cwd=cwd, stdout=quiet, stderr=quiet) as process:
        status = Path(f"/proc/{process.pid}/status")
        while process.poll() is None:
            # The field is absent once the process has exited.
            if rest := status.read_text().partition("RssAnon:")[2]:
                peak = max(peak, int(rest.split()[0]))
            time.sleep(MEMORY_POLL_SECONDS)
    require(process.returncode == 0, f"{argv[0]} exited with {process.returncode} in {cwd}")
    return peak * MB_PER_KIB


def require_clean(repo: Path) -> None:
    changes = output_of(["git", "status", "--porcelain"], repo)
    require(not changes, f"{repo} has changes; commit or discard them first\n{changes}")


@contextmanager
def edited(repo: Path, edits: Mapping[str, str]) -> Iterator[None]:
    """Give files new text for the length of a `with` block."""
    originals = {repo / path: (repo / path).read_bytes() for path in edits}
    try:
        for path, text in edits.items():
            (repo / path).write_text(text)
        yield
    finally:
        for file, content in originals.items():
            file.write_bytes(content)
