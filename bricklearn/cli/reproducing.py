"""reproduce."""

from typing import TYPE_CHECKING, Annotated

import typer

from bricklearn.cli import options
from bricklearn.reproduce import EXPERIMENTS

if TYPE_CHECKING:
    from bricklearn.reproduce.findings import Chapter

app = typer.Typer()


@app.command()
def reproduce(
    experiment: Annotated[
        str | None, typer.Argument(metavar="[EXPERIMENT]", help=f"{', '.join(EXPERIMENTS)}. Default: all.")
    ] = None,
    seed: options.Seed = None,
    jobs: Annotated[int | None, typer.Option(min=1, max=1024, help="Cores to use. Default: all.")] = None,
    out: options.Out = None,
    json: options.Json = False,
    yes: options.Yes = False,
) -> None:
    """Run the paper's experiments, and show its results beside ours."""
    from bricklearn.cli import terminal
    from bricklearn.reproduce import choose, conduct, report
    from bricklearn.reproduce.lab import Lab

    names, lab = choose(experiment), Lab(seed or 0, jobs)
    folder = report.claim_folder(out)
    chapters = []
    for done, name in enumerate(names):
        terminal.note(f"Running {name} ({done + 1} of {len(names)}). The first time, it compiles too.")
        chapters.append(conduct(name, lab))
        if not json:
            _show(chapters[-1])
    page = report.write(chapters, lab.seed, folder)
    if json:
        terminal.print_json(report.summary(chapters, lab.seed) | {"report": str(page)})
    else:
        terminal.say(f"All figures are simulated; ± is the standard deviation over seeds.\nReport: {page}")


def _show(chapter: "Chapter") -> None:
    from rich.text import Text

    from bricklearn.cli import terminal

    colours = {True: "green", False: "red", None: "dim"}
    rows = [
        (
            figure.name,
            figure.paper_text,
            figure.ours_text,
            figure.needs,
            Text(figure.verdict, colours[figure.passes]),
        )
        for figure in chapter.findings.figures
    ]
    terminal.out.print(terminal.table(chapter.title, ("figure", "paper", "ours", "needs", "verdict"), rows))
