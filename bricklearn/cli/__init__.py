"""The command line. `--help` lists the commands in the order in which they are added here."""

import io
import sys
from typing import Annotated

import typer

from bricklearn.cli.commands.analyse import analyse
from bricklearn.cli.commands.bricks.calibrate import calibrate
from bricklearn.cli.commands.bricks.deploy import deploy
from bricklearn.cli.commands.bricks.doctor import doctor
from bricklearn.cli.commands.bricks.pull import pull
from bricklearn.cli.commands.bricks.stop import stop
from bricklearn.cli.commands.bricks.virtual_brick import virtual_brick
from bricklearn.cli.commands.compare import compare
from bricklearn.cli.commands.demo import demo
from bricklearn.cli.commands.export import export
from bricklearn.cli.commands.init import init
from bricklearn.cli.commands.replay import replay
from bricklearn.cli.commands.report import report
from bricklearn.cli.commands.reproduce import reproduce
from bricklearn.cli.commands.train import train
from bricklearn.cli.commands.view import view
from learner import __version__
from learner.errors import BricklearnError
from sim.interrupts import stop_as_on_ctrl_c

app = typer.Typer(
    help="A LEGO Mindstorms EV3 learns by trial and error, within one lesson.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    *(demo, train, compare, reproduce, report, view, export, replay, analyse, init),
    *(doctor, calibrate, deploy, stop, pull, virtual_brick),
):
    app.command()(command)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"bricklearn {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """The options that come before any command."""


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
