"""What `reproduce` leaves in its folder: a page that stands alone, the same in Markdown, and the numbers."""

import base64
import io
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup, escape

from bricklearn.reproduce.findings import Chapter, Plot
from bricklearn.runs import folders
from learner import storage
from learner.errors import BadInput, RunFailed

VERSION = 1
PAGE, MARKDOWN, PICTURES, NUMBERS = "report.html", "results.md", "results", "figures.json"

STYLE: Any = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlesize": "medium",
    "grid.alpha": 0.25,
    "legend.frameon": False,
}


def claim_folder(out: Path | None) -> Path:
    """`out`, or a new folder in ./runs. Only the files of an earlier `reproduce` are ever replaced."""
    if out and not _holds_figures(out):
        folders.refuse_present(out, PAGE, MARKDOWN, PICTURES, NUMBERS)
    folder = folders.writable_folder(out, "reproduce")
    if not os.access(folder, os.W_OK):  # better to learn now than after minutes of work
        raise BadInput(f"Cannot write to {folder}. Choose another --out.")
    return folder


def _holds_figures(folder: Path) -> bool:
    try:
        return bool(storage.load(str(folder / NUMBERS), "figures"))
    except BadInput:
        return False


def summary(chapters: Sequence[Chapter], seed: int) -> dict[str, Any]:
    figures = [figure.as_json() for chapter in chapters for figure in chapter.findings.figures]
    return {"seed": seed, "results": figures}


def write(chapters: Sequence[Chapter], seed: int, folder: Path) -> Path:
    pictures = {plot.name: _render(plot) for chapter in chapters for plot in chapter.findings.plots}
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["code"] = _mark_code
    words = [
        "bricklearn reproduce",
        chapters[0].name if len(chapters) == 1 else "",
        seed and f"--seed {seed}",
    ]
    content = {
        "chapters": chapters,
        "command": " ".join(word for word in words if word),
        "embedded": {name: base64.b64encode(picture).decode() for name, picture in pictures.items()},
        "picture_folder": PICTURES,
    }
    try:
        storage.save(str(folder / NUMBERS), storage.stamp("figures", summary(chapters, seed)))
        for name in (PAGE, MARKDOWN):
            (folder / name).write_text(templates.get_template(name).render(content), encoding="utf-8")
        for name, picture in pictures.items():
            (folder / PICTURES).mkdir(exist_ok=True)
            (folder / PICTURES / f"{name}.png").write_bytes(picture)
    except OSError as error:
        raise RunFailed(f"Cannot write to {folder}: {error.strerror}.") from None
    return folder / PAGE


def _mark_code(text: str) -> Markup:
    """Markdown's `code`, as HTML."""
    return Markup(re.sub("`(.+?)`", r"<code>\1</code>", str(escape(text))))


def _render(plot: Plot) -> bytes:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    picture = io.BytesIO()
    with rc_context(STYLE):
        figure = Figure(figsize=(9, 4), layout="constrained")
        plot.draw(figure)
        figure.savefig(picture, format="png", dpi=130, metadata={"Software": None})
    return picture.getvalue()
