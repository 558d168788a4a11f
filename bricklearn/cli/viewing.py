"""report and view."""

from pathlib import Path
from typing import Annotated

import typer

from bricklearn.cli import options

app = typer.Typer()


@app.command()
def report(
    runs: Annotated[
        list[Path], typer.Argument(metavar="RUN...", help="One run's folder, or several to compare.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            help="A folder, or a file that ends in .html. Default: the run's folder; for several, this one."
        ),
    ] = None,
    json: options.Json = False,
) -> None:
    """Write one HTML page about a run, or about several side by side."""
    from bricklearn.cli import terminal
    from bricklearn.report import REPORT, write_report

    target = out / REPORT if out and out.suffix.lower() not in (".html", ".htm") else out
    written = write_report(runs, target)
    if json:
        terminal.print_json({"report": str(written), "runs": [str(run) for run in runs]})
    else:
        terminal.say(f"Wrote {written}")
