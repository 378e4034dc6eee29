"""A pytest plug-in that writes down what pytest-testmon selected, and when it had decided."""

import json
import os
from pathlib import Path
from typing import Any

answer: dict[str, Any] = {"unloadable": []}


def pytest_sessionstart() -> None:
    # testmon decides while pytest is configured. Collecting is work that any run has to do.
    answer["cpu"] = sum(os.times()[:4])


def pytest_collectreport(report: Any) -> None:
    if report.failed:
        answer["unloadable"].append(report.nodeid)


def pytest_collection_finish(session: Any) -> None:
    answer["selected"] = [item.nodeid for item in session.items]
    Path(os.environ["PROBE_ANSWER"]).write_text(json.dumps(answer))
