"""Data on its way to a page."""

import json
from typing import Any


def rounded(value: float) -> float:
    return float(f"{value:.5g}")


def to_json(data: Any) -> str:
    """Strict JSON in ASCII. What is not a finite number becomes null."""
    try:
        return json.dumps(data, separators=(",", ":"), allow_nan=False)
    except ValueError:
        return to_json(json.loads(json.dumps(data), parse_constant=lambda _: None))
