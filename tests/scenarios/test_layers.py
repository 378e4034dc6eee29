"""The layers in docs/architecture.md, the links in CMake and the #include lines all agree."""

from __future__ import annotations

import re

from harness import PROJECT

SHARED_WITH_COMPANION = "lib/rank/protocol.h"


def documented_layers() -> dict[str, int]:
    text = (PROJECT / "docs/architecture.md").read_text()
    rows = re.findall(r"^(\d+)\. (`.*)", text, re.MULTILINE)
    return {folder: int(layer) for layer, row in rows for folder in re.findall(r"`(\S+)/`", row)}


def links() -> dict[str, set[str]]:
    """For each folder, the folders whose targets its own links directly."""
    scripts = [PROJECT / "CMakeLists.txt", *PROJECT.glob("cmake/*.cmake")]
    text = "".join(script.read_text() for script in scripts)
    folders = dict(re.findall(r"^\s*add_job\((\w+) ([\w/]+)", text, re.MULTILINE))
    folders |= {"testsift": "cmd", "testsift-companion": "companion"}
    linked: dict[str, set[str]] = {folder: set() for folder in folders.values()}
    for target, words in re.findall(r"(?:add_job|target_link_libraries)\((\S+) ([^)]*)", text):
        if target in folders:
            others = {folders[word] for word in words.split() if word in folders}
            linked[folders[target]] |= others - {folders[target]}
    return linked


def test_a_folder_links_only_lower_layers() -> None:
    layers, linked = documented_layers(), links()
    assert layers.keys() == linked.keys(), "list each folder under Layers in docs/architecture.md"
    assert [(a, b) for a in linked for b in linked[a] if layers[b] >= layers[a]] == []


def test_a_folder_includes_only_what_it_links() -> None:
    linked = links()

    def reach(folder: str) -> set[str]:
        return {folder}.union(*map(reach, linked[folder]))

    for folder in linked:
        allowed = tuple(f"{other}/" for other in reach(folder))
        if folder == "companion":
            allowed += (SHARED_WITH_COMPANION,)
        sources = [*(PROJECT / folder).rglob("*.cpp"), *(PROJECT / folder).rglob("*.h")]
        assert sources
        for source in sources:
            for header in re.findall(r'^#include "(.*)"', source.read_text(), re.MULTILINE):
                assert header.startswith(allowed), f"{source} includes {header}"
