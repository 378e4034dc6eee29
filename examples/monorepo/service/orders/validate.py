import json
from collections.abc import Mapping
from pathlib import Path

SCHEMA = Path(__file__).parents[2] / "schema" / "order.json"


def missing_fields(order: Mapping[str, object]) -> list[str]:
    return [field for field in json.loads(SCHEMA.read_text())["required"] if field not in order]
