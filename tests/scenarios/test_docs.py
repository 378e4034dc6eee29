"""The docs' links lead somewhere, and their commands are ones that the program takes."""

from __future__ import annotations

import re
import shlex
from pathlib import Path

from harness import PROJECT, Repo
from usage import commands_of, every_command, flags_of

DOCS = sorted(PROJECT.glob("docs/*.md"))
PAGES = [*PROJECT.glob("*.md"), *DOCS, *PROJECT.glob("examples/*/README.md")]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def prose_of(page: Path) -> str:
    return FENCED.sub("", page.read_text())


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def calls_in(page: Path) -> list[list[str]]:
    """The arguments of each call in a block of code, with 1 for the counts `N` and `M`."""
    code = [block for language, block in FENCED.findall(page.read_text()) if language == "sh"]
    code += re.findall(r"^    (.*)", prose_of(page), re.MULTILINE)
    text = "\n".join(code).replace("\\\n", " ")
    lines = re.findall(r"^\s*(?:if |build/)?testsift ([^#;|>\n]*)", text, re.MULTILINE)
    return [shlex.split(re.sub(r" [NM]\b", " 1", line)) for line in lines]


def long_flags(command: str) -> set[str]:
    return {flag for flag in flags_of(command) if flag.startswith("--")}


def test_links_resolve() -> None:
    links = [(page, to) for page in PAGES for to in re.findall(r"\]\(([^):]+)\)", prose_of(page))]
    assert len(links) > 100
    for page, link in links:
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), f"{page}: {link}"
        assert not anchor or anchor in anchors_of(target), f"{page}: {link}"


def test_the_readme_lists_every_page() -> None:
    table = (PROJECT / "README.md").read_text().partition("\n## Docs\n")[2]
    assert [page.name for page in DOCS if f"(docs/{page.name})" not in table] == []


def test_every_call_parses(repo: Repo) -> None:
    """Outside a repository, a call that parses stops before it does anything."""

    def parses(call: list[str]) -> bool:
        ceiling = {"GIT_CEILING_DIRECTORIES": str(repo.root.parent)}
        return "testsift --help" not in repo.testsift(*call, env=ceiling).err

    assert not parses(["select", "--no-such-flag"])
    calls = [call for page in PAGES for call in calls_in(page)]
    assert len(calls) > 20
    assert [call for call in calls if not parses(call)] == []


def test_commands_in_the_text_have_the_options_shown() -> None:
    names = "|".join(sorted(every_command()[1:], key=len, reverse=True))
    for page in PAGES:
        for command, rest in re.findall(rf"`(?:testsift )?({names}) ([^`\n]*)`", prose_of(page)):
            flags = {word for word in rest.partition("-- ")[0].split() if word.startswith("-")}
            assert flags <= flags_of(command), f"{page}: {command} {rest}"


def test_the_reference_lists_every_command_with_its_options() -> None:
    text = (PROJECT / "docs/commands.md").read_text()
    rows = re.findall(r"^\| `([a-z ]+)` \|([^|]*)\|", text.partition("\n## ")[0], re.MULTILINE)
    common = long_flags("")
    assert {command: set(re.findall(r"--[\w-]+", cell)) for command, cell in rows} == {
        command: long_flags(command) - common
        for command in every_command()
        if not commands_of(command)
    }
    assert [flag for flag in common if f"`{flag}" not in text] == []
