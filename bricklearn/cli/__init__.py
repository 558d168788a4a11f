"""The command line, and how it ends. Little is imported here, so that Ctrl-C is heard from the start."""

import io
import sys

from bricklearn import json_result
from learner.errors import BricklearnError
from sim.interrupts import stop_as_on_ctrl_c

INTERRUPTED = 130


def main() -> None:
    stop_as_on_ctrl_c()
    sys.stdin = sys.stdin or io.StringIO()  # closed: nobody answers
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack the letters of a name
        sys.stdout.reconfigure(errors="backslashreplace")
    with json_result.holding("--json" in sys.argv) as failure:
        try:
            status, fields = _run()
        except KeyboardInterrupt:
            status, fields = INTERRUPTED, {"error": "Stopped."}
        failure |= fields
    sys.exit(status)


def _run() -> tuple[int, dict[str, str]]:
    """Carry the command out. Return its exit status and, unless that is 0, what to say of it in JSON."""
    import typer

    from bricklearn.cli.app import app

    try:
        status = app(standalone_mode=False) or 0
    except typer.TyperException as error:  # in the use of the command
        error.show()  # type: ignore[attr-defined]
        return error.exit_code, {"error": error.format_message()}
    except (BricklearnError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        kept = {"run": error.run} if isinstance(error, BricklearnError) and error.run else {}
        return getattr(error, "exit_status", 1), {"error": str(error)} | kept
    return status, {"error": "Stopped." if status == INTERRUPTED else "A check failed."} if status else {}
