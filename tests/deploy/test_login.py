import getpass
import io
import shlex
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import asyncssh
import pytest

from deploy import login
from deploy.address import Address
from deploy.brick import Brick


def give_key(kind, brick):
    key, folder = asyncssh.generate_private_key(kind), Path.home() / ".ssh"
    folder.mkdir(parents=True)
    key.write_private_key(folder / f"id_{kind.removeprefix('ssh-')}")
    (brick.home / ".ssh").mkdir()
    key.write_public_key(brick.home / ".ssh" / "authorized_keys")


def test_a_key_needs_no_password(cli, brick, monkeypatch):
    give_key("ssh-ed25519", brick)
    monkeypatch.delenv("BRICKLEARN_PASSWORD")
    assert cli("stop", brick.address, "--yes").status == 0
    assert brick.ssh.passwords_received == 0


def test_an_rsa_key_that_the_brick_cannot_use_falls_back_to_a_typed_password(cli, brick, monkeypatch):
    give_key("ssh-rsa", brick)
    monkeypatch.delenv("BRICKLEARN_PASSWORD")
    refused = cli("stop", brick.address, "--yes")
    assert refused.status == 1
    assert "BRICKLEARN_PASSWORD" in refused.err

    typed = iter(["a typo", brick.ssh.password])
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr(getpass, "getpass", lambda prompt: next(typed))
    assert cli("stop", brick.address, "--yes").status == 0
    assert brick.ssh.passwords_received == 2


def test_a_wrong_password_is_named_but_not_shown_and_yes_asks_for_no_other(cli, brick, monkeypatch):
    monkeypatch.setenv("BRICKLEARN_PASSWORD", "hunter2")
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr(getpass, "getpass", pytest.fail)
    refused = cli("doctor", brick.address, "--yes")
    assert refused.status == 1
    assert brick.address in refused.err
    assert "refused the password" in refused.err
    assert "hunter2" not in refused.out + refused.err


def test_another_user_is_pointed_to_robot(cli, brick):
    refused = cli("doctor", brick.address.replace("robot@", "root@"), "--yes")
    assert refused.status == 1
    assert "leave out root@: a new card has only the user robot, whose password is maker" in refused.err


@pytest.mark.parametrize("is_right", [True, False])
def test_the_password_answers_a_keyboard_interactive_login_once(cli, brick, monkeypatch, is_right):
    brick.ssh.takes_plain_passwords = False
    monkeypatch.setenv("BRICKLEARN_PASSWORD", brick.ssh.password if is_right else "hunter2")
    stop = cli("stop", brick.address, "--yes")
    assert (stop.status == 0, "refused the password" not in stop.err) == (is_right, is_right)
    assert brick.ssh.passwords_received == 1


@pytest.mark.parametrize("seconds", [0.6, pytest.param(30, marks=pytest.mark.slow)])
def test_a_brick_that_is_slow_to_greet_is_waited_for_aloud(cli, bricks, monkeypatch, seconds):
    if seconds < 1:
        monkeypatch.setattr(login, "ANSWER_SECONDS", 0.5)
        monkeypatch.setattr(login, "SLOW_SECONDS", 0.1)
    stop = cli("stop", bricks(f"slow-greeting={seconds}").address, "--yes")
    assert (stop.status, stop.err.count("Waiting")) == (0, 1)


@pytest.mark.slow
def test_work_that_moves_no_motor_bears_with_15_seconds_of_silence(brick, spin, monkeypatch):
    is_busy = Brick.is_busy

    async def stalled(remote):
        brick.hardware.switch_on("ssh-stall=15")
        return await is_busy(remote)

    monkeypatch.setattr(Brick, "is_busy", stalled)
    assert spin(brick, 2).json["actions"] == 2


@pytest.mark.parametrize("typed", ["", "n\n"])
def test_a_new_host_gets_nothing_until_it_is_trusted(cli, brick, monkeypatch, typed):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    refused = cli("stop", brick.address)
    assert refused.status == 1
    assert "--yes" in refused.err
    assert brick.ssh.passwords_received == 0

    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    assert cli("stop", brick.address).status == 0
    assert "Trust it?" not in cli("stop", brick.address).err


def test_a_changed_host_key_gets_no_password_and_no_file_even_with_yes(cli, brick, spin):
    assert cli("stop", brick.address, "--yes").status == 0
    brick.ssh.change_host_key()
    refused = spin(brick, 5)
    pinned = login.pinned_key(Address.parse(brick.address)).path
    assert refused.status == 1
    assert brick.address in refused.err
    assert f"deleting {pinned}" in refused.err
    assert (brick.ssh.passwords_received, brick.ssh.written, brick.hardware.moves()) == (1, [], [])

    pinned.unlink()
    assert cli("stop", brick.address, "--yes").status == 0


@pytest.mark.parametrize("hangs", [False, True])
def test_a_name_that_does_not_resolve_points_to_the_screen(cli, monkeypatch, hangs):
    released = threading.Event()

    def resolver(*_):
        if hangs:
            released.wait()
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", resolver)
    monkeypatch.setattr(login, "ANSWER_SECONDS", 0.3 if hangs else 30)
    failed = cli("deploy", "brick.invalid", "--yes")
    released.set()
    assert failed.status == 1
    assert "brick.invalid" in failed.err
    assert "top of its screen" in failed.err
    assert not Path("runs").exists()


@pytest.mark.parametrize(("listens", "cause"), [(True, "does not answer"), (False, "refused")])
def test_a_host_that_does_not_answer_points_to_the_screen(cli, monkeypatch, listens, cause):
    assert login.ANSWER_SECONDS < 10
    monkeypatch.setattr(login, "GREETING_SECONDS", 0.3)
    with socket.socket() as mute:
        mute.bind(("127.0.0.1", 0))
        if listens:
            mute.listen()
        address = f"127.0.0.1:{mute.getsockname()[1]}"
        failed = cli("doctor", address, "--yes")
    assert failed.status == 1
    assert all(words in failed.err for words in (address, cause, "top of its screen"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "advice"), [("doctor", "--yes"), ("stop -y", "BRICKLEARN_PASSWORD"), ("calibrate", "--yes")]
)
def test_a_question_with_standard_input_closed_is_one_message(cli, brick, monkeypatch, command, advice):
    if command == "calibrate":
        cli("stop", brick.address, "--yes")
    else:
        monkeypatch.delenv("BRICKLEARN_PASSWORD")
    line = f"{shlex.quote(sys.executable)} -m bricklearn {command} {brick.address} <&-"
    failed = subprocess.run(["sh", "-c", "exec " + line], capture_output=True, text=True, timeout=60)
    assert (failed.returncode, advice in failed.stderr, "Traceback" in failed.stderr) == (1, True, False)


def test_commands_that_meet_a_brick_at_the_same_moment_all_pin_it():
    address = Address("127.0.0.1")
    with ThreadPoolExecutor(4) as commands:
        list(commands.map(login.pin, [address] * 40, ["SHA256:key"] * 40))
    assert login.pinned_key(address).load()["fingerprint"] == "SHA256:key"


@pytest.mark.parametrize("password", ["maker\r", "\udcff"])
def test_a_password_that_is_not_text_is_refused(cli, brick, monkeypatch, password):
    monkeypatch.setenv("BRICKLEARN_PASSWORD", password)
    refused = cli("stop", brick.address, "--yes")
    assert (refused.status, "BRICKLEARN_PASSWORD" in refused.err) == (2, True)
