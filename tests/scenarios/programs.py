"""Generates small Python programs in which coverage is misleading, and edits to them.

Module N offers `get()`, which adds a number of its own to values from earlier modules. It holds
that number in one of the SHAPES and fetches the others by one of the ROUTES. Tests pin the values,
so changing any number breaks exactly the tests that depend on it.
"""

from __future__ import annotations

import random
from dataclasses import dataclass, field

# SUM is the expression that a module computes: its own number plus what it fetches.
SHAPES = {
    "body": "def get():\n    return SUM\n",
    "constant": "VALUE = SUM\n\ndef get():\n    return VALUE\n",
    "bare constant": "VALUE = SUM\nget = VALUE.conjugate\n",
    "default": "def get(value=SUM):\n    return value\n",
    "class attribute": "class Box:\n    value = SUM\n\ndef get():\n    return Box.value\n",
    "run at import": "def make():\n    return SUM\n\nVALUE = make()\nget = lambda: VALUE\n",
    "closure": "def make():\n    value = SUM\n    return value.conjugate\n\nget = make()\n",
    "cache": "import functools\n\n@functools.cache\ndef get():\n    return SUM\n",
    "cached callee": (
        "from functools import lru_cache\n\ndef make():\n    return SUM\n\n"
        "@lru_cache(maxsize=1)\ndef get():\n    return make()\n"
    ),
    "memo": (
        "MEMO = {}\n\ndef get():\n    if not MEMO:\n        MEMO[0] = SUM\n    return MEMO[0]\n"
    ),
    "global": (
        "value = None\n\ndef make():\n    return SUM\n\n"
        "def get():\n    global value\n    if value is None:\n        value = make()\n"
        "    return value\n"
    ),
    "singleton": (
        "class One:\n    only = None\n\n    def __init__(self):\n        self.value = SUM\n\n"
        "    @classmethod\n    def instance(cls):\n        if cls.only is None:\n"
        "            cls.only = cls()\n        return cls.only\n\n"
        "def get():\n    return One.instance().value\n"
    ),
}

# What to put at the top of a file, and the expression that then calls the module's `get`.
ROUTES = {
    "import": ("import app.{0}\n", "app.{0}.get()"),
    "from": ("from app.{0} import get as get_{0}\n", "get_{0}()"),
    "submodule": ("from app import {0}\n", "{0}.get()"),
    "re-export": ("from app.via_{0} import get as via_{0}\n", "via_{0}()"),
    "lazy": ("def lazy_{0}():\n    from app.{0} import get\n    return get()\n", "lazy_{0}()"),
}
FIXTURE = '@pytest.fixture(scope="{scope}")\ndef value():\n    return {call}\n'


@dataclass(frozen=True)
class Edit:
    path: str
    old: str
    new: str


@dataclass
class Program:
    files: dict[str, str] = field(default_factory=dict)
    edits: list[Edit] = field(default_factory=list)  # At most one to a file.


def generate(seed: int) -> Program:
    chance = random.Random(seed)
    program = Program({"pytest.ini": "[pytest]\npythonpath = src\n", "src/app/__init__.py": ""})
    values: dict[str, int] = {}
    for index, shape in enumerate(chance.sample(list(SHAPES.values()), len(SHAPES))):
        add_module(program, f"m{index}", shape, values, chance)
    for name, value in values.items():
        for copy in range(chance.randint(1, 2)):
            program.files[f"tests/test_{name}_{copy}.py"] = tests_of(name, value, chance)
    return program


def fetch(module: str, chance: random.Random) -> tuple[str, str]:
    header, call = chance.choice(list(ROUTES.values()))
    return header.format(module), call.format(module)


def add_module(
    program: Program, name: str, shape: str, values: dict[str, int], chance: random.Random
) -> None:
    number = chance.randrange(1000, 9000)
    used = chance.sample(list(values), min(len(values), chance.choice([0, 1, 1, 2])))
    routes = [fetch(module, chance) for module in used]
    total = " + ".join([str(number), *(call for _, call in routes)])
    path = f"src/app/{name}.py"
    program.files[path] = "".join(header for header, _ in routes) + shape.replace("SUM", total)
    program.files[f"src/app/via_{name}.py"] = f"from .{name} import *\n"
    program.edits.append(Edit(path, str(number), str(number + 1)))
    values[name] = number + sum(values[module] for module in used)


def tests_of(module: str, value: int, chance: random.Random) -> str:
    """Two tests, so that one of them can inherit the other's work."""
    header, call = fetch(module, chance)
    argument = ""
    if scope := chance.choice([None, None, "function", "module", "session"]):
        header += "import pytest\n" + FIXTURE.format(scope=scope, call=call)
        argument = call = "value"
    tests = (f"def test_{n}({argument}):\n    assert {call} == {value}\n" for n in (1, 2))
    return "\n".join([header, *tests])
