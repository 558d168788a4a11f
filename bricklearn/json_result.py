"""The one JSON object that a command prints. It waits for the command's end, which may add an error."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bricklearn.strict_json import to_json

_held: dict[str, Any] = {}
_printed: list[dict[str, Any]] = []


def print_json(result: dict[str, Any], *, at_once: bool = False) -> None:
    """`at_once` is for a command that goes on serving."""
    _held.update(result)
    if at_once:
        _release({})


@contextmanager
def holding(wanted: bool) -> Iterator[dict[str, str]]:
    """Print the result when the block ends. If JSON is `wanted`, with the fields that the block adds."""
    failure: dict[str, str] = {}
    try:
        yield failure
    except Exception as error:
        failure["error"] = f"{type(error).__name__}: {error}"
        raise
    finally:
        _release(failure if wanted else {})
        _held.clear()
        _printed.clear()


def _release(failure: dict[str, str]) -> None:
    if (result := failure | _held) and not _printed:
        _printed.append(result)
        print(to_json(result), flush=True)
