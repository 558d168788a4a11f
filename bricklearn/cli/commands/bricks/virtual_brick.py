"""bricklearn virtual-brick."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bricklearn.cli import options
from learner.errors import BadInput

if TYPE_CHECKING:
    from sim.virtual_brick.hardware import Hardware


BODY_SETTINGS = ("robot.wiring", "robot.wheel_mm", "robot.track_mm")
CONTROLS = "Type a fault, `off FAULT`, `press BUTTON`, `screen` or `faults`. Ctrl-C ends the brick."


def virtual_brick(
    speed: Annotated[float, typer.Option(min=0.1, max=10_000, help="Times real time, at most.")] = 1.0,
    fault: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME[=VALUE][@PULSE][+SECONDS]", help="Switch a fault on. May be repeated."),
    ] = None,
    list_faults: Annotated[bool, typer.Option("--faults", help="List the faults, and end.")] = False,
    python: Annotated[
        str | None,
        typer.Option(envvar="BRICKLEARN_BRICK_PYTHON", help="The brick's interpreter. Default: this one."),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="For SSH. Default: any that is free.")] = 0,
    shared_password: Annotated[
        bool, typer.Option("--shared-password", help="Take BRICKLEARN_PASSWORD, to rehearse a classroom.")
    ] = False,
    task: Annotated[
        str | None,
        typer.Option(
            "--task",
            metavar="TASK",
            help="Build this task's robot. Default: wheels, a hand and four sensors.",
        ),
    ] = None,
    seed: options.Seed = None,
    config: options.Config = None,
    wiring: options.Wiring = None,
    json: options.Json = False,
    yes: options.Yes = False,
) -> None:
    """Run a simulated brick, with SSH and a serial port."""
    import contextlib
    import math
    import os
    import shutil
    import sys

    from bricklearn import terminal
    from bricklearn.settings import load_settings, settings_file, written_settings
    from sim.virtual_brick.faults import FAULTS
    from sim.virtual_brick.hardware import Hardware

    if list_faults:
        return (
            terminal.print_json({"faults": {name: each.help for name, each in FAULTS.items()}})
            if json
            else _list_faults()
        )
    if math.isnan(speed):
        raise BadInput("--speed must be a number.")
    interpreter = shutil.which(python) if python else sys.executable
    if not interpreter:
        raise BadInput(f"--python or BRICKLEARN_BRICK_PYTHON: there is no program {python!r}.")
    password = os.environ.get("BRICKLEARN_PASSWORD", "") if shared_password else ""
    if shared_password and not password:
        raise BadInput("--shared-password needs a password in BRICKLEARN_PASSWORD.")
    settings, senses = (
        _robot_of(task, config, wiring) if task else (load_settings(config, wiring)["sim"], None)
    )
    if path := settings_file(config):
        unused = [
            key for key in written_settings(path) if key.startswith("robot.") and key not in BODY_SETTINGS
        ]
        if unused:
            terminal.note(f"{path}: this is for train and deploy, and is not used here: {', '.join(unused)}.")
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as stack:
        hardware = stack.enter_context(Hardware(settings, seed or 0, speed, fault or (), senses=senses))
        ways = dict.fromkeys(("ssh", "password"), None) | {
            "serial": hardware.serial_port,
            "identity": hardware.identity,
        }
        if os.name == "posix":
            from sim.virtual_brick.ev3dev import Ev3dev

            brick = stack.enter_context(Ev3dev(hardware, os.path.abspath(interpreter), port, password))
            shown = "$BRICKLEARN_PASSWORD" if password else brick.ssh.password
            ways |= {"ssh": brick.address, "password": shown, "home": str(brick.home)}
        else:
            terminal.note("On Windows there is only the serial port. For SSH too, run this under WSL.")
        terminal.print_json(ways, at_once=True) if json else _introduce(ways)
        _obey(hardware)
    return None


def _robot_of(task: str, config: Path | None, wiring: str | None) -> tuple[dict[str, Any], dict[str, str]]:
    """The settings of the body that a task describes, and its senses."""
    from bricklearn.plans import Request, make_plan

    plan = make_plan(Request(task, config=config, wiring=wiring), "ev3dev")
    return plan["settings"]["sim"], plan["robot"]["senses"]


def _introduce(ways: dict[str, str | None]) -> None:
    from bricklearn.terminal import say

    say("A virtual brick is running. In another terminal, try:")
    if ways["ssh"]:
        say(f"  bricklearn doctor {ways['ssh']}    (the password is {ways['password']})")
    say(f"  bricklearn doctor serial:{ways['serial']}")
    say(CONTROLS)


def _list_faults() -> None:
    from bricklearn.terminal import out, table
    from sim.virtual_brick.faults import FAULTS

    rows = [(f"{name}={each.default}" if each.default else name, each.help) for name, each in FAULTS.items()]
    out.print(table("Faults", ("switch", "what happens"), rows))


def _obey(hardware: "Hardware") -> None:
    """Take orders from the keyboard, if there is one, until interrupted."""
    import contextlib
    import signal
    import sys
    import time

    from bricklearn.terminal import note

    if hasattr(signal, "SIGTTIN"):  # as a shell's background job, fail to read rather than be suspended
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a script's background job starts deaf to it
    with contextlib.suppress(OSError, UnicodeError):
        for line in sys.stdin or ():
            try:
                _carry_out(hardware, line.lower().split())
            except BadInput as error:
                note(str(error))
    while True:
        time.sleep(1)


def _carry_out(hardware: "Hardware", words: list[str]) -> None:
    from bricklearn.terminal import note

    match words:
        case ["press", button]:
            hardware.press(button)
        case ["off", fault]:
            hardware.switch_off(fault)
        case ["screen"]:
            motors = f"Motors: {hardware.running() or 'still'}. Held: {hardware.holding() or 'none'}."
            note(f"{hardware.screen()}\nLights: {hardware.leds()}. {motors}")
        case ["faults"]:
            _list_faults()
        case [fault]:
            hardware.switch_on(fault)
        case _:
            note(CONTROLS)
