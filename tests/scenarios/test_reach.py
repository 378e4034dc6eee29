"""Coverage does not see a constant being read, so in each language imports must lead to its tests.

A project is a dict of files. The first holds a constant, and no test touches it. The test `near`
runs the second, which reads the constant, and the test `far` runs the third, which does not.
"""

import json

import pytest

from harness import RUN_ALL


def python(constant, user, line, more=None):
    body = "\n\ndef get():\n    return LIMIT\n"
    files = {constant: "LIMIT = 3\n", user: line + body, "far.py": "LIMIT = 0" + body}
    return files | (more or {})


def script(constant, user, line, more=None, content="export const LIMIT = 3;\n"):
    body = "\nexport function get() {\n  return LIMIT;\n}\n"
    files = {constant: content, user: line + body, "far/far.js": "const LIMIT = 0;" + body}
    return files | (more or {})


def ruby(line):
    body = "\ndef get\n  LIMIT\nend\n"
    return {"lib/a/limits.rb": "LIMIT = 3\n", "lib/a/use.rb": line + body, "far.rb": body}


def java(package, line):
    home, body = "src/main/java/com/", " {\n  int get() {\n    return LIMIT;\n  }\n}\n"
    use = body.replace("LIMIT", "Limits.LIMIT")
    return {
        f"{home}a/Limits.java": "package com.a;\nclass Limits { static int LIMIT = 3; }\n",
        f"{home}{package}/Use.java": f"package com.{package};\n{line}\nclass Use{use}",
        f"{home}far/Far.java": f"package com.far;\nclass Far{body}",
    }


def go(package, line):
    body = "\nfunc Get() int {\n\treturn Limit\n}\n"
    return {
        "limits/limits.go": "package limits\n\nconst Limit = 3\n",
        f"{package}/use.go": f"package {package}\n{line}\n{body}",
        "far/far.go": f"package far\n{body}",
        "go.mod": "module example.com/shop\n\ngo 1.18\n",
    }


def rust(constant, line, more):
    body = "\npub fn get() -> u32 {\n    LIMIT\n}\n"
    files = {constant: "pub const LIMIT: u32 = 3;\n", "app/src/cart.rs": line + body}
    return (
        files
        | {"far/src/lib.rs": body, "far/Cargo.toml": '[package]\nname = "far"\n'}
        | {"Cargo.toml": '[workspace]\nmembers = ["*"]\n'}
        | {"app/Cargo.toml": '[package]\nname = "app"\n', "app/src/lib.rs": "mod cart;\n"}
        | more
    )


def c(header, line, more=None):
    body = "\nint get(void) {\n  return LIMIT;\n}\n"
    files = {header: "#define LIMIT 3\n", "src/use.c": line + body, "src/far.c": body}
    return files | (more or {})


IMPORT = 'import {{ LIMIT }} from "{}";'.format
ALIASES = '{\n  // comment\n  "compilerOptions": {"paths": {"@/*": ["./src/*"]}},\n}'
WORKSPACE = {
    "package.json": '{"workspaces": ["packages/*"]}',
    "packages/core/package.json": '{"name": "@shop/core", "main": "src/index.js"}',
}
PROJECTS = {
    "python absolute": python("a/limits.py", "a/use.py", "from a.limits import LIMIT"),
    "python relative": python("a/limits.py", "a/b/use.py", "from ..limits import LIMIT"),
    "python submodule": python("a/limits.py", "a/use.py", "from . import limits"),
    "python src layout": python("src/a/limits.py", "src/b/use.py", "import a.limits as limits"),
    "python parent": python("a/__init__.py", "use.py", "import a.b", {"a/b.py": ""}),
    "python re-export": python(
        "a/limits.py", "use.py", "from a import LIMIT", {"a/__init__.py": "from .limits import *"}
    ),
    "python lazy": python("limits.py", "use.py", "def load():\n    import limits"),
    "python guarded": python("limits.py", "use.py", "if TYPE_CHECKING:\n    import limits"),
    "python old mac line ends": python("limits.py", "use.py", "# note\rimport limits"),
    "python cycle": python("limits.py", "use.py", "import b", {"b.py": "import use, limits"}),
    "js no extension": script("src/limits.js", "src/use.js", IMPORT("./limits")),
    "js index": script("src/limits/index.js", "src/use.js", IMPORT("./limits")),
    "js require": script("limits.cjs", "src/use.js", 'const { LIMIT } = require("../limits.cjs");'),
    "js dynamic": script("limits.mjs", "use.mjs", 'const LIMIT = await import("./limits.mjs");'),
    "js re-export": script("l.js", "use.js", IMPORT("./all"), {"all.js": 'export * from "./l";'}),
    "js json": script("limits.json", "use.js", IMPORT("./limits.json"), content='{"LIMIT": 3}\n'),
    "js workspace": script("packages/core/src/index.js", "use.js", IMPORT("@shop/core"), WORKSPACE),
    "ts spelt as js": script("src/limits.ts", "src/use.ts", IMPORT("./limits.js")),
    "ts paths": script(
        "src/limits.ts", "src/a/use.tsx", IMPORT("@/limits"), {"tsconfig.json": ALIASES}
    ),
    "ts type only": script(
        "types.ts", "use.ts", 'import type { N } from "./types";', content="export type N = 3;\n"
    ),
    "ruby require": ruby('require "a/limits"'),
    "ruby require_relative": ruby('require_relative "limits"'),
    "java same package": java("a", ""),
    "java import": java("b", "import com.a.Limits;"),
    "java wildcard": java("b", "import com.a.*;"),
    "java static import": java("b", "import static com.a.Limits.LIMIT;"),
    "go same package": go("limits", ""),
    "go import": go("cart", 'import . "example.com/shop/limits"'),
    "rust module": rust(
        "app/src/limits.rs",
        "use crate::limits::LIMIT;",
        {"app/src/lib.rs": "mod cart;\nmod limits;\n"},
    ),
    "rust workspace crate": rust(
        "shop-core/src/lib.rs",
        "use shop_core::LIMIT;",
        {
            "shop-core/Cargo.toml": '[package]\nname = "shop-core"\n',
            "app/Cargo.toml": '[package]\nname = "app"\n'
            '[dependencies]\nshop-core = { path = "../shop-core" }\n',
        },
    ),
    "c beside": c("src/limits.h", '#include "limits.h"'),
    "c include path": c("include/shop/limits.h", "#include <shop/limits.h>"),
    "c through a header": c("src/l.h", '#include "all.h"', {"src/all.h": '#include "l.h"\n'}),
}


