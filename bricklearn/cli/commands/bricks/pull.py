"""bricklearn pull."""

from pathlib import Path
from typing import Annotated

import typer

from bricklearn.cli import options


def pull(
    bricks: options.Bricks,
    every: Annotated[bool, typer.Option("--all", help="Every run on the brick, not only the last.")] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Default: the run's folder from before, or one in ./runs."),
    ] = None,
    json: options.Json = False,
    yes: options.Yes = False,
) -> None:
    """Fetch each brick's last run, finished or not."""
    from bricklearn.bricks import classroom
    from bricklearn.bricks.deployment import Pull
    from bricklearn.cli import outcomes

    visits = classroom.visit_all(classroom.parse_addresses(bricks), yes, Pull(out, every))
    outcomes.show_runs(visits, out, json)
    outcomes.raise_if_stopped(visits)
