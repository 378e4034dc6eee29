"""The module that pytest loads. TESTSIFT_PYTEST names a JSON file that says what to do."""

from __future__ import annotations

import json
import os
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from testsift_plugin.order import Backwards, Forwards
from testsift_plugin.owners import Owners, note_early_imports
from testsift_plugin.part import Part
from testsift_plugin.project import Project
from testsift_plugin.ranked import Ranked
from testsift_plugin.recording import start_recording

SETTINGS = json.loads(Path(os.environ["TESTSIFT_PYTEST"]).read_bytes())

# It starts on import, which precedes that of installed plug-ins and of any conftest.py.
if SETTINGS["records"]:
    RECORDING = start_recording(Project(SETTINGS["root"], SETTINGS["folder"]), SETTINGS["journals"])
    RECORDING.reads.disregard_pytest()
    if "PYTEST_XDIST_WORKER" not in os.environ:
        note_early_imports(RECORDING)


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, Any, None]:
    """Overrules the project's settings for pytest-cov before it reads them."""
    options = early_config.known_args_namespace
    if SETTINGS["records"]:
        options.cov_source = []  # A thread has room for one trace function.
    elif not SETTINGS["is_whole"]:
        options.cov_fail_under = 0  # A part of the suite cannot reach the whole one's threshold.
    yield


def pytest_configure(config: pytest.Config) -> None:
    part = Part(SETTINGS)
    config.pluginmanager.register(part)
    if SETTINGS["ranked"]:
        config.pluginmanager.register(Ranked(SETTINGS["ranked"], part))
    if SETTINGS["records"]:
        config.option.maxfail = 0
        config.option.continue_on_collection_errors = True
        order = Backwards if SETTINGS["backwards"] else Forwards
        config.pluginmanager.register(order(SETTINGS["order"]))
        config.pluginmanager.register(Owners(RECORDING, part))
