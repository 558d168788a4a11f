"""The formatter can write what Python 3.5 cannot read. This finds it without that interpreter."""

import ast
from pathlib import Path

from bricklearn.config.brick_python import newer_spellings

ROOT = Path(__file__).parents[2]


def test_what_goes_to_the_brick_is_spelt_for_its_python():
    sources = {
        path: path.read_text("utf-8") for name in ("learner", "robot") for path in (ROOT / name).rglob("*.py")
    }
    found = [
        (path, lack) for path, text in sources.items() for lack in newer_spellings(text, ast.parse(text))
    ]
    assert len(sources) > 50 and found == []
