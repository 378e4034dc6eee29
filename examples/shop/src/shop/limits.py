"""No test runs a line here, so coverage alone ties this file to none."""

MAX_ITEMS = 3
