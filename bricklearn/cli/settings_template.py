"""The commented settings file that `init` writes, made from the models so that it cannot drift."""

import inspect
import json
import textwrap
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from bricklearn.settings import VERSION, Settings, table_of
from learner.errors import BadInput

WIDTH = 100
PREAMBLE = """Settings for bricklearn. Each is shown at its default, or with an example if it has none.
To change one, remove the # that stands right before its name."""


def write_new(path: Path, text: str) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise BadInput(f"{path} already exists, and was left alone. Name another file.") from None
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from None


def template() -> str:
    lines = [_comment(PREAMBLE), "", f"version = {VERSION}", *_tables(Settings, "")]
    return "\n".join(lines) + "\n"


def _tables(model: type[BaseModel], prefix: str) -> Iterator[str]:
    for name, field in model.model_fields.items():
        if table := table_of(field):
            heading = f"[{prefix}{name}]" if field.annotation is table else f"#[[{prefix}{name}]]"
            yield from ("", "", _comment(inspect.getdoc(table) or ""), heading)
            for key, inner in table.model_fields.items():
                if not table_of(inner):
                    yield from ("", _comment(_meaning(inner)), f"#{key} = {_sample(inner)}")
            yield from _tables(table, f"{prefix}{name}.")


def _meaning(field: FieldInfo) -> str:
    limits = [getattr(rule, end) for end in ("ge", "le") for rule in field.metadata if hasattr(rule, end)]
    return f"{field.description}" + (" ({:,.10g} to {:,.10g})".format(*limits) if len(limits) == 2 else "")


def _sample(field: FieldInfo) -> str:
    """Numbers, truth values, strings and lists of them are spelled alike in JSON and TOML."""
    return json.dumps(field.examples[0] if field.examples else field.default)


def _comment(text: str) -> str:
    return textwrap.fill(text, WIDTH, initial_indent="# ", subsequent_indent="# ")
