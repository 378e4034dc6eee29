"""What must hold for every runner, tried on a small project with the real runner.

A runner's test file subclasses RunnerContract as `TestSomething` and fills in the table. One that
needs more than Python, Go and Node is marked `all_runners`.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import pytest

from harness import Repo, Result
from histories import HISTORY, failing, report

TESTS_FAILED = 1


@dataclass(frozen=True)
class Fault:
    """Replaces `old` with `new` in `path`, or without them deletes the file."""

    path: str
    old: str = ""
    new: str = ""
    breaks: Sequence[str] = ()  # Ids that must be selected.
    spares: Sequence[str] = ()  # Ids that must not be.

    def apply(self, repo: Repo) -> None:
        if self.old:
            repo.edit(self.path, self.old, self.new)
        else:
            (repo.root / self.path).unlink()


def count_run(result: Result) -> int:
    """The number of tests that ran, from the summary."""
    return sum(
        map(int, re.findall(r" ran (?:the whole suite, )?(\d+) (?:of \d+ )?test", result.err))
    )


class RunnerContract:
    files: ClassVar[
        Mapping[str, str]
    ]  # A project that passes, with no testsift config if possible.
    faults: ClassVar[Mapping[str, Fault]]  # By name: body, constant, data, deletion.

    @classmethod
    def prepare(cls, repo: Repo) -> None:
        """Installs what the project needs, after its first commit. It may change `repo.env`."""

    @pytest.fixture(scope="class")
    @classmethod
    def recorded_once(cls, tmp_path_factory: pytest.TempPathFactory) -> Repo:
        repo = Repo(tmp_path_factory.mktemp("runner") / "repo")
        repo.start(cls.files)
        cls.prepare(repo)
        repo.testsift("record", check=True)
        return repo

    @pytest.fixture
    def recorded(self, recorded_once: Repo) -> Iterator[Repo]:
        """The recorded project. It is restored in place, as build folders do not survive a move."""
        yield recorded_once
        recorded_once.git("reset", "--quiet", "--hard")
        recorded_once.git("clean", "--quiet", "--force", "-d")
        (recorded_once.root / HISTORY).unlink(missing_ok=True)

    def test_recording_leaves_the_tree_clean(self, recorded: Repo) -> None:
        assert recorded.git("status", "--porcelain") == ""

    def test_no_change_starts_nothing(self, recorded: Repo) -> None:
        assert recorded.testsift("run", check=True).out == ""

    @pytest.mark.parametrize("name", ["body", "constant", "data", "deletion"])
    def test_a_fault_turns_the_run_red(self, recorded: Repo, name: str) -> None:
        fault = self.faults[name]
        fault.apply(recorded)
        before = recorded.git("status", "--porcelain")
        recorded.expect_runs(fault.breaks, fault.spares)
        result = recorded.testsift("run")
        assert result.code == TESTS_FAILED, str(result)
        assert recorded.git("status", "--porcelain") == before

    def test_failing_fast_blames_only_what_failed(self, recorded: Repo) -> None:
        self.faults["body"].apply(recorded)
        assert recorded.testsift("run", "--shadow").code == TESTS_FAILED
        broken = set(failing(recorded))
        (recorded.root / HISTORY).unlink()
        recorded.write({"Dockerfile": ""})
        result = recorded.testsift("run", "--fail-fast")
        assert result.code == TESTS_FAILED, str(result)
        assert "warning" not in result.err
        assert set() < set(failing(recorded)) <= broken, str(result)

    def test_a_budget_runs_less_and_widens_nothing(self, recorded: Repo) -> None:
        recorded.write({"Dockerfile": ""})
        whole = recorded.testsift("run", check=True)
        result = recorded.testsift("run", "--budget", "1%", check=True)
        assert "whole suite," not in result.err, str(result)
        assert 0 < count_run(result) < count_run(whole), str(result)

    def test_a_shadow_run_and_then_a_quarantined_one(self, recorded: Repo) -> None:
        self.faults["body"].apply(recorded)
        assert recorded.testsift("run", "--shadow").code == TESTS_FAILED
        accuracy = report(recorded, "accuracy")
        assert failing(recorded)
        assert (accuracy["runs"], accuracy["misses"]) == (1, 0)
        assert accuracy["workload"]["seconds"] > 0

        own = recorded.root / ".testsift.json"
        settings = json.loads(own.read_text()) if own.exists() else {}
        recorded.write({"../quarantine.json": json.dumps(settings | {"quarantine": ["*"]})})
        result = recorded.testsift("run", "--config", "../quarantine.json", check=True)
        assert all(f"in quarantine: {test}" in result.err for test in failing(recorded))
        assert "whole suite" not in result.err, str(result)

    def test_a_selection_runs_green_without_widening(self, recorded: Repo) -> None:
        fault = self.faults["body"]
        assert fault.spares, "the scenario is wrong: the body fault must spare a test"
        result = recorded.testsift("run", fault.path, check=True)
        assert "whole suite" not in result.err, str(result)

    def test_a_whole_run_is_green_and_its_shards_add_up(self, recorded: Repo) -> None:
        no_map = ("--map", "../absent.db")
        whole = recorded.testsift("run", *no_map, check=True)
        assert "whole suite" in whole.err, str(whole)
        recorded.write({"Dockerfile": ""})
        for flags in (no_map, ()):
            shards = [
                recorded.testsift("run", "--shard", shard, *flags, check=True)
                for shard in ("1/2", "2/2")
            ]
            assert sum(map(count_run, shards)) == count_run(whole), "".join(map(str, shards))
        assert all(map(count_run, shards)), "the map's durations must give each shard a test"
