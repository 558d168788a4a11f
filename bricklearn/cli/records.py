"""export and replay."""

from pathlib import Path
from typing import Annotated

import typer

from bricklearn.cli import options

app = typer.Typer()


@app.command()
def export(
    run: options.RunFolder,
    episodes: Annotated[
        bool, typer.Option("--episodes", help="A row for each episode, not each step.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(help="A folder, or a file that ends in .csv. Default: the run's folder.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Write a run's log as CSV."""
    from bricklearn import terminal
    from bricklearn.runs.drafts import draft_of
    from bricklearn.runs.export import export_episodes, export_steps
    from robot.runs.log_reader import open_log

    log = open_log(str(run))
    name, write = ("episodes.csv", export_episodes) if episodes else ("steps.csv", export_steps)
    target = out if out and out.suffix.lower() == ".csv" else (out or run) / name
    with draft_of(target) as draft, draft.open("w", newline="", encoding="utf-8", errors="replace") as file:
        rows = write(log, file)
    if json:
        terminal.print_json({"file": str(target), "rows": rows})
    else:
        terminal.say(f"Wrote {rows:,} rows to {target}")


@app.command()
def replay(run: options.RunFolder, json: options.Json = False) -> None:
    """Relearn from a run's log, and check its saved policy."""
    from dataclasses import asdict

    from bricklearn import terminal
    from bricklearn.runs import replay

    verdict = replay.replay(run)
    if json:
        terminal.print_json(asdict(verdict))
    elif verdict.matches:
        terminal.say(f"The policy matches what its {verdict.steps:,} logged steps teach.")
    elif verdict.missing_steps:
        terminal.say(
            f"The policy does not match the log, which lacks its last {verdict.missing_steps:,} step(s)."
        )
    else:
        terminal.say(
            f"The policy does not match the log: after {verdict.steps:,} steps "
            f"the tables differ by up to {verdict.difference:.3g}."
        )
    if verdict.later_steps:
        terminal.note(
            f"{verdict.later_steps:,} later steps are not in the policy yet; --resume takes them in."
        )
    raise typer.Exit(0 if verdict.matches else 1)
