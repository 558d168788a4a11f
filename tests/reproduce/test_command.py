import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from bricklearn.reproduce import EXPERIMENTS
from bricklearn.reproduce.findings import Figure, Findings, Plot, Table, exactly, under


@pytest.fixture
def quick_maze(monkeypatch):
    """Stands in for an experiment, to test the command around it."""

    def run(lab):
        figures = [
            Figure("maze/seeds", "<b>bold</b> `code`", lab.each_seed(float, 3), 1, exactly(1)),
            Figure("maze/goal", "A goal", [31], target=under(30)),
        ]
        plot = Plot("line", "A line", lambda figure: figure.subplots().plot([1, 2]))
        return Findings(figures, [plot], [Table("A table", ["left", "right"], [["1", "2"]])])

    module = SimpleNamespace(TITLE="A maze", READING=("We guessed.",), run=run)
    monkeypatch.setitem(sys.modules, "bricklearn.reproduce.maze", module)


def test_json_has_the_papers_figure_beside_ours(cli, quick_maze):
    result = cli("reproduce", " Maze", "--json", "--yes").json
    first = result["results"][0]
    assert (first["name"], first["paper"], first["ours"], first["spread"]) == ("maze/seeds", 1, 1, 1)
    assert [figure["verdict"] for figure in result["results"]] == ["reproduces", "target missed"]
    assert Path(result["report"]) == Path("runs/reproduce-1/report.html")
    assert json.loads(Path("runs/reproduce-1/figures.json").read_text())["results"] == result["results"]


def test_another_seed_can_change_the_verdict(cli, quick_maze):
    finished = cli("reproduce", "maze", "--seed", 4, "--out", "out")
    assert finished.status == 0
    (row,) = (line for line in finished.out.splitlines() if "maze/seeds" in line)
    assert "5 ± 1" in row
    assert "does not reproduce" in row
    assert "`bricklearn reproduce maze --seed 4`" in Path("out/results.md").read_text("utf-8")


def test_the_page_stands_alone_and_the_markdown_has_its_pictures(cli, quick_maze):
    assert cli("reproduce", "maze", "--out", "out").status == 0
    page, markdown = (Path("out", name).read_text("utf-8") for name in ("report.html", "results.md"))
    assert 'src="data:image/png;base64,iVBOR' in page
    assert "&lt;b&gt;bold&lt;/b&gt; <code>code</code>" in page
    assert "| [maze](#maze) | 1 of 1 | none | maze/goal |" in markdown
    assert "| left | right |\n|---|---|\n| 1 | 2 |" in markdown
    assert "- We guessed." in markdown
    assert "(results/line.png)" in markdown
    assert Path("out/results/line.png").read_bytes().startswith(b"\x89PNG")


def test_it_replaces_its_own_report_but_nobody_elses(cli, quick_maze):
    assert [cli("reproduce", "maze", "--out", "own").status for _ in range(2)] == [0, 0]
    Path("report.html").write_text("a run's")
    finished = cli("reproduce", "maze", "--out", ".")
    assert finished.status == 2
    assert "already holds a file named report.html" in finished.err
    assert Path("report.html").read_text() == "a run's"


def test_bad_input_is_refused_before_anything_runs(cli):
    finished = cli("reproduce", "persuit")
    assert finished.status == 2
    assert "Did you mean 'pursuit'?" in finished.err
    assert not Path("runs").exists()
    Path("file").touch()
    assert cli("reproduce", "--out", "file").status == 2


@pytest.mark.slow
def test_the_whole_command_meets_the_acceptance_figures(cli):
    Path("bricklearn.toml").write_text("[sim.lamp]\non = false\n")  # which must not matter
    results = cli("reproduce", "--json", "--out", "out").json["results"]
    ours = {figure["name"]: figure["ours"] for figure in results}
    assert len(ours) == len(results)
    assert {name.partition("/")[0] for name in ours} == set(EXPERIMENTS)
    assert {110, 22.5} <= {value for name, value in ours.items() if name.startswith("theorem/")}

    for size, low, high, q in ((7, 4.5, 5.3, 6), (9, 9.0, 10.6, 15), (15, 35, 45, 60)):
        assert low <= ours[f"pursuit/ps/{size}"] <= high
        assert ours[f"pursuit/q/{size}"] <= q
    assert ours["pursuit/best/15"] < ours["pursuit/sga/15"] <= 35

    for partition in ("2-3", "6-9", "12-18"):
        assert ours[f"acrobot/rpm/{partition}"] <= min(600, ours[f"acrobot/ps/{partition}"] / 2)

    assert (ours["cranes/rule"], ours["cranes/optimum"], ours["cranes/unfinished"]) == (39.8, 29.2, 0)
    assert ours["cranes/best"] < 33.4 < ours["cranes/ps"] <= 40
    assert ours["robot/realistic/best-mix"] < ours["robot/ideal/best-mix"] == 1
    assert {"fig8.png", "fig10.png"} <= {path.name for path in Path("out/results").iterdir()}
