"""The virtual brick's SSH and SFTP server, with the habits of the OpenSSH 7.4 on a real one.

It ignores signal requests, takes no RSA user key, and lets a command outlive its connection. Commands run
as the user who started the virtual brick: the password and loopback guard it, and no sandbox does.
"""

import asyncio
import contextlib
import hashlib
import hmac
import os
import signal
import socket
from collections.abc import Callable, Sequence
from pathlib import Path
from subprocess import PIPE
from typing import Any

import asyncssh

USER = "robot"
PKCS8_ED25519 = bytes.fromhex("302e020100300506032b657004220420")  # what precedes a key's 32 bytes

Challenge = tuple[str, str, str, Sequence[tuple[str, bool]]]  # name, instruction, language, prompts


def image_key() -> asyncssh.SSHKey:
    """One host key for all virtual bricks, as all real ones have the key that is baked into ev3dev."""
    return asyncssh.import_private_key(PKCS8_ED25519 + hashlib.sha256(b"bricklearn virtual brick").digest())


class SshServer:
    def __init__(
        self, home: Path, environment: dict[str, str], password: str, card_takes: Callable[[], bool]
    ) -> None:
        self.card_takes = card_takes
        self.home = home
        self.environment = environment
        self.password = password
        self.host_key = image_key()
        self.passwords_received = 0
        self.takes_plain_passwords = True  # beside keyboard-interactive, as the image does
        self.commands: list[str] = []  # all that the shell was given
        self.written: list[str] = []  # every file that SFTP opened for writing
        self.processes: set[asyncio.subprocess.Process] = set()

    def change_host_key(self) -> None:
        self.host_key = asyncssh.generate_private_key("ssh-ed25519")

    async def serve(self, connection: socket.socket) -> None:
        with contextlib.suppress(OSError, asyncssh.Error):  # a client that left before logging in
            await asyncssh.run_server(
                connection,
                server_factory=lambda: _Login(self),
                server_host_keys=[self.host_key],
                server_version="OpenSSH_7.4p1 bricklearn-virtual-brick",
                process_factory=self._run,
                sftp_factory=lambda channel: _Files(channel, self),
                encoding=None,
                allow_pty=False,
                agent_forwarding=False,
                gss_host=None,
            )

    async def close(self) -> None:
        for process in list(self.processes):
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            await process.wait()

    async def _run(self, session: "asyncssh.SSHServerProcess[bytes]") -> None:
        command = session.command or "sh"
        self.commands.append(command)
        pipes: dict[str, Any] = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE}
        process = await asyncio.create_subprocess_shell(
            command, cwd=self.home, env=self.environment, start_new_session=True, **pipes
        )
        assert process.stdin and process.stdout and process.stderr
        self.processes.add(process)
        feeding = asyncio.create_task(_feed(session.stdin, process.stdin))
        await asyncio.gather(_relay(process.stdout, session.stdout), _relay(process.stderr, session.stderr))
        status = await process.wait()
        self.processes.discard(process)
        feeding.cancel()
        session.exit(status if status >= 0 else 128 - status)


async def _feed(source: "asyncssh.SSHReader[bytes]", sink: asyncio.StreamWriter) -> None:
    with contextlib.closing(sink), contextlib.suppress(OSError, asyncssh.Error):
        while not source.at_eof():
            with contextlib.suppress(asyncssh.SignalReceived, asyncssh.BreakReceived):
                sink.write(await source.read(65536))
                await sink.drain()


async def _relay(source: asyncio.StreamReader, sink: "asyncssh.SSHWriter[bytes]") -> None:
    while data := await source.read(65536):
        with contextlib.suppress(OSError, asyncssh.Error):
            sink.write(data)
            await sink.drain()


class _Login(asyncssh.SSHServer):
    def __init__(self, server: SshServer) -> None:
        self.server = server
        self.is_accepted = False

    def kbdint_auth_supported(self) -> bool:
        return True

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> Challenge:
        return "", "", "", [("Password: ", False)]

    def validate_kbdint_response(self, username: str, responses: Sequence[str]) -> Challenge | bool:
        """With PAM, OpenSSH follows the right password with a second challenge, which asks nothing."""
        if self.is_accepted:
            return not responses
        self.is_accepted = len(responses) == 1 and self.validate_password(username, responses[0])
        return ("", "", "", []) if self.is_accepted else False

    def password_auth_supported(self) -> bool:
        return self.server.takes_plain_passwords

    def validate_password(self, username: str, password: str) -> bool:
        self.server.passwords_received += 1
        return hmac.compare_digest(password.encode(), self.server.password.encode()) and username == USER

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        listing = self.server.home / ".ssh" / "authorized_keys"
        if username != USER or key.get_algorithm() == "ssh-rsa" or not listing.exists():
            return False
        return key in asyncssh.read_public_key_list(listing)


class _Files(asyncssh.SFTPServer):
    """Serves the brick's home, and nothing else of the laptop."""

    def __init__(self, channel: "asyncssh.SSHServerChannel[bytes]", server: SshServer) -> None:
        super().__init__(channel)
        self.server = server

    def map_path(self, path: bytes) -> bytes:
        mapped = Path(os.path.normpath(self.server.home / os.fsdecode(path)))
        if not mapped.is_relative_to(self.server.home):
            raise asyncssh.SFTPPermissionDenied("Permission denied")
        return os.fsencode(mapped)

    def open(self, path: bytes, pflags: int, attrs: asyncssh.SFTPAttrs) -> object:
        if pflags & asyncssh.FXF_WRITE:
            if not self.server.card_takes():
                raise asyncssh.SFTPFailure("Failure")  # all that OpenSSH says of a full or read-only disk
            self.server.written.append(os.fsdecode(path))
        return super().open(path, pflags, attrs)
