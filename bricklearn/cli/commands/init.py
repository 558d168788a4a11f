"""bricklearn init."""

from pathlib import Path
from typing import Annotated

import typer

from bricklearn.cli import options
from learner.errors import BadInput


def init(
    task: Annotated[Path | None, typer.Argument(metavar="[FILE.py]", help="Write this task file.")] = None,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the settings here.")] = None,
    json: options.Json = False,
    yes: options.Yes = False,
) -> None:
    """Write a commented ./bricklearn.toml, or a task file to start from. It never overwrites."""
    from bricklearn import terminal
    from bricklearn.cli.settings_template import template, write_new
    from bricklearn.cli.task_template import TASK
    from bricklearn.settings import DEFAULT_FILE

    if task and task.suffix.lower() != ".py":
        raise BadInput(f"A task file's name ends in .py. For settings, write --config {task}.")
    written, news = {}, []
    if task:
        write_new(task, TASK)
        written["task"] = str(task)
        news.append(f"Wrote {task}. Try it with: bricklearn train {task}")
    if config or not task:
        write_new(path := config or DEFAULT_FILE, template())
        written["config"] = str(path)
        news.append(f"Wrote {path}. It changes nothing until you uncomment a setting.")
    terminal.print_json(written) if json else terminal.say("\n".join(news))
