"""Showing what came of a run."""

from pathlib import Path
from typing import Any

from bricklearn.terminal import out, say, table
from robot.wheeled.commands import spell


def show_run(summary: dict[str, Any]) -> None:
    if "commands" in summary:
        rows = [(name.capitalize(), spell(outputs)) for name, outputs in summary["commands"].items()]
        out.print(table("Commands", ("command", "motor outputs"), rows))
    if "rules" in summary:
        say("Rules learned")
        for percept, action in summary["rules"].items():
            say(f"  {percept}: {action or 'no preference yet'}")
        say("")
    simulated = " (simulated)" if summary.get("backend") == "sim" else ""
    say(
        f"{summary['successes']:,} successes and a return of {summary['return']:,.10g} "
        f"in {summary['actions']:,} actions{simulated}."
    )
    for label, name in (("Log", "log.jsonl"), ("Report", "report.html")):
        if (path := Path(summary["run"], name)).exists():
            say(f"{label + ':':7} {path}")
