"""What testsift and test runners leave in the working tree is not a change."""

import json

import pytest

from harness import RUN_ALL
from tiny import COVERAGE, FILES, B, C


def test_the_map_ignores_itself(mapped):
    assert mapped.git("status", "--porcelain") == ""


@pytest.mark.parametrize("name", ["impact.db", "out/maps/main.json"])
def test_map_under_another_name(repo, name):
    repo.start(FILES)
    repo.build_json(COVERAGE, "--map", name)
    repo.sh("echo x >>src/b.x")
    repo.expect(B, "--map", name)


@pytest.mark.parametrize("source", ["reports/cov.json", "reports"])
def test_coverage_that_the_map_was_built_from(repo, source):
    repo.start(FILES)
    repo.write({"reports/cov.json": json.dumps(COVERAGE)})
    repo.build(f"json:{source}")
    repo.sh("echo x >>src/b.x")
    repo.expect(B)


def test_source_code_in_a_coverage_folder_is_still_a_change(repo):
    repo.start(FILES | {"src/cov.json": json.dumps(COVERAGE)})
    repo.build("json:src")
    repo.sh("echo x >>src/b.x")
    repo.expect(B)
    repo.sh("echo x >src/new.x")
    repo.expect(RUN_ALL)


def test_uncommitted_config_counts_only_once_it_differs_from_the_build(repo):
    repo.start(FILES)
    repo.write({".testsift.json": '{"max_age_days": 7}'})
    repo.build_json(COVERAGE)
    repo.expect([])
    repo.write({".testsift.json": '{"max_age_days": 8}'})
    repo.expect(RUN_ALL)


@pytest.mark.parametrize("redirect", [">selected.txt", ">>src/selected.x"])
def test_file_that_stdout_goes_to(mapped, redirect):
    mapped.sh(f'echo x >>src/b.x; "$TESTSIFT" select {redirect}')
    assert mapped.read(redirect.lstrip(">")).splitlines() == B


@pytest.mark.parametrize(
    "litter", [".coverage", ".coverage.host.12.ab", "src/__pycache__/a.pyc", ".pytest_cache/v/ids"]
)
def test_untracked_litter(mapped, litter):
    mapped.write({litter: "x", "src/c.x": "x"})
    mapped.expect(C)


def test_committed_litter_is_a_change(mapped):
    mapped.write({"src/__pycache__/a.pyc": "x"})
    mapped.commit()
    mapped.expect(RUN_ALL)


def test_coverage_settings_are_not_litter(mapped):
    mapped.write({".coveragerc": "[run]\n"})
    mapped.expect(RUN_ALL)


def test_report_in_a_fixture_folder_is_test_data(mapped):
    mapped.write({"junit.xml": "", "tests/__pycache__/a.pyc": ""})
    mapped.expect([])
    mapped.write({"tests/fixtures/junit.xml": ""})
    mapped.expect(RUN_ALL)
