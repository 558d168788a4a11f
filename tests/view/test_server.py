import json
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from bricklearn.runs import folders
from bricklearn.runs.replay import replay
from bricklearn.view.guard import MAX_REQUEST_BYTES


def test_pages_come_with_a_content_security_policy(serve):
    client = serve()
    for address in ("/", "/playground", "/live/page.js"):
        response = client.get(address).raise_for_status()
        assert "default-src 'none'" in response.headers["content-security-policy"]
    assert client.server.socket.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "school.example"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://school.example"},
        {"Origin": "null"},
    ],
)
def test_other_hosts_and_origins_are_refused(serve, headers):
    client = serve()
    assert client.get("/api/runs", headers=headers).status_code == 403
    assert client.post("/api/start", json={"task": "cliff"}, headers=headers).status_code == 403
    assert not Path("runs").exists()


def test_a_request_must_be_json_of_a_small_and_stated_size(serve):
    client, kind = serve(), {"Content-Type": "application/json"}
    assert client.post("/api/start", data={"task": "cliff"}).status_code == 415
    assert client.post("/api/map", json={"map": "." * MAX_REQUEST_BYTES}).status_code == 413
    assert client.post("/api/map", content=iter([b"{}"]), headers=kind).status_code == 411
    assert "Invalid JSON" in client.post("/api/map", content="[" * 5000, headers=kind).json()["error"]


def test_only_the_given_run_is_served(serve, make_run):
    given, other = make_run("given", "cliff", actions=5), make_run("other", "cliff", actions=5)
    client = serve(given)
    assert client.ask("runs") == [{"name": "given", "live": False}]
    for name in ("other", "../other", str(other.resolve()), "."):
        assert "no run named" in client.ask("status", run=name)["error"]
        assert client.get("/report", params={"run": name}).status_code == 404
    for address in ("/runs/other/log.jsonl", "/..%2Fplans.py", "/report/page.html.jinja"):
        assert client.get(address).status_code == 404
    assert "The learner" in client.get("/report", params={"run": "given"}).text


def test_a_growing_log_is_followed_a_whole_line_at_a_time(serve, make_run, log_of):
    log = log_of(make_run(actions=20))
    log.keep(10)
    client = serve()
    status = client.ask("status", run="forage-1")
    line = json.dumps(log.steps[10]) + "\n"
    log.append(line[:30])
    assert client.ask("status", run="forage-1", seen=status["mark"])["steps"] == 10
    log.append(line[30:])
    assert client.ask("status", run="forage-1", seen=status["mark"])["steps"] == 11
    (frame,) = client.ask("segment", run="forage-1", first=10)["frames"]
    assert (frame["x"], frame["sensor:light"]) == (log.steps[10]["x"], log.steps[10]["light"])


def test_new_steps_come_with_the_status(serve, make_run):
    make_run(actions=100)
    client = serve()
    assert client.ask("status", run="forage-1", shown=98)["segment"] == client.ask(
        "segment", run="forage-1", first=98
    )
    assert [client.ask("status", run="forage-1", shown=step)["segment"] for step in (0, 100)] == [None, None]


@pytest.mark.skipif(sys.platform == "win32", reason="open files cannot be deleted")
def test_deleting_a_run_from_the_page_ends_it_and_is_told(serve, until):
    client = serve()
    name = client.tell("start", task="cliff", speed=0)["run"]
    until(lambda: client.ask("status", run=name)["steps"])
    shutil.rmtree(Path("runs", name))
    until(lambda: client.ask("status", run=name)["speed"] is None)
    assert "moved or deleted" in client.ask("status", run=name)["problem"]
    assert client.ask("runs") == []


def test_a_damaged_log_gets_a_message_and_a_mended_one_is_read_again(serve, make_run, log_of):
    log, client = log_of(make_run(actions=20)), serve()
    assert client.ask("status", run="forage-1")["steps"] == 20
    log.append("oops\n")
    assert "line 22" in client.ask("status", run="forage-1")["problem"]
    log.keep(5)
    status = client.ask("status", run="forage-1")
    assert (status["steps"], status["problem"]) == (5, "")


