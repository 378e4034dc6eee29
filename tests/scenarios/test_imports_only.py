"""`build --from imports:DIR`: selection by reach alone, with no coverage."""

import json

import pytest

from harness import CANNOT_RUN, RUN_ALL, Repo


def go_file(package, *imports, code=""):
    lines = [f'import _ "example.com/shop/{path}"\n' for path in imports]
    return f"package {package}\n\n{''.join(lines)}\n{code}"


def go_test(package, *imports):
    return go_file(package, *imports, code='import "testing"\n\nfunc TestIt(t *testing.T) {}\n')


GO_MODULE = {
    "go.mod": "module example.com/shop\n\ngo 1.18\n",
    "README.md": "hello\n",
    "gen/api/api.pb.go": go_file("api"),
    "money/money.go": go_file("money", code="func Zero() int {\n\treturn 0\n}\n"),
    "money/money_test.go": go_test("money"),
    "cart/cart.go": go_file("cart", "money", "gen/api"),
    "cart/cart_test.go": go_test("cart", "internal/fakes"),
    "cart/testdata/cart.md": "cart\n",
    "web/web.go": go_file(
        "web", "cart", code='import _ "embed"\n\n//go:embed page.md\nvar P string\n'
    ),
    "web/page.md": "page\n",
    "web/web_test.go": go_test("web_test", "internal/client"),
    "audit/audit.go": go_file("audit"),
    "audit/audit_test.go": go_test("audit"),
    "internal/fakes/fakes.go": go_file("fakes"),
    "internal/client/client.go": go_file("client"),
}


@pytest.fixture(scope="session")
def go_template(tmp_path_factory):
    template = Repo(tmp_path_factory.mktemp("go") / "repo")
    template.start(GO_MODULE | {".testsift.json": '{"generated": ["gen/"]}'})
    template.build("imports:.")
    return template


@pytest.fixture
def module(repo, go_template):
    return repo.copy_from(go_template)


# A package with no tests is selected too, since `go test` checks that it compiles.
GO_CHANGES = {
    "leaf": ("audit/audit.go", ["./audit"]),
    "transitive": ("money/money.go", ["./money", "./cart", "./web"]),
    "test file": ("money/money_test.go", ["./money"]),
    "imported by a test": ("internal/fakes/fakes.go", ["./internal/fakes", "./cart"]),
    "imported by a _test package": ("internal/client/client.go", ["./internal/client", "./web"]),
    "embedded prose": ("web/page.md", ["./web"]),
    "generated": ("gen/api/api.pb.go", ["./gen/api", "./cart", "./web"]),
    "prose": ("README.md", []),
    "go.mod": ("go.mod", RUN_ALL),
}


@pytest.mark.parametrize(("path", "want"), GO_CHANGES.values(), ids=GO_CHANGES)
def test_go_change(module, path, want):
    module.write({path: module.read(path) + "\nvar Added = 1\n"})
    module.expect(want)
    module.expect(want, "--format", "go")


def test_go_body_edit_selects_the_importers_too(module):
    module.edit("money/money.go", "return 0", "return 1")
    module.expect(["./money", "./cart", "./web"])


def test_go_testdata_is_not_prose(module):
    module.write({"cart/testdata/cart.md": "changed\n"})
    module.expect_runs(["./cart"])


def test_go_new_and_deleted_files(module):
    module.write({"audit/more.go": go_file("audit"), "fresh/fresh_test.go": go_test("fresh")})
    module.expect_runs(["./audit", "./fresh"])
    module.sh("git clean -fdq; git rm -rq audit internal/fakes")
    module.expect(["./cart"], "--format", "go")


def test_go_runs_the_selection(module):
    module.edit("audit/audit_test.go", "{}", "{ t.Fail() }")
    result = module.sh('"$TESTSIFT" select --format go | xargs -r go test -vet=off', check=False)
    assert "FAIL\texample.com/shop/audit" in result.out
    assert "shop/cart" not in result.out


