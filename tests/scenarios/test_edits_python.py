"""Edits that fool coverage. The map is from real pytest coverage; a full run supplies the truth."""

import pytest

from harness import FIXTURES, RUN_ALL
from python_projects import failing_tests, map_with_coverage

RENDER = "tests/test_render.py::test_float"
CODES = "tests/test_codes.py::test_sku"
NEW_METHOD = "    def render_int(self, value):\n        return hex(value)\n\n    def render_float"

# The file in src/shop, the old text, the new text, and tests that have no need to run.
SOURCE_EDITS = {
    "body": ("cart.py", "sum(self.items)", "1", [RENDER, "tests/test_cart.py::test_currency"]),
    "constant": ("limits.py", "= 3", "= 4", [RENDER]),
    "constant removed": ("limits.py", "MAX_ITEMS = 3", "", [RENDER]),
    "class attribute": ("cart.py", '"EUR"', '"USD"', [RENDER]),
    "default value": ("cart.py", "quantity=1", "quantity=2", [RENDER]),
    "import": ("cart.py", "import MAX_ITEMS", "import MAX_ITEMS as LIMIT", [RENDER]),
    "indentation": ("cart.py", "        self.items.append", "            self.items.append", []),
    "syntax error": ("cart.py", "sum(self.items)", "sum(self.items", [RENDER]),
    "dedent out of a body": ("cart.py", "items)\n", "items)\n    currency = 0\n", [RENDER]),
    "cached body": ("tax.py", '"fr": 20', '"fr": 21', [RENDER]),
    "session fixture": ("stock.py", '"pear": 0', '"pear": 1', []),
    "body run at import": ("codes.py", "% digits", "% (digits + 1)", [RENDER]),
    "registry": ("codes.py", "@handler\n", "", [RENDER]),
    "commented out": ("codes.py", "@handler", "# @handler", [RENDER]),
    "getattr dispatch": ("render.py", "    def render_float", NEW_METHOD, [CODES]),
    "dataclass default": ("render.py", "= 10", "= 12", [CODES]),
    "lazy import": ("ship.py", '"far": 9', '"far": 8', [RENDER]),
    "child process": ("greet.py", 'return "** shop **"', 'return "shop"', [RENDER]),
    "data file": ("greeting.txt", "hello", "hi", []),
    "parent package": (
        "__init__.py",
        '."""',
        '."""\nfrom . import limits; limits.MAX_ITEMS = 9',
        [],
    ),
}


@pytest.mark.parametrize(("file", "old", "new", "spared"), SOURCE_EDITS.values(), ids=SOURCE_EDITS)
def test_source_edit(pitfalls, file, old, new, spared):
    pitfalls.edit(f"src/shop/{file}", old, new)
    pitfalls.expect_runs(failing_tests(pitfalls), spared)


FILE_EDITS = {
    "test added": ("printf 'def test_new():\n    assert 0\n' >>tests/test_codes.py", [RENDER]),
    "test file added": ("echo 'def test_new(): assert 0' >tests/test_new.py", [RENDER, CODES]),
    "skip lifted": ("sed -i '/mark.skip/d; s/== 0/== 1/' tests/test_cart.py", [RENDER]),
    "module deleted": ("git rm -q src/shop/limits.py", [RENDER]),
    "module renamed": ("git mv src/shop/limits.py src/shop/bounds.py", []),
    "module shadowed": ("mkdir src/shop/limits; touch src/shop/limits/__init__.py", []),
}


@pytest.mark.parametrize(("script", "spared"), FILE_EDITS.values(), ids=FILE_EDITS)
def test_file_edit(pitfalls, script, spared):
    pitfalls.sh(script)
    pitfalls.expect_runs(failing_tests(pitfalls), spared)


def test_comment_selects_the_tests_that_touched_the_file_and_no_reach(pitfalls):
    pitfalls.edit("src/shop/cart.py", "class Cart:", "# Holds prices.\n\nclass Cart:")
    cart = "tests/test_cart.py::"
    pitfalls.expect_runs(
        [f"{cart}test_total", f"{cart}test_full"], [f"{cart}test_currency", RENDER]
    )


def test_hunks_are_read_in_the_lines_of_the_recorded_file(pitfalls):
    """After main's insertion, the class attribute sits on a line number that was in a body."""
    pitfalls.git("switch", "main")
    pitfalls.edit("src/shop/cart.py", "class Cart:", "#\n#\n#\nclass Cart:")
    pitfalls.commit()
    pitfalls.git("switch", "--force-create", "pr")
    pitfalls.edit("src/shop/cart.py", '"EUR"', '"USD"')
    pitfalls.expect_runs(failing_tests(pitfalls), [RENDER])


def test_head_reads_the_edit_from_the_commit(pitfalls):
    pitfalls.edit("src/shop/cart.py", '"EUR"', '"USD"')
    pitfalls.commit()
    pitfalls.git("switch", "main")
    pitfalls.expect_runs(["tests/test_cart.py::test_currency"], [RENDER], ["--head", "pr"])


def test_a_named_file_is_changed_throughout(pitfalls):
    pitfalls.expect_runs(["tests/test_cart.py::test_currency"], [RENDER], ["src/shop/cart.py"])


def test_trust_coverage_stops_at_the_tests_that_touched_the_file(pitfalls):
    pitfalls.write({"../trust.json": '{"trust_coverage": ["*/cart.py"]}'})
    pitfalls.edit("src/shop/cart.py", '"EUR"', '"USD"')
    pitfalls.expect_runs(
        ["tests/test_cart.py::test_total"],
        ["tests/test_cart.py::test_currency"],
        ["--config", "../trust.json"],
    )


def test_new_module_runs_the_suite(pitfalls):
    pitfalls.write({"src/shop/plugin.py": "ENABLED = True\n"})
    pitfalls.expect(RUN_ALL)


def test_tests_that_the_map_cannot_vouch_for_join_any_real_change(repo):
    repo.start({"tests/test_unseen.py": "def test_it():\n    pass\n"}, FIXTURES / "pitfalls")
    map_with_coverage(repo, "--ignore=tests/test_unseen.py")
    repo.write({"README.md": "prose\n"})
    repo.expect([])
    repo.edit("src/shop/render.py", "%.2f", "%.3f")
    unvouched = ["tests/test_unseen.py::test_it", "tests/test_greet.py::test_child_process"]
    repo.expect_runs(unvouched, [CODES])
