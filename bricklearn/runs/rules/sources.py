"""The runs that `--from` names: each once, in a fixed order, and only read, never run."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bricklearn.runs.drafts import disk_errors
from learner.errors import BadInput
from robot.documents import Source
from robot.runs.log_reader import Log, open_log
from robot.runs.plan import LOG, PLAN, POLICY

MAX_RUNS = 1000
MAX_POOLED_BYTES = 10**10  # of logs, in all
DEPTH = 3  # of folders that are searched, as in class/pupil/runs/forage-1


@dataclass(frozen=True)
class SourceRun:
    """A run as it was when first read, for it may still be growing. Its header is not kept: that is large."""

    folder: Path
    learner: dict[str, Any]
    record: Source
    ancestors: list[Source]  # what it began from itself

    def log(self) -> Log:
        return open_log(str(self.folder))


def find_sources(paths: Sequence[Path], tell: Callable[[str], None]) -> list[Path]:
    """The runs' folders and the policy files: in the order given and, within a folder, by name."""
    found: dict[Path, Path] = {}
    for path in paths:
        with disk_errors(path):
            for each in _sources_at(path, tell):
                found.setdefault(each.resolve(), each)
        if len(found) > MAX_RUNS:
            raise BadInput(f"--from takes at most {MAX_RUNS:,} runs, and {path} brings it past that.")
    return list(found.values())


def has_log(folder: Path) -> bool:
    return (folder / LOG).is_file()


def check_size(folders: Sequence[Path]) -> None:
    if (size := sum((folder / LOG).stat().st_size for folder in folders)) > MAX_POOLED_BYTES:
        raise BadInput(f"The logs in --from have {size:,} bytes, and the limit is {MAX_POOLED_BYTES:,}.")


def read_runs(folders: Sequence[Path], tell: Callable[[str], None]) -> list[SourceRun]:
    """A copy of a run is the same run, wherever it lies."""
    runs: dict[str, SourceRun] = {}
    for folder in folders:
        run = _read_run(folder)
        if (first := runs.setdefault(run.record["digest"], run)) is not run:
            tell(f"{folder} has the same log as {first.folder}, and so counts once.")
    return list(runs.values())


def _sources_at(path: Path, tell: Callable[[str], None]) -> list[Path]:
    """A run's policy or log stands for the run."""
    if path.name in (LOG, POLICY) and has_log(path.parent):
        return [path.parent]
    if has_log(path) or not path.is_dir():
        return [path]
    if (path / POLICY).exists():
        return [path / POLICY]
    if (path / PLAN).exists():
        open_log(str(path))  # which says what became of it
    if not (runs := list(_runs_in(path, DEPTH, tell))):
        raise BadInput(f"{path} holds no run: there is no {LOG} in it, nor {DEPTH} folders down.")
    return runs


def _runs_in(parent: Path, depth: int, tell: Callable[[str], None]) -> Iterator[Path]:
    for folder in sorted(parent.glob("[!.]*/"), key=lambda folder: folder.name):
        if has_log(folder):
            yield folder
        elif (folder / PLAN).exists() or (folder / POLICY).exists():
            tell(f"{folder} has no {LOG}, and is left out.")
        elif depth > 1:
            yield from _runs_in(folder, depth - 1, tell)


def _read_run(folder: Path) -> SourceRun:
    log = open_log(str(folder))
    header, steps = log.header, 0
    start = header["start"]
    identity = [header.get(field) for field in ("task", "learner", "seed", "backend", "origin")]
    digest = hashlib.sha256(json.dumps(identity, sort_keys=True).encode())
    for _, line, _ in log.lines():
        digest.update(line.strip())
        steps += 1
    record: Source = {
        "run": str(folder),
        "learner": header["learner"]["name"],
        "steps": steps,
        "digest": digest.hexdigest()[:32],
    }
    return SourceRun(folder, header["learner"], record, sources_of(start) if start else [])


def sources_of(start: dict[str, Any]) -> list[Source]:
    """Where a start came from. One that 0.1.0 or a user's program made does not say."""
    unnamed = {"run": "an earlier run", "learner": start["learner"]["name"], "steps": start["steps"]}
    return start.get("sources") or [unnamed | {"digest": ""}]
