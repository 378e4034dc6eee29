"""The Markdown table of results."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from measure import Comparison, Run

HEADINGS = ("Work", "Wall (CPU)", "Floor", "Floor wall (CPU)", "Target", "Measured", "Result")


@dataclass(frozen=True)
class Row:
    work: str
    measured: str
    target: str = ""
    met: bool = True
    times: str = ""
    floor: str = ""
    floor_times: str = ""

    def markdown(self) -> str:
        result = ("met" if self.met else "**missed**") if self.target else ""
        cells = (self.work, self.times, self.floor, self.floor_times, self.target, self.measured)
        return table_line((*cells, result))


def table_line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def table_head() -> str:
    return f"{table_line(HEADINGS)}\n{table_line(['---'] * len(HEADINGS))}"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def median_times(runs: Sequence[Run]) -> str:
    return f"{duration(median(r.wall for r in runs))} ({duration(median(r.cpu for r in runs))})"


def timed_row(work: str, floor: str, comparison: Comparison, verdict: tuple[str, str, bool]) -> Row:
    measured, target, met = verdict
    times, floor_times = median_times(comparison.runs), median_times(comparison.floor_runs)
    return Row(work, measured, target, met, times, floor, floor_times)


def ratio_row(work: str, floor: str, comparison: Comparison, limit: float | None = None) -> Row:
    """Judge how many times longer than the floor the work took."""
    target = f"≤ {limit:g}x" if limit else ""
    met = limit is None or comparison.ratio <= limit
    return timed_row(work, floor, comparison, (f"{comparison.ratio:.2f}x", target, met))


def speedup_row(work: str, floor: str, comparison: Comparison, least: float) -> Row:
    """Judge how many times faster than the floor the work was."""
    speedup = 1 / comparison.ratio
    verdict = (f"{speedup:.1f}x faster", f"≥ {least:g}x faster", speedup >= least)
    return timed_row(work, floor, comparison, verdict)


def memory_row(work: str, megabytes: float, limit: float | None) -> Row:
    target = f"< {limit:g} MB" if limit else ""
    return Row(work, f"{megabytes:.0f} MB", target, limit is None or megabytes < limit)
