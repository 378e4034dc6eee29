"""Recording with the real pytest. Most cases are ways in which plain coverage misses a test."""

from __future__ import annotations

import sys
from textwrap import dedent
from typing import ClassVar

import pytest

from harness import CANNOT_RUN, Repo
from runners.contract import TESTS_FAILED, Fault, RunnerContract

INI = "[pytest]\npythonpath = .\n"
FAR = "test_far.py::test_far"
FAR_FILES = {
    "pytest.ini": INI,
    "far.py": "def far():\n    return 1\n",
    "test_far.py": "import far\n\ndef test_far():\n    assert far.far() == 1\n",
}
LIB = "def one():\n    return 1\n\ndef two():\n    return 2\n"
ABC = [f"test_it.py::test_{name}" for name in "abc"]


def record(repo: Repo, files: dict[str, str], **options: object) -> None:
    repo.start(FAR_FILES | {name: dedent(text) for name, text in files.items()})
    result = repo.testsift("record", check=True, **options)
    assert "failed" not in result.err, str(result)


def three_tests(header: str, statement: str, parameters: str = "") -> str:
    tests = (f"\ndef test_{name}({parameters}):\n    {statement}\n" for name in "abc")
    return dedent(header) + "".join(tests)


class TestPytest(RunnerContract):
    files: ClassVar = {
        **FAR_FILES,
        "limits.py": "LIMIT = 3\n",
        "rate.txt": "19",
        "cart.py": dedent("""\
            from limits import LIMIT

            def fits(count):
                return count <= LIMIT

            def rate():
                with open("rate.txt") as file:
                    return int(file.read())
            """),
        "test_cart.py": dedent("""\
            import cart

            def test_fits():
                assert cart.fits(3) and not cart.fits(4)

            def test_rate():
                assert cart.rate() == 19
            """),
    }
    FITS, RATE = "test_cart.py::test_fits", "test_cart.py::test_rate"
    faults: ClassVar = {
        "body": Fault("cart.py", "<=", "<", [FITS], [FAR]),
        "constant": Fault("limits.py", "3", "4", [FITS], [FAR]),
        "data": Fault("rate.txt", "19", "20", [RATE], [FAR]),
        "deletion": Fault("limits.py", breaks=[FITS, RATE], spares=[FAR]),
    }


# The cache sits in the test file, so that no sign in lib.py gives it away.
HIDDEN_CACHE = "import lib\nkept = {}\nget = lambda: kept.get(0) or kept.setdefault(0, lib.one())\n"


@pytest.mark.parametrize(
    "options",
    [
        "",
        "-n 2",
        "-n 2 --dist loadgroup",
        "--cov=. --cov-fail-under=100 -x",
        "-p no:cacheprovider --strict-config -W error --import-mode=importlib",
    ],
)
def test_the_order_check_finds_a_cache(repo: Repo, options: str) -> None:
    tests = three_tests(HIDDEN_CACHE, "assert get() == 1")
    record(repo, {"lib.py": LIB, "test_it.py": tests, "pytest.ini": f"{INI}addopts = {options}\n"})
    assert repo.git("status", "--porcelain", "--ignored") == "!! .testsift/"
    repo.edit("lib.py", "return 1", "return 0")
    repo.expect_runs(ABC, [FAR])


@pytest.mark.parametrize("tracer", ["native", "python"])
def test_a_thread_is_credited_to_its_test(repo: Repo, tracer: str) -> None:
    header = "import lib\nfrom concurrent.futures import ThreadPoolExecutor\n"
    tests = three_tests(header, "assert ThreadPoolExecutor().submit(lib.one).result() == 1")
    # Where greenlet is installed, the plug-in does without the tracer of coverage.py.
    repo.write({f"../{tracer}/{'greenlet' if tracer == 'python' else 'other'}.py": ""})
    far_user = "import lib\n\ndef test_two():\n    assert lib.two() == 2\n"
    files = {"lib.py": LIB, "test_it.py": tests, "test_two.py": far_user}
    record(repo, files, env={"PYTHONPATH": str(repo.root.parent / tracer)})
    repo.edit("lib.py", "return 1", "return 0")
    repo.expect_runs(ABC, ["test_two.py::test_two"])


