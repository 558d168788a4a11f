"""Code that is stored in a run is run unasked only if this computer has run the same source before."""

import hashlib
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from importlib.machinery import PathFinder
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Any, NamedTuple

from learner.errors import BadInput, RunFailed

if TYPE_CHECKING:
    from deploy.store import Record

Ask = Callable[[str], bool]
Choice = Mapping[str, Any]  # of a task or a learner

_ask: ContextVar[Ask | None] = ContextVar("ask", default=None)


class Code(NamedTuple):
    name: str
    source: bytes
    file: str = ""  # unless the source is stored in the run

    @property
    def record(self) -> "Record":
        from deploy.store import Record

        return Record("trusted-source", hashlib.sha256(self.source).hexdigest())

    def describe(self, field: str, document: Path) -> str:
        where = self.file or f'{document}, field "{field}.source"'
        return f"the {field} {self.name}, whose source is in {where}"


@contextmanager
def asking(ask: Ask | None) -> Iterator[None]:
    """Within this, a person can be asked. Anywhere else, unknown code is refused."""
    token = _ask.set(ask)
    try:
        yield
    finally:
        _ask.reset(token)


def code_of(choice: Choice) -> Code | None:
    """What loading it would run."""
    name = choice["name"]
    if "source" in choice:
        return Code(name, str(choice["source"]).encode(errors="surrogatepass"))
    return _environment(name) if name.count(":") > 1 else None


def remember(choice: Choice) -> None:
    """For code that the user has named. Where nothing can be written, they are only asked again."""
    if (code := code_of(choice)) and not code.record.path.exists():
        with suppress(RunFailed):
            code.record.save(name=code.name)


def permit(choice: Choice, field: str, document: Path) -> None:
    """Return only if the "task" or "learner" of this stored document may be run."""
    is_class = field == "learner" and "class" in choice  # which is never built from its stored source
    if is_class or not (code := code_of(choice)) or code.record.path.exists():
        return
    news = (
        f"This would run {code.describe(field, document)}. This computer has not run that code before, "
        "and it could do anything that you can."
    )
    if not (ask := _ask.get()):
        run = quote(str(document.parent))
        raise BadInput(
            f"{news} If you trust it, answer in a terminal without --yes, or: bricklearn trust {run}"
        )
    if not ask(f"{news} Run it?"):
        raise BadInput(f"{code.name} was not run. report, view, export and analyse read a run without that.")
    remember(choice)


def _environment(name: str) -> Code:
    """`gym:MODULE:ID` imports whatever has that name here. It is found without importing anything."""
    parts = name.split(":")[1].split(".")
    files, places = [], [*sys.path, os.getcwd()]
    for part in parts:
        if not (found := PathFinder.find_spec(part, places)):
            break
        files += [found.origin] if found.origin and os.path.isfile(found.origin) else []
        places = [os.path.join(place, part) for place in places]
    source = b"\0".join(
        [".".join(parts).encode(errors="surrogatepass"), *(Path(f).read_bytes() for f in files)]
    )
    return Code(name, source, files[-1] if files else f"the module {'.'.join(parts)}")