def test_stop_asks_whoever_writes_the_run(serve, make_run):
    folder, client = make_run(actions=5), serve()
    assert "nothing to stop" in client.tell("stop", run="forage-1")["error"]
    assert not (folder / "stop").exists()
    with folders.writing(folder):
        client.tell("stop", run="forage-1")
        assert client.ask("status", run="forage-1")["stopping"]
    assert (folder / "stop").exists()


def test_a_run_from_the_page_takes_the_steps_that_train_takes(serve, make_run, until):
    client = serve()
    name = client.tell("start", task="forage", learner="q", actions=40, seed=5, speed=1000)["run"]
    until(lambda: client.ask("status", run=name)["ending"] == "finished")
    trained = make_run("trained", learner="q", actions=40, seed=5)
    assert Path("runs", name, "log.jsonl").read_text() == (trained / "log.jsonl").read_text()
    assert Path("runs", name, "report.html").exists()


def test_the_lamp_moves_and_the_run_stops(serve, until, log_of):
    client = serve()
    name = client.tell("start", task="forage", actions=100_000, speed=100)["run"]
    until(lambda: client.ask("status", run=name)["steps"])
    until(lambda: client.tell("lamp", run=name, x=90, y=91) == {"x": 90, "y": 91})
    moved_by = client.ask("status", run=name)["steps"]
    until(lambda: client.ask("status", run=name)["steps"] > moved_by + 1)
    client.tell("pace", run=name, speed=0)
    client.tell("stop", run=name)
    until(lambda: client.ask("status", run=name)["ending"] == "stopped")
    last = log_of(Path("runs", name)).steps[-1]
    assert (last["lamp_x"], last["lamp_y"]) == (90, 91)


def test_ending_the_server_keeps_its_runs(serve, until):
    client = serve()
    name = client.tell("start", task="cliff", speed=1)["run"]
    until(lambda: client.ask("status", run=name)["steps"])
    client.server.stop()
    client.thread.join()
    assert replay(Path("runs", name)).matches
    assert not folders.is_live(Path("runs", name))


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"task": "mine.py"}, "The task should be"),
        ({"task": "forage", "learner": "sarssa"}, "Did you mean 'sarsa'"),
        ({"task": "forage", "actions": 0}, "The number of actions should be"),
        ({"task": "forage", "seed": "one"}, "The seed should be"),
    ],
)
def test_a_bad_new_run_gets_a_message(serve, form, message):
    assert message in serve().tell("start", **form)["error"]
    assert not Path("runs").exists()


def test_a_taken_port_gets_a_message(cli):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        finished = cli("view", "--port", port)
    assert finished.status == 1
    assert f"port {port}: another program has it" in finished.err


def test_a_folder_without_runs_is_bad_input(cli):
    finished = cli("view", "nowhere")
    assert finished.status == 2
    assert "nowhere is not a run" in finished.err


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_the_command_prints_its_url_and_ends_cleanly_despite_a_stalled_browser():
    command = [sys.executable, "-m", "bricklearn", "view", "--port", "0", "--json"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process,
        socket.socket() as stalled,
    ):
        try:
            url = httpx.URL(json.loads(process.stdout.readline())["url"])
            stalled.connect((url.host, url.port))
            head = f"Host: {url.host}:{url.port}\r\nContent-Type: application/json\r\nContent-Length: 9"
            stalled.sendall(f"POST /api/map HTTP/1.1\r\n{head}\r\n\r\n".encode())
            assert "Watch a robot learn" in httpx.get(url, trust_env=False, timeout=60).text
        finally:
            process.send_signal(signal.SIGTERM)
        assert process.communicate(timeout=60) == ("", "")
    assert process.returncode == 0