@pytest.mark.parametrize(
    ("parameters", "value"), [("wide", "wide"), ("request", "request.getfixturevalue('wide')")]
)
def test_a_wide_fixture_is_credited_to_every_user(repo: Repo, parameters: str, value: str) -> None:
    conftest = """\
        import pathlib, pytest

        @pytest.fixture(scope="session")
        def wide():
            return pathlib.Path("data.txt").read_text()
        """
    tests = three_tests("", f"assert {value} == 'x'", parameters)
    record(repo, {"conftest.py": conftest, "data.txt": "x", "test_it.py": tests})
    repo.write({"data.txt": "y"})
    repo.expect_runs(ABC)


READERS = {
    "at_import": "TEXT = open('README.md').read()\nread = lambda: TEXT\n",
    "cached": "import functools\nread = functools.cache(lambda: open('README.md').read())\n",
    "package_data": "import pkgutil as p\nread = lambda: p.get_data('far', 'README.md').decode()\n",
}


@pytest.mark.parametrize("reader", READERS)
def test_a_file_that_is_read_is_not_ignored(repo: Repo, reader: str) -> None:
    tests = three_tests("import lib\n", "assert lib.read() == 'x'")
    record(repo, {"lib.py": READERS[reader], "README.md": "x", "test_it.py": tests})
    repo.write({"README.md": "y"})
    repo.expect_runs(ABC)


def test_a_listed_folder_ties_a_test_to_new_files(repo: Repo) -> None:
    tests = three_tests("import os\n", "assert os.listdir('pages') == ['a.md']")
    record(repo, {"pages/a.md": "", "test_it.py": tests})
    repo.write({"pages/b.md": ""})
    repo.expect_runs(ABC)


@pytest.mark.parametrize("load", ["importlib.import_module", "__import__"])
def test_a_computed_import_counts_every_time(repo: Repo, load: str) -> None:
    tests = three_tests("import importlib\n", f"assert {load}('nib'[::-1] + 'ary').SIZE == 1")
    record(repo, {"binary.py": "SIZE = 1\n", "test_it.py": tests})
    repo.edit("binary.py", "1", "2")
    repo.expect_runs(ABC, [FAR])


CHILDREN = {
    "with_its_own_environment": (
        "subprocess.run([sys.executable, '-Bc', 'import lib; 1 / lib.one()'], env={}, check=True)"
    ),
    "forked": "child('fork')",
    "spawned": "child('spawn')",
}
STARTS_CHILDREN = """\
    import multiprocessing, subprocess, sys

    def work():
        assert __import__("lib").one()

    def child(method):
        process = multiprocessing.get_context(method).Process(target=work)
        process.start()
        process.join()
        assert process.exitcode == 0
    """


@pytest.mark.parametrize("child", CHILDREN)
def test_a_python_child_is_measured(repo: Repo, child: str) -> None:
    record(repo, {"lib.py": LIB, "test_it.py": three_tests(STARTS_CHILDREN, CHILDREN[child])})
    repo.edit("far.py", "return 1", "return 0")
    repo.expect_runs([FAR], ABC)
    repo.git("restore", ".")
    repo.edit("lib.py", "return 1", "return 0")
    repo.expect_runs(ABC, [FAR])


UNMEASURED = {
    "shell_script": "subprocess.run(['sh', 'check.sh'])",
    "system": "os.system('sh check.sh')",
    "isolated_python": "subprocess.run([sys.executable, '-I', '-c', ''])",
    "killed_python": "subprocess.run([sys.executable, '-c', 'import os; os.kill(os.getpid(), 9)'])",
}


@pytest.mark.parametrize("child", UNMEASURED)
def test_any_other_child_keeps_its_test_selected(repo: Repo, child: str) -> None:
    tests = three_tests("import os, subprocess, sys\n", UNMEASURED[child])
    record(repo, {"check.sh": "", "test_it.py": tests})
    repo.edit("far.py", "return 1", "return 0")
    repo.expect_runs(ABC)


def test_the_projects_own_sitecustomize_still_runs_in_children(repo: Repo) -> None:
    check = "subprocess.run([sys.executable, '-Bc', 'marker'], env={'PYTHONPATH': 'x'}, check=True)"
    custom = "import builtins\nbuiltins.marker = 1\n"
    tests = three_tests("import subprocess, sys\n", check)
    record(repo, {"x/sitecustomize.py": custom, "test_it.py": tests})
    repo.edit("far.py", "return 1", "return 0")
    repo.expect([FAR])


def test_an_installed_copy_stands_for_its_source(repo: Repo) -> None:
    repo.write({"../site-packages/lib.py": LIB})
    files = {"src/lib.py": LIB, "test_it.py": three_tests("import lib\n", "assert lib.one()")}
    record(repo, files, env={"PYTHONPATH": str(repo.root.parent / "site-packages")})
    repo.edit("src/lib.py", "return 1", "return 0")
    repo.expect_runs(ABC, [FAR])


@pytest.mark.parametrize(
    "text",
    [
        "def test_a():\n    assert False\n",
        "import absent\n\ndef test_a():\n    pass\n",
        "import os\n\ndef test_b():\n    os._exit(0)\n\ndef test_a():\n    pass\n",
    ],
    ids=["fails", "cannot_be_collected", "never_starts"],
)
def test_a_test_that_did_not_pass_stays_selected(repo: Repo, text: str) -> None:
    repo.start({**FAR_FILES, "test_it.py": text})
    repo.testsift("record", check=True)
    repo.edit("far.py", "return 1", "return 0")
    repo.expect_runs(["test_it.py::test_a"])


def test_class_set_up_and_doctests_are_recorded(repo: Repo) -> None:
    tests = """\
        import lib, unittest

        class Case(unittest.TestCase):
            @classmethod
            def setUpClass(cls):
                cls.one = lib.one()

            def test_a(self): assert self.one
            def test_b(self): assert self.one
            def test_c(self): assert self.one
        """
    ini = f"{INI}addopts = --doctest-glob=*.md\n"
    record(repo, {"lib.py": LIB, "test_it.py": tests, "pytest.ini": ini, "a.md": ">>> 1\n1\n"})
    repo.edit("lib.py", "return 1", "return 0")
    repo.expect_runs(["test_it.py::Case::test_b"], [FAR])
    repo.git("restore", ".")
    repo.write({"a.md": ">>> 1\n2\n"})
    assert repo.testsift("run").code == TESTS_FAILED


def test_a_crashed_xdist_worker_costs_only_its_test(repo: Repo) -> None:
    crash = "import os\n\ndef test_a():\n    os.kill(os.getpid(), 9)\n"
    repo.start({**FAR_FILES, "pytest.ini": f"{INI}addopts = -n 2\n", "test_it.py": crash})
    assert "1 test failed or stopped short" in repo.testsift("record", check=True).err


def test_a_new_parameter_runs(repo: Repo) -> None:
    tests = """\
        import lib, pytest

        @pytest.mark.parametrize("word", lib.words())
        def test_word(word):
            assert word != "bad"
        """
    words = "def words():\n    return ['a b', \"it's\", 'x::[y]', 'two\\nlines']\n"
    record(repo, {"lib.py": words, "test_it.py": tests})
    repo.edit("lib.py", "['a b'", "['bad', 'a b'")
    result = repo.testsift("run")
    assert result.code == TESTS_FAILED, str(result)
    assert "1 failed, 4 passed" in result.out


def test_a_coverage_threshold_does_not_fail_a_selection(repo: Repo) -> None:
    ini = f"{INI}addopts = --cov=. --cov-fail-under=100\n"
    record(repo, {"lib.py": LIB, "pytest.ini": ini})
    repo.testsift("run", "far.py", check=True)


def test_a_file_that_pytest_leaves_alone_is_not_run(repo: Repo) -> None:
    ini = f"{INI}addopts = --ignore=manual\n"
    record(repo, {"pytest.ini": ini, "manual/test_m.py": "def test_m():\n    assert False\n"})
    assert "whole suite" not in repo.testsift("run", "far.py", check=True).err


def test_a_missing_pytest_comes_with_its_install_command(repo: Repo) -> None:
    repo.start(FAR_FILES)
    repo.run(sys.executable, "-m", "venv", "--without-pip", "../bare")
    result = repo.testsift("record", env={"PATH": f"{repo.root.parent}/bare/bin:/usr/bin:/bin"})
    assert result.code == CANNOT_RUN
    assert "python -m pip install pytest" in result.err