def lcov_record(test, path, text):
    """The function at the end of each file ran. Its body is the last line that names the limit."""
    body = text.lower()[: text.lower().rindex("limit")].count("\n") + 1
    return f"TN:{test}\nSF:{path}\nFN:{body - 1},get\nFNDA:1,get\nDA:{body},1\nend_of_record\n"


def start(repo, project, kind="lcov"):
    """Builds the map, and returns the path of the constant's file."""
    constant, user, other = list(project)[:3]
    ran = {"near": user, "far": other}
    reports = {
        "lcov": "".join(lcov_record(test, path, project[path]) for test, path in ran.items()),
        "json": json.dumps({test: [path] for test, path in ran.items()}),
    }
    repo.start(project)
    repo.write({"../report": reports[kind]})
    repo.build(f"{kind}:../report")
    return constant


@pytest.mark.parametrize("project", PROJECTS.values(), ids=PROJECTS)
def test_constant_reaches_the_tests_of_its_importers(repo, project):
    constant = start(repo, project)
    repo.edit(constant, "3", "4")
    repo.expect(["near"])
    repo.git("rm", "--force", constant)
    repo.expect(["near"])


@pytest.mark.parametrize("name", ["python absolute", "js index", "go import", "java import"])
def test_reach_with_lineless_evidence(repo, name):
    constant = start(repo, PROJECTS[name], "json")
    repo.edit(constant, "3", "4")
    repo.expect(["near"])


def test_import_that_was_added_on_main_after_the_map(repo):
    constant = start(repo, PROJECTS["python absolute"])
    repo.git("switch", "main")
    repo.edit("far.py", "LIMIT = 0", "from a.limits import LIMIT")
    repo.commit()
    repo.git("switch", "--force-create", "pr")
    repo.edit(constant, "3", "4")
    repo.expect(["near", "far"])


def test_file_that_nothing_imports_runs_the_suite(repo):
    constant = start(repo, python("limits.py", "use.py", "import os, requests"))
    repo.edit(constant, "3", "4")
    assert constant in repo.expect(RUN_ALL).err


def test_import_that_cannot_be_resolved_widens(repo):
    project = PROJECTS["js no extension"]
    unresolved = {"far/far.js": IMPORT("./generated") + project["far/far.js"]}
    constant = start(repo, project | unresolved)
    repo.edit(constant, "3", "4")
    repo.expect_runs(["near", "far"])


PYTEST_TREE = {
    "limits.py": "LIMIT = 3\n",
    "work.py": "def run():\n    pass\n",
    "tests/near/test_near.py": "def test(): pass\n",
    "tests/far/test_far.py": "def test(): pass\n",
}


@pytest.mark.parametrize(
    "files",
    [
        {"tests/near/test_near.py": "import limits\ndef test(): pass\n"},
        {"tests/near/conftest.py": "import limits\n"},
        {"tests/near/conftest.py": 'pytest_plugins = ["plug"]\n', "plug.py": "import limits\n"},
    ],
    ids=["test file", "conftest", "pytest_plugins"],
)
def test_importing_test_files_are_in_reach_without_coverage_of_their_own(repo, files):
    near, far = "tests/near/test_near.py::test", "tests/far/test_far.py::test"
    repo.start(PYTEST_TREE | files)
    repo.build_json({near: ["work.py"], far: ["work.py"]})
    repo.edit("limits.py", "3", "4")
    repo.expect_runs([near], [far])


def test_edited_test_file_selects_the_test_files_that_import_it(repo):
    tests = {"test_base.py": "", "test_child.py": "from test_base import *\n", "test_far.py": ""}
    repo.start(tests | {"work.py": ""})
    repo.build_json({f"{file}::test": ["work.py"] for file in tests})
    repo.write({"test_base.py": "def test_new(): pass\n"})
    repo.expect(["test_base.py", "test_child.py"])


def test_test_file_that_cannot_be_tied_to_ids_runs_the_suite(repo):
    project = PROJECTS["js no extension"]
    constant = start(repo, project | {"src/a.test.js": IMPORT("./limits")})
    repo.edit(constant, "3", "4")
    repo.expect(RUN_ALL)
