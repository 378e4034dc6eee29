"""docs/self-testing.md, with our own config and CMake modules around a program of two functions.

A coverage build of the real one would take ten minutes.
"""

from __future__ import annotations

import json
import sys

from harness import PROJECT, RUN_ALL, TESTSIFT, Repo

OURS = [
    *(".gitignore", ".testsift.json", "CMakePresets.json", "pyproject.toml"),
    *("cmake/Embed.cmake", "cmake/Scenarios.cmake"),
]
SCENARIO = """\
import os, subprocess

def test_it():
    assert subprocess.run([os.environ["TESTSIFT"], {}]).returncode == 0
"""
MINIATURE = {
    "CMakeLists.txt": """\
cmake_minimum_required(VERSION 3.22)
project(miniature LANGUAGES C)
include(cmake/Embed.cmake)
add_library(jobs STATIC lib/jobs.c)
embed_files(jobs "${PROJECT_SOURCE_DIR}/lib/plugin.py")
add_executable(testsift cmd/main.c)
add_executable(unit_tests tests/unit/main.c)
target_link_libraries(testsift jobs)
target_link_libraries(unit_tests jobs)
enable_testing()
add_test(NAME unit COMMAND unit_tests)
include(cmake/Scenarios.cmake)
""",
    "lib/jobs.c": "int pick(void) {\n  return 0;\n}\n\nint rank(void) {\n  return 1 - 1;\n}\n",
    "lib/plugin.py": "",
    "cmd/main.c": "int pick(), rank();\nint main(int n) { return n > 1 ? rank() : pick(); }\n",
    "tests/unit/main.c": "int rank(void);\nint main(void) { return rank(); }\n",
    "tests/scenarios/test_pick.py": SCENARIO.format(""),
    "tests/scenarios/deep/test_rank.py": SCENARIO.format("'rank'"),
    "tests/scenarios/test_docs.py": "def test_it():\n    assert open('docs/page.md').read()\n",
    "tests/scenarios/test_layers.py": "def test_it():\n    assert open('cmd/main.c').read()\n",
    "docs/page.md": "Text\n",
}
UNIT = "unit_tests::unit"
PICK, RANK, DOCS = (f"ctest::{name}.py" for name in ("test_pick", "deep/test_rank", "test_docs"))


def test_each_kind_of_edit_selects_what_the_page_says(repo: Repo) -> None:
    repo.start(MINIATURE | {name: (PROJECT / name).read_text() for name in OURS})
    repo.sh(f'mkdir build; ln -s "{sys.prefix}" build/venv')
    repo.testsift("record", check=True)
    for file, old, new, selection in (
        ("lib/jobs.c", "return 0", "return 2", [PICK]),
        ("lib/jobs.c", "1 - 1", "1 + 1", [RANK, UNIT]),
        ("lib/jobs.c", "int pick", "int more;\nint pick", [PICK, RANK, UNIT]),
        ("lib/plugin.py", "", "x = 1\n", [DOCS, PICK, RANK, UNIT]),
        ("tests/unit/main.c", "return rank", "return !rank", [UNIT]),
        ("tests/scenarios/test_pick.py", "== 0", "== 1", [PICK]),
        ("docs/page.md", "Text", "Other", [DOCS]),
        ("CMakeLists.txt", "miniature", "other", RUN_ALL),
    ):
        repo.edit(file, old, new)
        repo.expect(selection)
        repo.git("restore", ".")

    repo.edit("tests/scenarios/test_pick.py", "== 0", "< 1")
    assert "ran 1 of 4 tests" in repo.testsift("run", check=True).err
    repo.write({"tests/scenarios/test_new.py": "def test_it():\n    assert False\n"})
    result = repo.testsift("run")
    assert (result.code, "test_new.py (Failed)" in result.out) == (1, True), str(result)


def test_ctest_has_every_file_of_scenarios(repo: Repo) -> None:
    listing = repo.run("ctest", "--test-dir", TESTSIFT.parent, "--show-only=json-v1").out
    folder = PROJECT / "tests/scenarios"
    files = {str(file.relative_to(folder)) for file in folder.rglob("test_*.py")}
    assert {test["name"] for test in json.loads(listing)["tests"]} >= {"unit", *files}
