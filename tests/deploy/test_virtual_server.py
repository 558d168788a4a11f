"""The stand-ins keep the habits of the real OpenSSH 7.4 and brickrun, since deploy must cope with those."""

import asyncio
import json
import signal
import subprocess

import asyncssh
import pytest

from deploy.address import Address
from deploy.login import log_in


def connected(brick, work):
    async def connect():
        async with await log_in(Address.parse(brick.address), brick.ssh.password, True, print) as link:
            return await work(link)

    return asyncio.run(connect())


def test_a_command_ignores_signal_requests_and_outlives_its_connection(brick, until):
    async def work(link):
        process = await link.create_process("echo up; read word; echo $word; cat; touch survived")
        await process.stdout.readline()
        process.kill()
        process.stdin.write("alive\n")
        return await process.stdout.readline()

    assert connected(brick, work) == "alive\n"
    until((brick.home / "survived").exists)


def test_sftp_serves_only_the_scratch_home(brick, tmp_path):
    async def work(link):
        sftp = await link.start_sftp_client()
        for path in (str(tmp_path / "spin.py"), "../bin/python3"):
            with pytest.raises(asyncssh.SFTPPermissionDenied):
                await sftp.open(path)
        return await sftp.realpath(".")

    assert connected(brick, work) == str(brick.home)


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (("--", "sh", "-c", "exit 3"), 3),
        (("--", "sh", "-c", "kill -KILL $$"), 0),
        (("--", "sh", "-c", "kill -TERM $$"), 1),
        (("no-such-program",), 1),
        (("sh", "-c", "exit 3"), 0),
    ],
)
def test_brickrun_s_exit_status(brick, arguments, status):
    assert brick.start("brickrun", *arguments).wait() == status


def test_a_second_brickrun_is_refused_yet_resets_the_motors(brick, until):
    drive = "from ev3dev2.motor import *; Motor('outA').run_forever(speed_sp=99); select.select([], [], [])"
    first = brick.start("brickrun", "--", "python3", "-c", drive)
    until(brick.hardware.running)
    assert brick.start("brickrun", "true").wait() == 1
    assert (brick.console.busy, brick.hardware.running()) == (True, "")
    brick.hardware.press("back")
    assert first.wait() == 0


@pytest.mark.parametrize("bad", [("--fault", "unplugged"), ("--python", "no-such"), ("--speed", "nan")])
def test_bad_options_are_refused(cli, bad):
    assert cli("virtual-brick", *bad).status == 2


@pytest.mark.slow
def test_the_command_takes_orders_and_leaves_nothing_behind(launch, cli, monkeypatch, tmp_path):
    server = launch("virtual-brick", "--json", "--speed", 5, stdin=subprocess.PIPE)
    ways = json.loads(server.stdout.readline())
    monkeypatch.setenv("BRICKLEARN_PASSWORD", ways["password"])
    print("battery=5\nscreen", file=server.stdin, flush=True)
    next(line for line in server.stderr if "Motors: still" in line)
    assert "battery" in cli("doctor", ways["ssh"], "--yes").err
    print("off battery\nscreen", file=server.stdin, flush=True)
    next(line for line in server.stderr if "Motors: still" in line)
    assert cli("deploy", ways["ssh"], "--task", "spin.py", "--detach", "--yes").status == 0
    server.send_signal(signal.SIGTERM)
    assert (server.wait(), server.stderr.read()) == (0, "")
    assert not (tmp_path / ways["home"]).exists()


def test_a_temporary_folder_too_deep_for_a_socket_does_no_harm(bricks, monkeypatch, tmp_path):
    (deep := tmp_path / ("deep" * 30)).mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(deep))
    assert bricks().start("brickrun", "--", "python3", "-c", "import ev3dev2.motor").wait() == 0


@pytest.mark.slow
def test_virtual_bricks_that_share_a_password_make_a_classroom(launch, cli, monkeypatch):
    servers = [launch("virtual-brick", "--json", *flag) for flag in [["--shared-password"]] * 2 + [[]]]
    addresses = [json.loads(server.stdout.readline())["ssh"] for server in servers]
    rows = json.loads(cli("stop", *addresses, "--yes", "--json").out)["bricks"]
    assert [bool(row["error"]) for row in rows] == [False, False, True]
    for server in servers:
        server.terminate()
        server.wait()
    monkeypatch.delenv("BRICKLEARN_PASSWORD")
    assert cli("virtual-brick", "--shared-password").status == 2
