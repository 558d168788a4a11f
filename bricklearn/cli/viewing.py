"""report and view."""

from pathlib import Path
from typing import Annotated

import typer

from bricklearn.cli import options

app = typer.Typer()


@app.command()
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
    from bricklearn.playback.places import runs_at
    from bricklearn.report import REPORT, write_report

    target = out / REPORT if out and out.suffix.lower() not in (".html", ".htm") else out
    folders = [folder for run in map(options.run_folder, runs) for folder in sorted(runs_at(run)) or [run]]
    written = write_report(folders, target)
    if json:
        terminal.print_json({"report": str(written), "runs": [str(folder) for folder in folders]})
    else:
        terminal.say(f"Wrote {written}")


@app.command()
def view(
    run: Annotated[
        Path | None,
        typer.Argument(metavar="[RUN]", help="A run's folder, or a folder of runs. Default: ./runs."),
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="0 for any free one. Default: 8765, if it is free.")
    ] = None,
    config: options.Config = None,
    browser: Annotated[bool, typer.Option(help="Open the page, when run from a terminal.")] = True,
    json: options.Json = False,
) -> None:
    """Serve the live view and the grid playground."""
    from bricklearn import terminal
    from bricklearn.settings import load_settings
    from bricklearn.view.server import ViewServer

    load_settings(config, None)
    server = ViewServer(run, port, config)
    if json:
        terminal.print_json({"url": server.url})
    else:
        terminal.say(f"Open {server.url} in a browser. Press Ctrl-C to end.")
        if browser and terminal.out.is_terminal:
            typer.launch(server.url)
    server.serve()
