"""Putting the report's page together, with the live view's own scripts and styles inside it."""

import base64
import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from bricklearn.report.run_report import report_on
from bricklearn.report.side_by_side import compare
from bricklearn.strict_json import to_json

WEB = Path(__file__).parents[1] / "web"
STYLES = ("base", "chart", "arena", "grid", "step-panel", "rules", "run-view", "report")
IMPORT = re.compile(r'^import [^;]+ from "\./([\w-]+\.js)";\n', re.MULTILINE)
EXPORT = re.compile(r"^export ", re.MULTILINE)


def render(folders: Sequence[Path]) -> bytes:
    reports = [report_on(folder, share=1 / len(folders)) for folder in folders]
    comparisons = compare(reports) if len(reports) > 1 else []
    script = "".join(_modules("report-page.js", {}).values())
    style = "".join((WEB / f"{name}.css").read_text("utf-8") for name in STYLES)
    data = {"runs": [each.data for each in reports], "comparisons": comparisons}
    templates = Environment(
        loader=FileSystemLoader(WEB), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    page = templates.get_template("report.html.jinja").render(
        reports=reports,
        comparisons=comparisons,
        script=Markup(script),
        style=Markup(style),
        policy=f"default-src 'none'; img-src data:; script-src {_hash(script)}; style-src {_hash(style)}",
        data=Markup(to_json(data).replace("<", "\\u003c")),
    )
    return page.encode(errors="replace")


def _modules(name: str, found: dict[str, str]) -> dict[str, str]:
    """A module and all it imports, those first, rewritten to share one scope."""
    if name not in found:
        source = (WEB / name).read_text("utf-8")
        for imported in IMPORT.findall(source):
            _modules(imported, found)
        found[name] = EXPORT.sub("", IMPORT.sub("", source))
    return found


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
