import pytest

from runners.javascript import TracedContract, project


@pytest.mark.all_runners
class TestBun(TracedContract):
    files = project('import { test } from "bun:test";', {"package.json": "{}\n"})
