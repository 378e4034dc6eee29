import json

import pytest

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

HEADER = 'import { expect, test } from "vitest";'

# Its coverage provider is not even installed.
CONFIG = {
    "include": ["test/*.test.ts"],
    "globalSetup": "./support/global.js",
    "setupFiles": ["./support/each.js"],
    "coverage": {"provider": "istanbul", "include": ["nothing"], "thresholds": {"lines": 100}},
}


def config_file(**options: object) -> str:
    return f"export default {json.dumps({'test': options})};\n"


def check(imports: str, expression: str) -> str:
    return f'{HEADER}\n{imports}\ntest("it works", () => expect({expression}).toBeTruthy());\n'


class TestVitest(PluginContract):
    header = HEADER
    name_option = "--testNamePattern"
    files = project(
        header,
        {
            "package.json": manifest("vitest --coverage", type="module"),
            "vitest.config.js": config_file(**CONFIG),
            "support/global.js": (
                'import fs from "node:fs";\n'
                'export default () => void fs.readFileSync("data/seed.txt");\n'
            ),
            "support/each.js": "globalThis.ready = true;\n",
            "data/seed.txt": "1\n",
        },
    )

    def test_the_likeliest_file_fails_alone(self, recorded: Repo) -> None:
        expect_first_failure_to_stop(recorded, "--no-file-parallelism")

    def test_every_test_depends_on_the_set_up(self, recorded: Repo) -> None:
        for path in ("support/global.js", "support/each.js", "data/seed.txt"):
            recorded.expect_runs([ADD, CLAMP, RATES], flags=[path])


@pytest.mark.parametrize("pool", ["threads", "vmForks"])
def test_without_isolation_each_user_of_a_module_is_seen(repo: Repo, pool: str) -> None:
    reads_rate = check('const { rate } = await import("./" + "rate.js");', "rate === 3")
    record_project(
        repo,
        {
            "package.json": manifest("vitest run", type="module"),
            "vitest.config.js": config_file(pool=pool, isolate=False, maxWorkers=1),
            "rate.txt": "3\n",
            "rate.js": (
                'import fs from "node:fs";\n'
                'export const rate = Number(fs.readFileSync("rate.txt"));\n'
            ),
            "a.test.js": reads_rate,
            "b.test.js": reads_rate,
        },
    )
    for path in ("rate.txt", "rate.js"):
        repo.expect(["a.test.js", "b.test.js"], path)


def test_projects_with_like_names_and_the_imports_that_vite_adds(repo: Repo) -> None:
    record_project(
        repo,
        {
            "package.json": json.dumps({"type": "module"}),
            "vitest.config.js": config_file(projects=["app", "lib/app"]),
            "app/vitest.config.js": config_file(name="dom", environment="happy-dom"),
            "app/page.html": "<p>\n",
            "app/a.test.js": check('import page from "./page.html?raw";', 'page === "<p>\\n"'),
            "lib/app/parts/one.js": "export default 1;\n",
            "lib/app/a.test.js": check(
                'const parts = import.meta.glob("./parts/*.js");', "Object.keys(parts).length < 2"
            ),
        },
    )
    Fault("app/page.html", "p", "b").apply(repo)
    repo.expect(["app/a.test.js"])
    result = repo.testsift("run")
    assert result.code == TESTS_FAILED, str(result)
    assert "Test Files  1 failed (1)" in result.out + result.err

    repo.git("checkout", ".")
    repo.write({"lib/app/parts/two.js": "export default 2;\n"})
    repo.write({"app/b.test.js": check('import two from "../lib/app/parts/two.js";', "two")})
    repo.expect_runs(["lib/app/a.test.js"])
