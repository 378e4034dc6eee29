"""The help, and the man page and completions that are made from it, in man and the real shells."""

from __future__ import annotations

import os
import pty
import re
import select
import subprocess
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pytest

from harness import Repo
from usage import commands_of, every_command, flags_of, help_of

# Each reads the completions from its usual kind of place. Ctrl-T prints the line and empties it.
START = {
    "bash": (
        "bash --noprofile --rcfile ../bashrc -i",
        """PS1=; source ../completions/testsift
        bind 'set completion-query-items 0'; bind 'set page-completions off'
        bind '"\\C-l": possible-completions'
        show() { echo "<<$READLINE_LINE>>"; READLINE_LINE=; }; bind -x '"\\C-t": show'""",
    ),
    "zsh": (
        "env ZDOTDIR=.. zsh --no-globalrcs -i",
        """PS1=; fpath=(${PWD:h}/completions $fpath); autoload compinit; compinit -u -D
        LISTMAX=999; bindkey -e; bindkey '^L' list-choices
        show() { zle -I; print -r "<<$BUFFER>>"; BUFFER=; }; zle -N show; bindkey '^T' show""",
    ),
}


class Terminal:
    """An interactive bash or zsh."""

    def __init__(self, repo: Repo, shell: str) -> None:
        command, settings = START[shell]
        repo.write({"../bashrc": settings, "../.zshrc": settings})
        self._keys, device = pty.openpty()
        size = {"TERM": "vt100", "COLUMNS": "300", "LINES": "200", "HISTFILE": "/dev/null"}
        self._shell = subprocess.Popen(
            ["setsid", "--ctty", *command.split()],
            cwd=repo.root,
            env=repo.env | size,
            stdin=device,
            stdout=device,
            stderr=device,
        )
        os.close(device)
        self._read_until(r"\x1b\[\?2004h")  # The line editor is ready.

    def close(self) -> None:
        os.close(self._keys)
        self._shell.kill()
        self._shell.wait()

    def _read_until(self, pattern: str) -> str:
        shown = ""
        while not re.search(pattern, shown):
            assert select.select([self._keys], [], [], 60)[0], f"stuck after {shown!r}"
            shown += os.read(self._keys, 65536).decode(errors="replace")
        return shown

    def _type(self, keys: str) -> str:
        os.write(self._keys, f"{keys}\x14".encode())
        return self._read_until(r"(?s)<<.*>>.*" + ("" if "zsh" in self._shell.args else r"\n"))

    def completed(self, line: str) -> str:
        return re.findall(r"<<(.*)>>", self._type(line + "\t"))[-1].strip()

    def offers(self, line: str) -> set[str]:
        return set(re.findall(r"[\w-]+", re.sub(r"\x1b\[[\d;?]*\w", " ", self._type(line + "\f"))))


class Fish:
    def __init__(self, repo: Repo) -> None:
        self._repo = repo

    def close(self) -> None:
        pass

    def _candidates(self, line: str) -> list[str]:
        script = "set -p fish_complete_path ../completions; complete -C $argv[1]"
        result = self._repo.run("fish", "--no-config", "-c", script, line)
        assert result.err == ""
        return [entry.partition("\t")[0] for entry in result.lines]

    def completed(self, line: str) -> str:
        start, _, word = line.rpartition(" ")
        found = [candidate for candidate in self._candidates(line) if candidate.startswith(word)]
        return (f"{start} {found[0]}" if len(found) == 1 else line).strip()

    def offers(self, line: str) -> set[str]:
        return set(self._candidates(line))


@pytest.fixture(params=["bash", "zsh", "fish"])
def shell(request: pytest.FixtureRequest, repo: Repo, tmp_path: Path) -> Iterator[Terminal | Fish]:
    repo.start({"reports/unit.lcov": "", "report.txt": "", "select.py": ""})
    name = {"bash": "testsift", "zsh": "_testsift", "fish": "testsift.fish"}[request.param]
    script = repo.testsift("--generate", request.param, check=True).out
    repo.write({f"../completions/{name}": script})
    (tmp_path / "completions/bin").mkdir()
    (tmp_path / "completions/bin/testsift").symlink_to(repo.env["TESTSIFT"])
    repo.env |= {"HOME": str(tmp_path), "PATH": f"{tmp_path}/completions/bin:{repo.env['PATH']}"}
    with closing(Fish(repo) if request.param == "fish" else Terminal(repo, request.param)) as it:
        yield it


def test_tab_completes_commands_options_and_values(shell: Terminal | Fish) -> None:
    for case in (
        "testsift sel|ect",
        "testsift history acc|uracy",
        "testsift -C build sta|ts",
        "testsift --map=x.db sta|ts",
        "testsift run --fail|-fast",
        "testsift run --suite history --fail|-fast",
        "testsift run --str|",
        "testsift select --format mark|down",
        "testsift select --format=mark|down",
        "testsift stats --format mark|",
        "testsift select --strict --since ma|in",
        "testsift select --suite sel|",
        "testsift select --strict sel|ect.py",
        "testsift history import --shadow reports/u|nit.lcov",
        "testsift build --root rep|orts/",
        "testsift build --from lc|ov:",
        "testsift build --from lcov:reports/u|nit.lcov",
    ):
        assert shell.completed(case.partition("|")[0]) == case.replace("|", "")


def test_every_command_and_option_is_offered(shell: Terminal | Fish) -> None:
    for command in every_command():
        line = f"testsift {command} "
        assert flags_of(command) <= shell.offers(line + "-"), command
        if commands_of(command):
            assert set(commands_of(command)) <= shell.offers(line), command


def test_the_man_page_has_all_of_the_help(repo: Repo) -> None:
    repo.write({"testsift.1": repo.testsift("--generate", "man", check=True).out})
    wide = {"MANWIDTH": "1000", "LC_ALL": "C.UTF-8"}
    page = repo.run("man", "--warnings", "--local-file", "testsift.1", env=wide)
    assert page.err == ""
    words = " ".join(page.out.split())
    for command in every_command()[1:]:
        for entry in re.split(r"\n(?=  \S)|\n\n.*:\n|\n\n(?:Usage: )?", help_of(command)):
            assert " ".join(entry.split()) in words or commands_of(command)


def test_help_fits_a_terminal() -> None:
    assert "history import" in every_command()
    for command in every_command():
        assert max(map(len, help_of(command).splitlines())) <= 80, command
