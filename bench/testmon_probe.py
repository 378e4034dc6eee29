"""A pytest plug-in that writes down what pytest-testmon selected, and when it had decided."""

import json
import os
from pathlib import Path
from typing import Any

answer: dict[str, Any] = {"unloadable": []}


def hide_files_without_extension(testmon: Any) -> None:
    """testmon 2.2.0 crashes when a test has run one, as a template of jinja's tests is."""
    fingerprint = testmon.get_tests_fingerprints
    testmon.get_tests_fingerprints = lambda covered, reports: fingerprint(
        {
            test: {path: lines for path, lines in files.items() if "." in path}
            for test, files in covered.items()
        },
        reports,
    )


def pytest_sessionstart(session: Any) -> None:
    # testmon decides while pytest is configured. Collecting is work that any run has to do.
    answer["cpu"] = sum(os.times()[:4])
    hide_files_without_extension(session.config.testmon_data)


def pytest_collectreport(report: Any) -> None:
    if report.failed:
        answer["unloadable"].append(report.nodeid)


def pytest_collection_finish(session: Any) -> None:
    answer["selected"] = [item.nodeid for item in session.items]
    Path(os.environ["PROBE_ANSWER"]).write_text(json.dumps(answer))
