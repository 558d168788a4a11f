"""Reading a run's events, even as they are written."""

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

MAX_LINE_BYTES = 10**5
MAX_STEP = 2**63


class EventReader:
    """Events are a commentary: a missing file holds none, and a damaged line is passed over."""

    def __init__(self, path: str, offset: int = 0) -> None:
        self.path = path
        self.offset = offset
        self.ending = None  # type: dict[str, Any] | None

    def read(self) -> "Iterator[dict[str, Any]]":
        """The events since the last call. Then `ending` is the run's "end", unless it has gone on since."""
        if not os.path.isfile(self.path):  # a pipe or a device might never end
            return
        try:
            with open(self.path, "rb") as file:
                file.seek(self.offset)
                for line in iter(lambda: file.readline(MAX_LINE_BYTES), b""):
                    event = _parse(line)
                    if not (event or line.endswith(b"\n") or len(line) == MAX_LINE_BYTES):
                        return  # it is still being written
                    self.offset += len(line)
                    if event:
                        self.ending = event if event["event"] == "end" else None
                        yield event
        except OSError:
            return


def read_ending(path: str) -> "dict[str, Any] | None":
    """The event with which a run ended. One that is running, or was killed, has none."""
    reader = EventReader(path)
    for _ in reader.read():
        pass
    return reader.ending


def _parse(line: bytes) -> "dict[str, Any] | None":
    try:
        event = json.loads(line.decode("utf-8-sig"))
        is_placed = type(event["step"]) is int and 0 <= event["step"] < MAX_STEP
        return event if is_placed and isinstance(event["event"], str) else None
    except (ValueError, RecursionError, TypeError, KeyError):
        return None
