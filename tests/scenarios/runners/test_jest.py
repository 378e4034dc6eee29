import json

from harness import Repo
from runners.contract import TESTS_FAILED, Fault
from runners.javascript import (
    ADD,
    CLAMP,
    RATES,
    PluginContract,
    expect_first_failure_to_stop,
    manifest,
    project,
    record_project,
)

COMPILER = {
    "allowImportingTsExtensions": True,
    "esModuleInterop": True,
    "isolatedModules": True,
    "module": "commonjs",
    "noEmit": True,
    "resolveJsonModule": True,
    "target": "es2022",
}

# Its coverage settings would hide every file.
CONFIG = {
    "preset": "ts-jest",
    "roots": ["test", "src"],
    "globalSetup": "./support/global.js",
    "setupFiles": ["./support/each.js"],
    "collectCoverageFrom": ["nothing/**"],
    "coverageProvider": "v8",
}

SUM = "exports.sum = (a, b) => {\n  return a + b;\n};\nexports.one = () => {\n  return 1;\n};\n"


class TestJest(PluginContract):
    header = ""
    name_option = "--testNamePattern"
    files = project(
        header,
        {
            "package.json": manifest("eslint . && jest --maxWorkers=2", jest=CONFIG),
            "tsconfig.json": json.dumps({"compilerOptions": COMPILER}),
            "support/global.js": (
                'module.exports = () => void require("fs").readFileSync("data/seed.txt");\n'
            ),
            "support/each.js": "globalThis.ready = true;\n",
            "data/seed.txt": "1\n",
        },
    )

    def test_the_likeliest_file_fails_alone(self, recorded: Repo) -> None:
        expect_first_failure_to_stop(recorded, "--maxWorkers=1")

    def test_every_test_depends_on_the_set_up(self, recorded: Repo) -> None:
        for path in ("support/global.js", "support/each.js", "data/seed.txt"):
            recorded.expect_runs([ADD, CLAMP, RATES], flags=[path])


def test_projects_in_band_with_babel_snapshots_and_a_coverage_threshold(repo: Repo) -> None:
    config = {
        "projects": [{"rootDir": "a"}, {"rootDir": "b"}],
        "coverageThreshold": {"global": {"functions": 100}},
    }
    record_project(
        repo,
        {
            "package.json": manifest("jest --runInBand --coverage", jest=config),
            "a/sum.js": SUM,
            "a/sum.test.js": (
                'test("sum", () => expect(require("./sum").sum(1, 2)).toMatchSnapshot());\n'
            ),
            "a/__snapshots__/sum.test.js.snap": (
                "// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\n"
                "exports[`sum 1`] = `3`;\n"
            ),
            "b/one.test.js": 'test("one", () => expect(require("../a/sum").one()).toBe(1));\n',
            "b/text.test.js": (
                'require("../a/sum");\n'
                'const text = require("fs").readFileSync("a/sum.js", "utf8");\n'
                'test("text", () => expect(text).not.toContain("TODO"));\n'
            ),
        },
    )
    assert repo.git("status", "--porcelain") == ""
    repo.expect(["a/sum.test.js"], "a/__snapshots__/sum.test.js.snap")
    Fault("a/sum.js", "a + b", "b + a").apply(repo)
    repo.expect(["a/sum.test.js", "b/text.test.js"])
    repo.testsift("run", check=True)


def test_es_modules_under_a_script_that_replaces_node_options(repo: Repo) -> None:
    script = "NODE_OPTIONS=--experimental-vm-modules jest"
    record_project(
        repo,
        {
            "package.json": manifest(script, type="module", jest={"transform": {}}),
            "sum.js": SUM.replace("exports.", "export const "),
            "sum.test.js": (
                'import { sum } from "./sum.js";\ntest("sum", () => expect(sum(1, 2)).toBe(3));\n'
            ),
            "one.test.js": (
                'import { one } from "./sum.js";\ntest("one", () => expect(one()).toBe(1));\n'
            ),
        },
    )
    Fault("sum.js", "a + b", "a - b").apply(repo)
    repo.expect(["sum.test.js"])
    assert repo.testsift("run").code == TESTS_FAILED


def test_a_type_error_fails_the_tests_that_only_load_its_file(repo: Repo) -> None:
    record_project(
        repo,
        {
            "package.json": manifest("jest", jest={"preset": "ts-jest"}),
            "tsconfig.json": json.dumps({"compilerOptions": {"types": [], "lib": ["es5"]}}),
            "one.ts": "export const one = 1;\nexport function unused(): number {\n  return 2;\n}\n",
            "one.test.ts": (
                'import { one } from "./one";\ndeclare const test: any;\n'
                'test("one", () => void one);\n'
            ),
        },
    )
    Fault("one.ts", "return 2", 'return "2"').apply(repo)
    assert repo.testsift("run").code == TESTS_FAILED
