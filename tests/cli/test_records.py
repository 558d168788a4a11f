import csv
import json
from pathlib import Path

import duckdb
import pandas as pd
import pytest

from bricklearn.runs import replay
from bricklearn.runs.chunks import read_chunks
from learner.errors import BadInput
from robot.runs.log_reader import open_log
from robot.wheeled.commands import commands_of

LOG, POLICY = Path("run/log.jsonl"), Path("run/policy.json")


@pytest.fixture
def result(cli):
    return cli(
        "train", "forage", "--learner", "q:initial=0.3", "--actions", 400, "--out", "run", "--json"
    ).json


def edit_line(number, change):
    lines = LOG.read_text().splitlines()
    lines[number - 1] = json.dumps(change(json.loads(lines[number - 1])))
    LOG.write_text("\n".join(lines) + "\n")


def rows_of(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_pandas_and_duckdb_read_the_log_as_it_is(result):
    assert pd.read_json(LOG, lines=True)["reward"].sum() == result["return"] > 0
    query = f"select count(step), sum(reward) from '{LOG}'"
    assert duckdb.sql(query).fetchall() == [(400, result["return"])]


def test_the_header_holds_all_that_was_resolved(result):
    header = json.loads(LOG.read_text().splitlines()[0])
    assert (header["version"], header["seed"], header["backend"]) == (2, 0, "sim")
    assert header["learner"]["options"]["gamma"] == 0.9
    assert commands_of(header["setup"]["wiring"]) == result["commands"]
    assert header["setup"]["calibration"] and header["settings"]["sim"] and header["settings"]["robot"]


def test_replay_notices_a_changed_reward(cli, result):
    edit_line(400, lambda step: step | {"reward": 0.001})
    finished = cli("replay", "run", "--json")
    assert (finished.status, json.loads(finished.out)["matches"]) == (1, False)


def test_replay_of_a_long_log_is_compiled_and_still_matches(cli, monkeypatch):
    cli("train", "cliff", "--actions", 9000, "--out", "run")
    monkeypatch.setattr(replay, "WORTH_COMPILING", 1)
    assert cli("replay", "run", "--json").json["matches"]


def test_steps_and_episodes_export_to_the_same_totals(cli, result):
    steps = rows_of(cli("export", "run", "--json").json["file"])
    episodes = rows_of(cli("export", "run", "--episodes", "--out", "e.csv", "--json").json["file"])
    assert len(steps) == sum(int(row["steps"]) for row in episodes) == 400
    assert sum(float(row["reward"]) for row in steps) == sum(float(row["return"]) for row in episodes)
    assert {row["action_name"] for row in steps if row["outcome"] == "goal"} == {"Hand"}
    assert [row["outcome"] for row in episodes].count("goal") == result["successes"]


def test_names_stay_text_in_a_spreadsheet(cli, result):
    edit_line(1, lambda header: header | {"world": header["world"] | {"action_names": ["=1+1"] * 3}})
    edit_line(2, lambda step: step | {"note": "@SUM(A1)"})
    first = rows_of(cli("export", "run", "--json").json["file"])[0]
    assert (first["action_name"], first["note"]) == ("'=1+1", "'@SUM(A1)")


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\n" + data.replace(b"\n", b"\n\n"),
        lambda data: data.rstrip(),
        lambda data: data + b'{"step":401,"epi',
        lambda data: data + b"\0" * 100,
    ],
    ids=["bom", "crlf", "blank lines", "no last newline", "torn last line", "zeros after a power cut"],
)
def test_a_log_as_people_and_crashes_leave_it_still_opens(cli, result, resave):
    clean = rows_of(cli("export", "run", "--json").json["file"])
    LOG.write_bytes(resave(LOG.read_bytes()))
    assert rows_of(cli("export", "run", "--json").json["file"]) == clean
    assert cli("replay", "run").status == 0
    assert cli("train", "--resume", "--out", "run", "--actions", 410, "--json").json["actions"] == 410
    assert cli("replay", "run").status == 0


@pytest.mark.parametrize("command", ["replay", "export", "report"])
@pytest.mark.parametrize(
    ("line", "change", "words"),
    [
        (9, lambda step: step | {"action": 4}, 'line 9: the field "action"'),
        (9, lambda step: step | {"percept": -1}, 'line 9: the field "percept"'),
        (9, lambda step: step | {"reward": "1"}, 'line 9: the field "reward"'),
        (9, lambda step: step | {"step": 7}, 'line 9: the field "step"'),
        (9, lambda step: step | {"episode": 0}, 'line 9: the field "episode" should be 1 or 2'),
        (9, lambda step: step | {"episode": 3}, 'line 9: the field "episode"'),
        (9, lambda step: step | {"outcome": "goal"}, 'line 10: the field "episode" should be 2'),
        (9, lambda step: step | {"reward": 1e308}, 'line 9: the field "reward"'),
        (9, lambda step: step | {"action": True}, 'line 9: the field "action"'),
        (9, lambda step: [], "line 9"),
        (1, lambda header: header | {"version": 3}, "upgrading"),
        (1, lambda header: header | {"world": {}}, '"world.percepts"'),
    ],
)
def test_a_bad_log_is_refused_with_its_line_and_field(cli, command, line, change, words):
    cli("train", "cliff", "--actions", 20, "--out", "run")
    edit_line(line, change)
    finished = cli(command, "run")
    assert finished.status == 2
    assert words in finished.err
    assert "log.jsonl" in finished.err
    assert not list(Path("run").glob("*.csv*"))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"tables": {"values": [1.0]}}, '"values"'),
        ({"tables": {"values": ["x"] * 192}}, '"values"'),
        ({"tables": {"values": [1e308] * 192}}, '"values"'),
        ({"tables": {}}, '"values"'),
        ({"learner": {"name": "q", "options": {"alpha": 9}}}, "alpha"),
        ({"steps": None}, '"steps"'),
        ({"format": "other"}, '"format"'),
    ],
)
def test_a_bad_policy_is_refused_with_its_field(cli, change, words):
    cli("train", "cliff", "--learner", "q", "--actions", 20, "--out", "run")
    POLICY.write_text(json.dumps(json.loads(POLICY.read_text()) | change))
    for finished in cli("replay", "run"), cli("train", "cliff", "--from", "run", "--out", "next"):
        assert finished.status == 2
        assert words in finished.err
        assert "policy.json" in finished.err
    assert not Path("next").exists()


@pytest.mark.parametrize("command", ["replay", "export", "report", "analyse"])
def test_a_log_stands_for_its_run(cli, command):
    cli("train", "cliff", "--actions", 20, "--out", "run")
    assert cli(command, LOG).status == 0
    assert "is a file" in cli(command, "run/events.jsonl").err


def test_the_steps_before_a_bad_line_are_read_first(cli):
    cli("train", "cliff", "--actions", 20, "--out", "run")
    edit_line(9, lambda step: [])
    chunks = read_chunks(open_log("run"))
    assert next(chunks)["step"].tolist() == list(range(1, 8))
    with pytest.raises(BadInput, match="line 9"):
        next(chunks)


def test_a_learner_that_diverges_still_leaves_a_policy_that_loads(cli):
    learner = "sarsa:lambda=1,gamma=1,alpha=1,traces=accumulating"
    cli("train", "cliff", "--learner", learner, "--actions", 5000, "--out", "run")
    assert max(map(abs, json.loads(POLICY.read_text())["tables"]["values"])) > 1e50
    assert cli("replay", "run", "--json").json["matches"]
    assert cli("train", "cliff", "--from", "run", "--actions", 20).status == 0
