"""A run's events, read as they are written. They are a commentary, so a damaged line is passed over."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

MOST_KEPT = 300  # of each kind
MAX_LINE_BYTES = 10_000


class EventReader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.offset = 0
        self.kept: list[dict[str, Any]] = []
        self.counts: Counter[str] = Counter()
        self.ending: dict[str, Any] | None = None  # why the run ended, unless it was resumed since

    def refresh(self) -> None:
        try:
            with self.path.open("rb") as file:
                file.seek(self.offset)
                for line in iter(lambda: file.readline(MAX_LINE_BYTES), b""):
                    if not line.endswith(b"\n") and len(line) < MAX_LINE_BYTES:
                        break
                    self.offset += len(line)
                    self._note(line)
        except OSError:
            pass  # a log can travel without its events

    def of_kind(self, name: str) -> list[dict[str, Any]]:
        return [event for event in self.kept if event["event"] == name]

    def _note(self, line: bytes) -> None:
        try:
            event = json.loads(line)
            name, step = event["event"], event["step"]
        except (ValueError, RecursionError, TypeError, KeyError):
            return
        if not (isinstance(name, str) and isinstance(step, int)):
            return
        if name in ("end", "resume"):
            self.ending = event if name == "end" else None
        self.counts[name] += 1
        if self.counts[name] <= MOST_KEPT and len(self.kept) < 10 * MOST_KEPT:
            self.kept.append(event)
