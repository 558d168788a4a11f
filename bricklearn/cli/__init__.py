"""The command line. Each command imports what it needs when it runs, so that `--help` is instant."""

import io
import sys

import typer

from bricklearn.cli import (
    analysing,
    bricks,
    comparing,
    learning,
    records,
    reproducing,
    setup,
    viewing,
    virtual,
)
from learner.errors import BricklearnError
from sim.interrupts import stop_as_on_ctrl_c

app = typer.Typer(
    help="A LEGO Mindstorms EV3 learns by trial and error, within one lesson.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (
    learning,
    comparing,
    reproducing,
    viewing,
    records,
    analysing,
    setup,
    bricks,
    virtual,
):
    app.add_typer(module.app)


def main() -> None:
    stop_as_on_ctrl_c()
    sys.stdin = sys.stdin or io.StringIO()  # closed: nobody answers
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack the letters of a name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except BricklearnError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
    except OSError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
