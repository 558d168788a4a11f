"""Ending a loop in a user's code that would never end by itself."""

import dis
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

from learner.errors import BadInput

PATIENCE_SECONDS = 5.0  # for one call into the file


class Endless(BaseException):
    """Not an Exception, so that a loop's own `except Exception` lets it out."""


@contextmanager
def watchdog(filename: str, advice: str) -> Iterator[None]:
    """Turn a loop that never ends into a mistake with a line."""

    def enter(frame: FrameType, *_: object) -> Any:
        if frame.f_code.co_filename != filename:
            return None
        frame.f_trace_opcodes = _spins(frame.f_code)
        deadline = time.monotonic() + PATIENCE_SECONDS

        def watch(frame: FrameType, *_: object) -> Any:
            if time.monotonic() > deadline:
                raise Endless(frame.f_lineno)
            return watch

        return watch

    usual = sys.gettrace()
    sys.settrace(enter)
    try:
        yield
    except Endless as line:
        raise BadInput(
            f"{filename}, line {line}: This was still running after {PATIENCE_SECONDS:g} s. {advice}"
        ) from None
    finally:
        sys.settrace(usual)


@lru_cache
def _spins(code: CodeType) -> bool:
    """`while True: pass` is a jump to itself, which reaches no new line, and so needs a closer watch."""
    return any(
        step.opcode in dis.hasjrel and step.argval == step.offset for step in dis.get_instructions(code)
    )
