"""bricklearn init."""

from pathlib import Path
from typing import Annotated

import typer

from bricklearn.cli import options


def init(
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="Write this file instead.")] = None,
    json: options.Json = False,
    yes: options.Yes = False,
) -> None:
    """Write a commented ./bricklearn.toml. It never overwrites one."""
    from bricklearn import terminal
    from bricklearn.cli.settings_template import write_template
    from bricklearn.settings import DEFAULT_FILE

    path = config or DEFAULT_FILE
    write_template(path)
    if json:
        terminal.print_json({"config": str(path)})
    else:
        terminal.say(f"Wrote {path}. It changes nothing until you uncomment a setting.")
