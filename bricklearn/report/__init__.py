"""The report: one HTML file that needs no network, for one run or for several side by side."""

from collections.abc import Sequence
from pathlib import Path

from bricklearn.report.page import render
from bricklearn.runs.drafts import draft_of
from bricklearn.runs.folders import REPORT, check_is_a_report
from learner.errors import BadInput

MAX_RUNS = 100


def write_report(folders: Sequence[Path], target: Path | None = None) -> Path:
    """Write to `target`; by default into the one run's folder, or for several into the working directory."""
    if len(folders) > MAX_RUNS:
        raise BadInput(f"A report holds at most {MAX_RUNS} runs. For more seeds, use bricklearn compare.")
    page = render(folders)
    target = target or (folders[0] / REPORT if len(folders) == 1 else Path(REPORT))
    check_is_a_report(target)
    with draft_of(target) as draft:
        draft.write(page)
    return target
