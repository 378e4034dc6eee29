"""Usage, the working folder, and output that cannot be written."""

import os
import re
import subprocess

import pytest

from harness import CANNOT_RUN, TESTSIFT
from tiny import B


@pytest.mark.parametrize("command", ["build", "select", "explain", "stats"])
def test_help_needs_no_repository(repo, command):
    assert command in repo.testsift("--help", check=True).out
    assert "--map" in repo.testsift(command, "--help", check=True).out


def test_version(repo):
    assert re.search(r"\d+\.\d+\.\d+", repo.testsift("--version", check=True).out)


@pytest.mark.parametrize(
    ("arguments", "culprit"),
    [
        ("selekt", "selekt"),
        ("select --no-such-flag", "--no-such-flag"),
        ("select --since", "--since"),
        ("select --format yaml", "yaml"),
        ("select --suite absent", "absent"),
        ("select --config absent.json", "absent.json"),
        ("-C absent select", "absent"),
        ("build", "--from"),
        ("build --from cov.json", "cov.json"),
        ("build --from clover:../cov.json", "clover"),
        ("build --from json:absent.json", "absent.json"),
    ],
)
def test_bad_usage_names_the_culprit(mapped, arguments, culprit):
    result = mapped.testsift(*arguments.split())
    assert (result.code, result.out) == (CANNOT_RUN, "")
    assert culprit in result.err


@pytest.mark.parametrize("arguments", ["select", "stats", "build --from json:cov.json"])
def test_outside_a_repository(repo, arguments):
    repo.write({"cov.json": '{"test": ["cov.json"]}'})
    ceiling = {"GIT_CEILING_DIRECTORIES": str(repo.root.parent)}
    result = repo.testsift(*arguments.split(), env=ceiling)
    assert (result.code, result.out) == (CANNOT_RUN, "")
    assert "repository" in result.err


def test_any_folder_of_the_checkout_will_do(mapped):
    mapped.sh("rm -r .testsift; ln -s repo/src ../link")
    mapped.build("json:../../cov.json", cwd="src")
    mapped.sh("echo x >>src/b.x")
    mapped.expect(B)
    mapped.expect(B, cwd="src")
    mapped.expect(B, cwd="../link")
    mapped.expect(B, "-C", "repo", cwd="..")
    assert mapped.testsift("-C", "repo/src", "select", "b.x", cwd="..").lines == B


@pytest.mark.parametrize("arguments", ["select", "select --format json", "stats", "explain"])
def test_full_disk_is_not_success(mapped, arguments):
    result = mapped.sh(f'echo x >>src/b.x; "$TESTSIFT" {arguments} >/dev/full', check=False)
    assert result.code == CANNOT_RUN
    assert "write" in result.err


def test_closed_pipe_is_not_success_and_not_a_signal(mapped):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        command = [TESTSIFT, "select", "src/b.x"]
        done = subprocess.run(command, cwd=mapped.root, env=mapped.env, stdout=pipe)
    assert done.returncode == CANNOT_RUN


def test_unwritable_stderr_does_not_cost_the_selection(mapped):
    assert mapped.sh('"$TESTSIFT" select src/b.x 2>/dev/full').lines == B


def test_colour_appears_on_a_terminal_only(mapped):
    on_terminal = ("python", "-c", "import pty, sys; pty.spawn(sys.argv[1:])")
    command = (TESTSIFT, "select", "--format", "human", "src/b.x")
    mapped.env["TERM"] = "xterm"
    assert "\x1b[" in mapped.run(*on_terminal, *command).out
    assert "\x1b" not in mapped.run(*on_terminal, *command, env={"NO_COLOR": "1"}).out
    piped = mapped.run(*command)
    assert "\x1b" not in piped.out + piped.err
