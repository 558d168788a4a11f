"""bricklearn report."""

from pathlib import Path
from typing import Annotated

import typer

from bricklearn.cli import options


def report(
    runs: Annotated[
        list[Path], typer.Argument(metavar="RUN...", help="A run's folder, several, or a folder of runs.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            help="A folder, or a file that ends in .html. Default: the run's folder; for several, this one."
        ),
    ] = None,
    json: options.Json = False,
) -> None:
    """Write an HTML page about a run, or several side by side."""
    from bricklearn import terminal
    from bricklearn.playback.find_runs import runs_at
    from bricklearn.report import write_report
    from bricklearn.report.page import without_logs
    from bricklearn.runs.folders import REPORT
    from robot.runs.plan import LOG, PLAN

    target = out / REPORT if out and out.suffix.lower() not in (".html", ".htm") else out
    folders = [
        folder
        for run in map(options.run_folder, runs)
        for folder in sorted(runs_at(run, (PLAN, LOG))) or [run]
    ]
    written = write_report(folders, target)
    for folder, why in without_logs(folders).items():
        terminal.note(f"{folder} has no steps to show. {why}")
    if json:
        terminal.print_json({"report": str(written), "runs": [str(folder) for folder in folders]})
    else:
        terminal.say(f"Wrote {written}")
