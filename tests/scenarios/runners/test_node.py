import json
import subprocess

from harness import CANNOT_RUN, Repo, clean_environment
from runners.contract import TESTS_FAILED, Fault
from runners.javascript import (
    PluginContract,
    link_packages,
    manifest,
    project,
    record_project,
    spec,
)

HEADER = 'import { test } from "node:test";'
SUM = "export function sum(a, b) {\n  return a + b;\n}\nexport function one() {\n  return 1;\n}\n"
VERSION = subprocess.check_output(["node", "--version"], env=clean_environment(), text=True)
# Node 20 needs the shell to expand this. Later ones would take `[id].test.ts` for a glob.
EVERY_FILE = "test/*.ts" if VERSION.startswith("v20.") else "'test/*.ts'"


class TestNode(PluginContract):
    header = HEADER
    name_option = "--test-name-pattern"
    files = project(
        header, {"package.json": manifest(f"node --import tsx --test {EVERY_FILE}", type="module")}
    )


def test_plain_javascript_with_no_script_and_a_worker_thread(repo: Repo) -> None:
    record_project(
        repo,
        {
            "package.json": json.dumps({"type": "module"}),
            "sum.js": SUM.replace("\n", "\r\n"),
            "job.js": 'import { sum } from "./sum.js";\nprocess.exitCode = sum(1, -1);\n',
            "one.test.js": spec(HEADER, 'import { one } from "./sum.js";', "assert(one());"),
            "thread.test.js": spec(
                HEADER,
                'import { once } from "node:events";\n'
                'import { Worker } from "node:worker_threads";',
                'assert.deepEqual(await once(new Worker("./job.js"), "exit"), [0]);',
            ),
        },
    )
    Fault("sum.js", "return 1", "return 2").apply(repo)
    repo.expect(["one.test.js"])
    Fault("sum.js", "a + b", "a - b").apply(repo)
    repo.expect(["one.test.js", "thread.test.js"])
    assert repo.testsift("run").code == TESTS_FAILED


def test_a_failure_does_not_hide_the_tests_of_a_later_step(repo: Repo) -> None:
    script = "node --test a.test.js && node --test b.test.js"
    repo.start(
        {
            "package.json": manifest(script, type="module"),
            "sum.js": SUM,
            "a.test.js": spec(HEADER, "", "assert(false);"),
            "b.test.js": spec(HEADER, 'import { one } from "./sum.js";', "assert(one());"),
        }
    )
    assert repo.testsift("record").code in (0, TESTS_FAILED)
    repo.expect(["a.test.js", "b.test.js"], "sum.js")


def compiled_project(source_maps: bool) -> dict[str, str]:
    options = {"outDir": "dist", "sourceMap": source_maps, "noCheck": True, "module": "nodenext"}
    imports = 'import { one, sum } from "./sum.js";'
    return {
        ".gitignore": "node_modules\ndist\n",
        "package.json": manifest("tsc && node --test dist/*.test.js", type="module"),
        "tsconfig.json": json.dumps({"compilerOptions": options | {"types": [], "lib": ["es5"]}}),
        "src/sum.ts": SUM,
        "src/one.test.ts": spec(HEADER, imports, "assert(one());"),
        "src/sum.test.ts": spec(HEADER, imports, "assert.equal(sum(1, 2), 3);"),
        "src/other.test.ts": spec(HEADER, "", ""),
    }


def test_compiled_tests_go_by_their_sources(repo: Repo) -> None:
    record_project(repo, compiled_project(source_maps=True))
    Fault("src/sum.ts", "a + b", "a - b").apply(repo)
    repo.expect_runs(["src/sum.test.ts"], ["src/other.test.ts"])
    assert repo.testsift("run").code == TESTS_FAILED


def test_compiled_tests_need_source_maps(repo: Repo) -> None:
    repo.start(compiled_project(source_maps=False))
    link_packages(repo)
    result = repo.testsift("record")
    assert result.code == CANNOT_RUN, str(result)
    assert "write source maps" in result.err, str(result)


def test_a_missing_program_names_the_cure(repo: Repo) -> None:
    repo.start({"package.json": manifest("tsx --test"), "a.test.ts": spec(HEADER, "", "")})
    result = repo.testsift("record")
    assert result.code == CANNOT_RUN, str(result)
    assert "npm install" in result.err, str(result)


def test_a_later_step_of_the_script_is_not_dropped_in_silence(repo: Repo) -> None:
    scripts = {"test": "node --test && eslint . && sh e2e.sh"}
    repo.start({"package.json": json.dumps({"scripts": scripts}), "a.test.js": ""})
    assert "goes on with `sh e2e.sh`, which is not run" in repo.testsift("run", check=True).out
