"""The examples and the Python in the docs run, and the docs' links lead somewhere."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md")])
EXAMPLES = sorted(ROOT.glob("examples/*.*"))


def named(path):
    return path.name


@pytest.mark.parametrize("example", EXAMPLES, ids=named)
def test_an_example_runs(cli, capsys, example):
    if example.suffix == ".toml":
        task = "line" if "track" in example.read_text() else "forage"
        assert cli("train", task, "--config", example, "--actions", 50, "--json").json["actions"] == 50
    elif "\nACTIONS = " in example.read_text():
        assert cli("train", example, "--actions", 50, "--json").json["actions"] == 50
    else:
        runpy.run_path(str(example), run_name="__main__")
        assert capsys.readouterr().out


@pytest.mark.parametrize("page", ["python.md", "log-format.md", "gymnasium.md", "learners.md"])
def test_the_python_in_a_page_runs(cli, page):
    cli("train", "forage", "--actions", 50)
    snippets = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.S)
    assert snippets
    for snippet in snippets:
        exec(snippet, {})


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []
