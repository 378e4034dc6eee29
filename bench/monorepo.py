"""A seeded Python monorepo whose tests really run, and the lines that each of them runs.

Function bodies have no branches, so a test's coverage is the closure of its calls and can be
computed without running anything. One package, `core`, holds the few modules that everything uses.
The others have five layers, each importing the one below it in its own package and in a neighbour.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from random import Random

PACKAGES_PER_SCALE = 200
TEST_FILES_PER_PACKAGE = 10
TESTS_PER_FILE = 10
FILES_PER_TEST = 30
MOST_CALLS_PER_TEST = 4
NEIGHBOURHOOD = 20

DOMAINS = ("billing", "search", "identity", "shipping", "catalog", "ledger", "messaging", "risk")
LAYERS = ("model", "store", "rules", "service", "api")
NOUNS = ("account", "invoice", "order", "payment", "profile", "quota", "report", "session")
VERBS = ("load", "check", "merge", "render", "resolve", "update", "convert", "summarise")
# The lowest layer gives up one module to __init__.py, so a package and its tests are 50 files.
LAYER_NOUNS = (NOUNS[1:], NOUNS, NOUNS, NOUNS, NOUNS)


@dataclass(eq=False)
class File:
    """A source file. Line numbers start at 1."""

    path: str
    lines: list[str] = field(default_factory=list)
    import_time_lines: list[int] = field(default_factory=list)
    functions: list["Function"] = field(default_factory=list)
    imports: list["File"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for line in self.lines)

    @property
    def module(self) -> str:
        return self.path.removeprefix("src/").removesuffix(".py")

    @cached_property
    def alias(self) -> str:
        """The name that importers bind, unique because packages share their modules' names."""
        return self.module.replace("/", "_")

    def declare(self, statement: str) -> None:
        self.lines.append(statement)
        self.import_time_lines.append(len(self.lines))

    def add_imports(self, imported: Sequence["File"]) -> None:
        self.imports += imported
        for other in imported:
            package, name = other.module.split("/")
            self.declare(f"from {package} import {name} as {other.alias}")

    def define(self, signature: str, body: list[str], callees: list["Function"]) -> None:
        self.lines += ["", ""]
        self.declare(f"def {signature}:")
        first = len(self.lines) + 1
        self.lines += [f"    {statement}" for statement in body]
        name = signature.partition("(")[0]
        self.functions.append(Function(self, name, range(first, first + len(body)), callees))


@dataclass(eq=False)
class Function:
    """A function or a test."""

    file: File
    name: str
    body: range
    callees: list["Function"]

    @property
    def test_id(self) -> str:
        return f"{self.file.path}::{self.name}"

    @property
    def call(self) -> str:
        return f"value = {self.file.alias}.{self.name}(value)"

    @cached_property
    def closure(self) -> tuple["Function", ...]:
        """Every function that a call of this one runs, itself first."""
        reached = (function for callee in self.callees for function in callee.closure)
        return (self, *dict.fromkeys(reached))

    def coverage(self) -> dict[File, frozenset["Function"]]:
        by_file: dict[File, list[Function]] = {}
        for function in self.closure:
            by_file.setdefault(function.file, []).append(function)
        return {file: frozenset(functions) for file, functions in by_file.items()}


class Monorepo:
    """10,000 Python files, 20,000 tests and 600,000 test-file pairs for each unit of scale."""

    def __init__(self, packages: int, seed: int) -> None:
        self.files: list[File] = []
        self.tests: list[Function] = []
        self.pairs = 0
        self._random = Random(seed)
        self._packages: list[list[list[File]]] = []

        self._core = [module for layer in self._add_package("core") for module in layer]
        self._popularity = list(accumulate(1 / rank for rank in range(1, len(self._core) + 1)))
        for module in self._core:
            self._write_module(module, [])
        self._add_test_files(self._core)
        for number in range(1, packages):
            self._add_domain(f"{DOMAINS[number % len(DOMAINS)]}{number}")

    def loaded_files(self) -> set[File]:
        """What collecting the tests imports. Every package has a test, so its `__init__` loads."""
        pending = [test.file for test in self.tests]
        pending += [file for file in self.files if file.path.endswith("/__init__.py")]
        loaded: set[File] = set()
        while pending:
            file = pending.pop()
            if file not in loaded:
                loaded.add(file)
                pending += file.imports
        return loaded

    def _add_package(self, name: str) -> list[list[File]]:
        layers = [
            [File(f"src/{name}/{noun}_{layer}.py") for noun in nouns]
            for layer, nouns in zip(LAYERS, LAYER_NOUNS, strict=True)
        ]
        self.files.append(File(f"src/{name}/__init__.py", [f'"""The {name} package."""']))
        self.files += [module for layer in layers for module in layer]
        return layers

    def _add_domain(self, name: str) -> None:
        layers = self._add_package(name)
        self._packages.append(layers)
        for depth, layer in enumerate(layers):
            for module in layer:
                self._write_module(module, list(dict.fromkeys(self._choose_imports(depth))))
        self._add_test_files(layers[-1] + layers[-2])

    def _choose_imports(self, depth: int) -> Iterator[File]:
        random = self._random
        yield from random.choices(self._core, cum_weights=self._popularity, k=random.randint(1, 2))
        if depth > 0:
            yield from random.sample(self._packages[-1][depth - 1], random.randint(2, 4))
            yield random.choice(random.choice(self._packages[-NEIGHBOURHOOD:])[depth - 1])

    def _write_module(self, module: File, imported: list[File]) -> None:
        random = self._random
        module.lines += [f'"""Operations of {module.module}."""', ""]
        module.add_imports(imported)
        module.lines += ["", "# Tuning values."]
        module.declare(f"STEP = {random.randint(2, 99)}")
        module.declare(f"LIMIT = {random.randint(1000, 9999)}")
        for verb in random.sample(VERBS, random.randint(4, 8)):
            called = random.sample(imported, min(len(imported), random.randint(1, 4)))
            callees = [random.choice(other.functions) for other in called]
            body = [f"value = value * STEP + {n}" for n in range(random.randint(2, 9))]
            body += [callee.call for callee in callees]
            module.define(f"{verb}(value)", [*body, "return value % LIMIT"], callees)

    def _add_test_files(self, candidates: list[File]) -> None:
        for subject in self._random.sample(candidates, TEST_FILES_PER_PACKAGE):
            file = File(f"tests/test_{subject.alias}.py")
            file.add_imports([subject])
            self.files.append(file)
            for number in range(TESTS_PER_FILE):
                self._add_test(file, subject, number)

    def _add_test(self, file: File, subject: File, number: int) -> None:
        """Tests make more calls while the suite is short of its average of files per test."""
        shortfall = FILES_PER_TEST * (len(self.tests) + 1) - self.pairs
        callees: list[Function] = []
        touched = {file}
        for callee in self._random.sample(subject.functions, MOST_CALLS_PER_TEST):
            callees.append(callee)
            touched.update(function.file for function in callee.closure)
            if len(touched) >= shortfall:
                break
        body = [f"value = {number}", *(callee.call for callee in callees), "assert value >= 0"]
        file.define(f"test_{callees[0].name}_case_{number}()", body, callees)
        self.tests.append(file.functions[-1])
        self.pairs += len(touched)
