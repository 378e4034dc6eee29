"""One small project for the five JavaScript runners, and what their plug-in must see in it."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any, ClassVar

import pytest

from harness import PROJECT, Repo
from runners.contract import TESTS_FAILED, Fault, RunnerContract

PACKAGES = PROJECT / "tests" / "javascript" / "node_modules"
RUNTIMES = PROJECT / "tests" / "javascript" / "runtimes" / "node_modules"

ADD = "test/add.test.ts"
CLAMP = "test/[id].test.ts"
RATES = "test/rates.test.ts"
LOADER = "test/loader.test.ts"
CHILD = "test/child.test.ts"

# The interface and the wide characters put V8's offsets out of step with the file's bytes.
CALC = """\
import { LIMIT } from "./limits.ts";

export interface Pair {
  left: number; // é😀é😀é😀é😀é😀é😀é😀é😀
  right: number;
}

export function add(pair: Pair): number {
  return pair.left + pair.right;
}

/* istanbul ignore next */ /* v8 ignore next 9 */
export function clamp(value: number): number {
  if (value > LIMIT) {
    return LIMIT;
  }
  return value;
}
"""

SOURCES = {
    ".gitignore": "node_modules\n",
    "src/calc.ts": CALC,
    "src/limits.ts": "export const LIMIT = 10;\n",
    "src/plugins/upper.ts": "export default (text: string) => text.toUpperCase();\n",
    "src/tool.cjs": "function answer() {\n  return 42;\n}\nconsole.log(answer());\n",
    "data/rate.txt": "3\n",
    "data/names.json": '{ "plugin": "upper" }\n',
    "data/cases/one.txt": "1\n",
}

# By test file: its imports, and the body of its one test.
BODIES = {
    ADD: ('import { add } from "../src/calc.ts";', "assert.equal(add({ left: 1, right: 2 }), 3);"),
    CLAMP: ('import { clamp } from "../src/calc.ts";', "assert.equal(clamp(99), 10);"),
    RATES: (
        'import { readdirSync, readFileSync } from "node:fs";',
        'assert.equal(readFileSync("data/rate.txt", "utf8"), "3\\n");\n'
        '  assert.equal(readdirSync("data/cases").length, 1);',
    ),
    LOADER: (
        'import names from "../data/names.json" with { type: "json" };',
        'const path = "../src/plugins/" + names.plugin + ".ts";\n'
        '  assert.equal((await import(path)).default("a"), "A");',
    ),
    CHILD: (
        'import { execFileSync } from "node:child_process";',
        'assert.equal(String(execFileSync("node", ["src/tool.cjs"])).trim(), "42");',
    ),
}


def spec(header: str, imports: str, body: str) -> str:
    """A test file. `header` brings `test` into scope."""
    return (
        f'{header}\nimport assert from "node:assert";\n{imports}\n\n'
        f'test("it works", async () => {{\n  {body}\n}});\n'
    )


def project(header: str, files: Mapping[str, str]) -> dict[str, str]:
    tests = {name: spec(header, *parts) for name, parts in BODIES.items()}
    return {**SOURCES, **tests, **files}


def manifest(script: str, **sections: Any) -> str:
    return json.dumps({"scripts": {"test": script}, **sections})


def link_packages(repo: Repo) -> None:
    assert PACKAGES.is_dir(), "the runners are not installed: scripts/npm tests/javascript"
    (repo.root / "node_modules").symlink_to(PACKAGES)
    repo.env["NO_COLOR"] = "1"


def record_project(repo: Repo, files: Mapping[str, str]) -> None:
    repo.start({".gitignore": "node_modules\n", **files})
    link_packages(repo)
    repo.testsift("record", check=True)


def expect_first_failure_to_stop(recorded: Repo, one_at_a_time: str) -> None:
    """Left alone, neither runner starts with this file, which is the smallest."""
    recorded.edit("src/calc.ts", "return LIMIT", "return 0")
    recorded.write({"Dockerfile": ""})
    result = recorded.testsift("run", "--fail-fast", "--", one_at_a_time)
    assert result.code == TESTS_FAILED, str(result)
    assert "stopped after 1 test" in result.err, str(result)


def common_faults(spared_by_body: str) -> dict[str, Fault]:
    return {
        "body": Fault("src/calc.ts", "return LIMIT", "return 0", [CLAMP], [spared_by_body]),
        "constant": Fault("src/limits.ts", "10", "11", [CLAMP], [RATES]),
        "data": Fault("data/rate.txt", "3", "4", [RATES], [ADD]),
        "deletion": Fault("src/limits.ts", breaks=[ADD, CLAMP], spares=[RATES]),
    }


HIDDEN_TIES = {
    "json import": Fault("data/names.json", "upper", "lower", [LOADER], [ADD]),
    "computed import": Fault("src/plugins/upper.ts", "toUpper", "toLower", [LOADER], [ADD]),
    "child process": Fault("src/tool.cjs", "42", "43", [CHILD], [ADD]),
}


class JavaScriptContract(RunnerContract):
    @pytest.mark.parametrize("name", HIDDEN_TIES)
    def test_sees_what_no_import_statement_shows(self, recorded: Repo, name: str) -> None:
        fault = HIDDEN_TIES[name]
        fault.apply(recorded)
        recorded.expect_runs(fault.breaks, fault.spares)

    def test_a_new_file_selects_the_test_that_lists_its_folder(self, recorded: Repo) -> None:
        recorded.write({"data/cases/two.txt": "2\n"})
        recorded.expect_runs([RATES])


class TracedContract(JavaScriptContract):
    """Deno and Bun, whose evidence names files but no lines."""

    # Both look for files in the root, so one that comes or goes anywhere selects every test.
    faults = common_faults(spared_by_body=RATES) | {
        "deletion": Fault("src/limits.ts", breaks=[ADD, CLAMP])
    }

    @classmethod
    def prepare(cls, repo: Repo) -> None:
        assert RUNTIMES.is_dir(), "not installed: scripts/npm tests/javascript/runtimes"
        repo.env["PATH"] = os.pathsep.join([str(RUNTIMES / ".bin"), repo.env["PATH"]])
        repo.env["DENO_DIR"] = str(repo.root.parent / "deno")
        repo.env["DENO_NO_UPDATE_CHECK"] = "1"


class PluginContract(JavaScriptContract):
    """Jest, Vitest and node:test."""

    faults = common_faults(spared_by_body=ADD)
    header: ClassVar[str]
    name_option: ClassVar[str]  # Runs only the tests whose names fit.

    @classmethod
    def prepare(cls, repo: Repo) -> None:
        link_packages(repo)

    def test_runs_exactly_the_selected_files(self, recorded: Repo) -> None:
        """ADD would fail, and the name of CLAMP is no pattern for it to fit."""
        recorded.edit("src/calc.ts", "pair.left + pair.right", "0")
        recorded.testsift("run", CLAMP, check=True)

    def test_a_selected_helper_does_not_widen_the_run(self, recorded: Repo) -> None:
        recorded.write({"other/stray.test.ts": 'throw new Error("not one of the tests");\n'})
        result = recorded.testsift("run", check=True)
        assert "whole suite" not in result.err, str(result)

    def test_forwards_arguments(self, recorded: Repo) -> None:
        self.faults["body"].apply(recorded)
        recorded.testsift("run", "--", f"{self.name_option}=no such test", check=True)

    def test_doubtful_files_always_run(self, repo: Repo) -> None:
        def starts(call: str) -> str:
            return spec(self.header, 'import * as children from "node:child_process";', call)

        doubtful = {
            "test/unloadable.test.ts": 'import "./absent.ts";\n',
            "test/skips.test.ts": spec(self.header, 'test.skip("later", () => {});', ""),
            "test/shell.test.ts": starts('children.execSync("cat data/rate.txt");'),
            "test/kills.test.ts": starts(
                'children.spawn("node", ["-e", "setTimeout(() => {}, 9e3)"]).kill("SIGKILL");'
            ),
        }
        unneeded = (ADD, LOADER, CHILD)
        files = {name: text for name, text in self.files.items() if name not in unneeded}
        repo.start(files | doubtful)
        self.prepare(repo)
        assert repo.testsift("record").code in (0, TESTS_FAILED)
        self.faults["body"].apply(repo)
        repo.expect_runs([CLAMP, *doubtful], [RATES])
