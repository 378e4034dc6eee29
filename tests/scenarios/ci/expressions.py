"""As much of GitHub's `${{ }}` language as the action and the example workflows use."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

TOKEN = re.compile(r"'[^']*'|[A-Za-z_][\w.-]*\(?|!=|==|&&|\|\||!")
OPERATORS = {"&&": " and ", "||": " or ", "!": " not ", "==": "==", "!=": "!="}
PLACEHOLDER = re.compile(r"\$\{\{(.*?)\}\}", re.DOTALL)


def evaluate(expression: str, contexts: Mapping[str, Any]) -> Any:
    def look_up(path: str) -> Any:
        root, *keys = path.split(".")
        value = contexts[root]
        for key in keys:
            value = (value or {}).get(key)
        return value

    def in_python(match: re.Match[str]) -> str:
        token = match.group()
        if token.startswith("'"):
            return repr(token[1:-1])
        return OPERATORS.get(token) or (token if token.endswith("(") else f"look_up({token!r})")

    functions = {"always": lambda: True, "cancelled": lambda: False, "fromJSON": json.loads}
    return eval(TOKEN.sub(in_python, expression).strip(), {"look_up": look_up, **functions})


def value_of(field: str, contexts: Mapping[str, Any]) -> Any:
    """A field that is one expression, with its type."""
    return evaluate(PLACEHOLDER.fullmatch(field).group(1), contexts)


def text_of(field: object, contexts: Mapping[str, Any]) -> str:
    def text(value: object) -> str:
        return "" if value is None else value if isinstance(value, str) else json.dumps(value)

    return PLACEHOLDER.sub(lambda match: text(evaluate(match.group(1), contexts)), text(field))


def texts_of(fields: Mapping[str, object] | None, contexts: Mapping[str, Any]) -> dict[str, str]:
    return {name: text_of(field, contexts) for name, field in (fields or {}).items()}


def allows(condition: str | None, contexts: Mapping[str, Any], all_is_well: bool) -> bool:
    """A condition implies `success()`, unless it asks about the status itself."""
    if not all_is_well and not re.search(r"(always|cancelled)\(", condition or ""):
        return False
    return condition is None or bool(value_of(condition, contexts))
