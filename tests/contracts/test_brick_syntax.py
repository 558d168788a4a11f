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


def test_nothing_on_the_brick_waits_by_the_date():
    """It jumps when a brick first meets a time server, and Python 3.5.3 times its locks by it."""
    timed_by_date = {"acquire", "allocate_lock", "threading", "datetime", "time.time"}
    for path in (path for name in ("learner", "robot") for path in (ROOT / name).rglob("*.py")):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
        used = {node.attr for node in attributes} | set(map(ast.unparse, attributes))
        used |= {node.name for node in nodes if isinstance(node, ast.alias)}
        used |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
        assert not used & timed_by_date, path