def test_go_summary_counts_the_packages_avoided(module):
    assert (
        "1 of 7 packages, avoiding 6"
        in module.select("--format", "human", "audit/audit.go", check=True).out
    )


def test_generated_code_raises_a_flag(module):
    def codes(path):
        reasons = module.select("--format", "json", path, check=True).json["reasons"]
        return {reason["code"] for reason in reasons}

    assert len(codes("gen/api/api.pb.go") - codes("cart/cart.go")) == 1
    assert "generated" in module.select("gen/api/api.pb.go").err


def test_strict_tells_a_fault_from_prose_and_data(module):
    module.write({"notes.md": "prose\n"})
    module.expect([], "--strict")
    module.write({"settings.cfg": "data\n"})
    module.expect(RUN_ALL, "--strict")
    module.write({"_tools/stray.go": go_file("tools")})
    module.expect(RUN_ALL)
    assert "_tools/stray.go" in module.expect(CANNOT_RUN, "--strict").err


def test_go_workspace(repo):
    files = {"go.work": "go 1.18\n\nuse (\n\t./app\n\t./lib\n)\n"}
    for name, imports in (("lib", []), ("app", ["lib"])):
        files[f"{name}/go.mod"] = f"module example.com/shop/{name}\n\ngo 1.18\n"
        files[f"{name}/{name}.go"] = go_file(name, *imports)
        files[f"{name}/{name}_test.go"] = go_test(name)
    repo.start(files)
    repo.build("imports:.")
    repo.expect(["./app", "./lib"], "lib/lib.go")
    repo.expect(["./app"], "app/app.go")


TREES = {
    "javascript": {
        "lib/base.js": "export function base() {\n  return 1;\n}\n",
        "lib/near.test.js": 'import { base } from "./middle";\n',
        "lib/far.test.js": 'import fs from "node:fs";\nimport react from "react";\n',
        "lib/middle.ts": 'export { base } from "./base";\n',
    },
    "python": {
        "src/lib/base.py": "def base():\n    return 1\n",
        "tests/test_near.py": "from lib.middle import base\n",
        "tests/test_far.py": "import os\nimport pytest\n",
        "src/lib/middle.py": "from .base import base\n",
    },
}
COMPUTED_IMPORTS = {
    "javascript": "await import(`./${name}.js`);\n",
    "python": "import importlib\nimportlib.import_module(name)\n",
}


@pytest.mark.parametrize("language", TREES)
def test_any_edit_selects_its_reach(repo, language):
    base, near, far, _ = TREES[language]
    repo.start(TREES[language])
    repo.build("imports:.")
    repo.edit(base, "1", "2")
    repo.expect([near])
    repo.expect([far], far)


@pytest.mark.parametrize("language", TREES)
def test_computed_import_widens(repo, language):
    base, near, far, _ = TREES[language]
    repo.start(TREES[language] | {far: COMPUTED_IMPORTS[language]})
    repo.build("imports:.")
    repo.edit(base, "1", "2")
    repo.expect_runs([near, far])


def test_imports_merge_with_coverage_of_another_folder(repo):
    repo.start({f"web/{path}": text for path, text in TREES["javascript"].items()} | {"a.x": "a\n"})
    repo.write({"../cov.json": json.dumps({"covered": ["a.x"]})})
    repo.build("imports:web", "json:../cov.json")
    repo.expect(["web/lib/near.test.js"], "web/lib/base.js")
    repo.expect(["covered"], "a.x")


@pytest.mark.parametrize("folder", ["absent", "src", ".."])
def test_folder_with_no_tests(mapped, folder):
    result = mapped.testsift("build", "--from", f"imports:{folder}")
    assert result.code == CANNOT_RUN
    assert folder in result.err


def test_go_package_that_build_tags_leave_out_is_never_selected(repo):
    tagged = "//go:build slow\n\n" + go_test("slow", "audit").replace('"testing"', '"os/exec"')
    repo.start(GO_MODULE | {"slow/slow_test.go": tagged})
    repo.build("imports:.")
    repo.expect(["./audit"], "audit/audit.go")
