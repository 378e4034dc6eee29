import json

import pytest

from runners.javascript import TracedContract, project


@pytest.mark.all_runners
class TestDeno(TracedContract):
    files = project(
        "const test = Deno.test;",
        {"deno.json": json.dumps({"tasks": {"test": "deno test -A --no-check --coverage test/"}})},
    )
