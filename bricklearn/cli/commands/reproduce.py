"""bricklearn reproduce."""

from typing import TYPE_CHECKING, Annotated

import typer

from bricklearn.cli import options
from bricklearn.reproduce import EXPERIMENTS

if TYPE_CHECKING:
    from bricklearn.reproduce.findings import Chapter


WIDE = 140  # columns of a terminal that has room for explanations


def reproduce(
    experiment: Annotated[
        str | None, typer.Argument(metavar="[EXPERIMENT]", help=f"{', '.join(EXPERIMENTS)}. Default: all.")
    ] = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    out: options.Out = None,
    json: options.Json = False,
    yes: options.Yes = False,
) -> None:
    """Show the paper's results beside ours."""
    from bricklearn import terminal
    from bricklearn.reproduce import choose, report, run_experiment
    from bricklearn.reproduce.lab import Lab

    names, lab = choose(experiment), Lab(seed or 0, jobs)
    folder = report.claim_folder(out)
    chapters = []
    terminal.note("This takes up to a few minutes, and longest the first time, when it compiles.")
    for number, name in enumerate(names, 1):
        terminal.note(f"Running {name} ({number} of {len(names)})")
        chapters.append(run_experiment(name, lab))
        if not json:
            _show(chapters[-1])
    page = report.write(chapters, lab.seed, folder)
    if json:
        terminal.print_json(report.summary(chapters, lab.seed) | {"report": str(page)})
    else:
        terminal.say("All simulated. ± is the standard deviation over seeds, or a share's standard error.")
        terminal.say(f"Report: {page}")


def _show(chapter: "Chapter") -> None:
    from rich.text import Text

    from bricklearn import terminal

    figures, colours = chapter.findings.figures, {True: "green", False: "red", None: "dim"}
    columns: dict[str, list[str] | list[Text]] = {
        "figure": [figure.name for figure in figures],
        "paper": [figure.paper_text for figure in figures],
        "ours": [figure.ours_text for figure in figures],
        "verdict": [Text(figure.verdict, colours[figure.passes]) for figure in figures],
    }
    if terminal.out.width >= WIDE:
        columns["needs"] = [figure.needs for figure in figures]
        columns["what is measured"] = [figure.about for figure in figures]
    grid = terminal.table(chapter.title, list(columns), zip(*columns.values(), strict=True))
    for column in grid.columns:
        column.no_wrap = str(column.header) in ("figure", "ours")
    terminal.out.print(grid)
