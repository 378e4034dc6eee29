import json
from typing import ClassVar

import pytest

from harness import CANNOT_RUN, Repo
from runners.contract import TESTS_FAILED, Fault, RunnerContract

SUITE = {"name": "shell", "runner": "generic", "root": "app", "command": "sh"}


class TestGeneric(RunnerContract):
    files: ClassVar = {
        ".testsift.json": json.dumps({"suites": [{**SUITE, "list": "ls t/*.sh"}]}),
        "app/limits.sh": "limit=3\n",
        "app/cart.sh": '. ./limits.sh\nfits() { [ "$1" -le "$limit" ]; }\n',
        "app/t/fits.sh": ". ./cart.sh\nfits 3 && ! fits 4\n",
        "app/t/it's rate.sh": "grep -q 19 ../rate.txt\n",
        "rate.txt": "19\n",
    }
    FITS, RATE = "app/t/fits.sh", "app/t/it's rate.sh"
    faults: ClassVar = {
        "body": Fault("app/cart.sh", "-le", "-lt", [FITS], [RATE]),
        "constant": Fault("app/limits.sh", "3", "4", [FITS], [RATE]),
        "data": Fault("rate.txt", "19", "20", [RATE], [FITS]),
        "deletion": Fault("app/limits.sh", breaks=[FITS]),
    }


def test_patterns_can_take_the_place_of_a_list(repo: Repo) -> None:
    config = json.dumps({"suites": [{**SUITE, "tests": ["app/t/*.sh"]}]})
    repo.start({**TestGeneric.files, ".testsift.json": config})
    repo.testsift("record", check=True)
    repo.edit("rate.txt", "19", "20")
    repo.expect([TestGeneric.RATE])


def test_a_file_that_the_list_comes_from_runs_the_suite(repo: Repo) -> None:
    suite = {"name": "a", "runner": "generic", "command": "sh -c", "list": "cat cases"}
    repo.start({".testsift.json": json.dumps({"suites": [suite]}), "cases": "grep true cases\n"})
    repo.testsift("record", check=True)
    repo.write({"cases": "grep true cases\nfalse\n"})
    assert repo.testsift("run").code == TESTS_FAILED


@pytest.mark.parametrize(
    ("keys", "message"), [({}, 'needs a "command"'), ({"list": "exit 7"}, "cannot list the tests")]
)
def test_a_suite_that_cannot_be_listed_is_refused(repo: Repo, keys: dict, message: str) -> None:
    repo.start({**TestGeneric.files, ".testsift.json": json.dumps({"suites": [SUITE | keys]})})
    result = repo.testsift("record")
    assert result.code == CANNOT_RUN
    assert message in result.err
