"""The report: one HTML file that needs no network, for one run or for several side by side."""

from collections.abc import Sequence
from pathlib import Path

from learner.errors import BadInput

REPORT = "report.html"
MAX_RUNS = 100


def write_report(folders: Sequence[Path], target: Path | None = None) -> Path:
    """Write to `target`; by default into the one run's folder, or for several into the working directory."""
    from bricklearn.report.page import render

    if len(folders) > MAX_RUNS:
        raise BadInput(f"A report holds at most {MAX_RUNS} runs. For more seeds, use bricklearn compare.")
    page = render(folders)
    target = target or (folders[0] / REPORT if len(folders) == 1 else Path(REPORT))
    draft = target.with_name(target.name + ".new")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(page)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"Cannot write {target}: {error.strerror}. Choose another place with --out.") from None
    return target
