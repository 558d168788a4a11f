"""The options of a Gymnasium task, from the text that a user types to the values that an environment gets."""

import ast
import inspect
import json
import re
from collections.abc import Mapping
from typing import Any

from learner.errors import BadInput

COMMA_BEFORE_OPTION = re.compile(r",(?=\s*(?:\w+\s*=|$))")  # a value may be a list, with commas of its own
TRUTH_WORD = re.compile(r"""("[^"]*"|'[^']*')|\b(true|false|none)\b""", re.IGNORECASE)  # outside quotes
QUOTING = """'gym:FrozenLake-v1:desc=["SF","FG"]'"""
KINDS = {bool: "true or false", int: "a number", float: "a number", tuple: "a list", list: "a list"}


def read_options(text: str) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for pair in filter(str.strip, COMMA_BEFORE_OPTION.split(text)):
        key, _, value = map(str.strip, pair.partition("="))
        if key in options:
            raise BadInput(f"In {text!r}, the option {key!r} is given twice.")
        options[key] = _read_value(key, value)
    return options


def _read_value(key: str, text: str) -> Any:
    """What the text says in Python, as a plan can store it; or else, if it has no brackets, the text."""
    try:
        value = ast.literal_eval(TRUTH_WORD.sub(lambda found: found[1] or found[2].title(), text))
        return json.loads(json.dumps(_with_text_keys(value), allow_nan=False))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        if text.startswith(tuple("[({")) or text.endswith(tuple("])}")):
            raise BadInput(
                f"{key}={text} cannot be read as a list. Words in a list need double quotes, and the "
                f"whole task single ones, or the shell takes them away: {QUOTING}"
            ) from None
        return text


def _with_text_keys(value: Any) -> Any:
    """JSON would turn any other key into text without a word."""
    if isinstance(value, dict) and not all(isinstance(key, str) for key in value):
        raise TypeError
    for part in (
        value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    ):
        _with_text_keys(part)
    return value


def refuse_stray_text(options: Mapping[str, Any], environment: type) -> None:
    """Python takes `is_slippery=no` for true, and any text for a list of its letters."""
    for key, parameter in inspect.signature(environment).parameters.items():
        wanted = KINDS.get(type(parameter.default))
        if wanted and isinstance(options.get(key), str) and "str" not in str(parameter.annotation):
            raise BadInput(f"{key} must be {wanted}, such as {parameter.default}, not {options[key]!r}.")


def tuples_among(options: Mapping[str, Any], environment: type) -> dict[str, Any]:
    """The lists that stand for tuples, going by their defaults. A place never equals a list."""
    return {
        key: tuple(options[key])
        for key, parameter in inspect.signature(environment).parameters.items()
        if isinstance(parameter.default, tuple) and isinstance(options.get(key), list)
    }
