"""No command overwrites or deletes a file that it did not write."""

from pathlib import Path

import pytest

MINE = "My own notes\n"


def plant(name):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(MINE)
    return Path(name)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *((("train", "cliff"), name) for name in ("report.html", "stop", "events.jsonl", ".lock")),
        (("compare", "cliff"), "curves.png"),
        (("reproduce", "theorem"), "figures.json"),
    ],
)
def test_a_folder_with_a_file_in_the_way_is_refused(cli, command, name):
    mine = plant(f"out/{name}")
    refused = cli(*command, "--out", "out")
    assert refused.status == 2
    assert name in refused.err
    assert list(Path("out").iterdir()) == [mine]
    assert mine.read_text() == MINE


def test_files_that_are_named_like_drafts_are_left_alone(cli):
    mine = [plant(f"run/{name}.new") for name in ("plan.json", "log.jsonl", "policy.json", "report.html")]
    assert cli("train", "cliff", "--actions", 5, "--out", "run").status == 0
    assert sorted(Path("run").glob("*.new")) == sorted(mine)
    assert {path.read_text() for path in mine} == {MINE}


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (("train", "--resume", "--out", "run"), "run/stop"),
        (("train", "--resume", "--out", "run"), "run/report.html"),
        (("report", "run", "--out", "page.html"), "page.html"),
        (("export", "run"), "run/steps.csv"),
        (("export", "run", "--episodes", "--out", "marks.csv"), "marks.csv"),
    ],
)
def test_what_a_run_leads_to_replaces_no_other_file(cli, command, name):
    cli("train", "cliff", "--actions", 5, "--out", "run")
    mine = plant(name)
    refused = cli(*command)
    assert refused.status == 2
    assert "left alone" in refused.err
    assert mine.read_text() == MINE


@pytest.mark.parametrize("options", [(), ("--episodes",)])
def test_an_export_is_brought_up_to_date_unless_it_was_edited(cli, options):
    cli("train", "grid", "--actions", 50, "--out", "run")
    first = cli("export", "run", *options, "--json").json
    cli("train", "--resume", "--actions", 500, "--out", "run")
    assert cli("export", "run", *options, "--json").json["rows"] > first["rows"]
    with open(first["file"], "a") as table:
        table.write("total,=SUM(B:B)\n")
    assert cli("export", "run", *options).status == 2
