"""Starts the recorder in a Python process that a test started, then runs the module it hides."""

import os
import sys


def _run_hidden_sitecustomize():  # type: () -> None
    this_module, search_path = sys.modules.pop(__name__), sys.path
    sys.path = [folder for folder in search_path if folder != os.path.dirname(__file__)]
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this_module
    finally:
        sys.path.append(os.path.dirname(__file__))


# A test may start any interpreter. One that is too old stays unmeasured.
if os.environ.get("TESTSIFT_PARENT") and sys.hexversion >= 0x03090000:
    from testsift_plugin.recording import join_recording

    join_recording()
_run_hidden_sitecustomize()
