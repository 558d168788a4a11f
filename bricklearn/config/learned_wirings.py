"""The wiring that each brick was last found to have, kept on the laptop under its serial number."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, TypeAdapter, ValidationError

from deploy.store import Record
from learner.errors import BadInput
from robot.documents import Header, Wiring
from robot.runs.event_reader import EventReader
from robot.runs.plan import EVENTS
from robot.wheeled.commands import WHEELS

JUDGES = ("person", "sensors")


def _has_a_port_each(wiring: dict[str, Any]) -> dict[str, Any]:
    if len({port for port, _ in wiring.values()}) < len(wiring):
        raise ValueError("two motors are given one port")
    return wiring


Plug = Annotated[tuple[Literal["A", "B", "C", "D"], Literal[-1, 1]], Field(strict=False)]
StoredWiring = Annotated[dict[str, Plug], AfterValidator(_has_a_port_each)]


def stored(identity: str) -> Wiring | None:
    record = Record("wiring", identity)
    if (document := record.load()) is None:
        return None
    try:
        TypeAdapter(StoredWiring).validate_python(document.get("wiring"))
    except ValidationError:
        raise BadInput(f'{record.path}: the field "wiring" is missing or wrong. Delete the file.') from None
    return document["wiring"]


def keep(identity: str, wiring: Wiring, *, tells_sides: bool = False) -> None:
    """A robot's own senses cannot tell left from right, so the same wheels keep their known sides."""
    known = stored(identity) or {}
    if not tells_sides and _wheels(known) == _wheels(wiring):
        wiring = wiring | {wheel: known[wheel] for wheel in WHEELS}
    Record("wiring", identity).save(wiring=wiring)


def _wheels(wiring: Wiring) -> list[list[Any]]:
    return sorted(wiring[wheel] for wheel in WHEELS if wheel in wiring)


def keep_from_run(folder: Path, header: Header, *, is_news: bool) -> None:
    """Keep the wiring that a run learned, if it did. Unless it `is_news`, what is kept already stands."""
    identity = header["origin"]["brick"]
    if header["setup"] and (is_news or not Record("wiring", identity).path.exists()):
        events = EventReader(str(folder / EVENTS)).read()
        sources = [event.get("source") for event in events if event["event"] == "commands"]
        if sources and sources[-1] in JUDGES:
            keep(identity, header["setup"]["wiring"], tells_sides=sources[-1] == "person")
