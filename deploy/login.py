"""Logging in to a brick. Its host key is checked first, so a stranger is sent no password and no file."""

import asyncio
import contextlib
import socket
from collections.abc import Callable
from typing import Any

import asyncssh

from deploy.address import DEFAULT_USER, Address
from deploy.background import in_background
from deploy.store import Record
from learner.errors import RunFailed

ANSWER_SECONDS = 7.0  # to resolve the name and connect
DIAL_SECONDS = 4.0  # for each of a name's addresses
SLOW_SECONDS, GREETING_SECONDS = 2.0, 35.0  # then, to be shown a host key: a busy brick takes up to 30
LOGIN_SECONDS = 40.0  # after that: a brick is slow to check a password
HOST_KEY_KINDS = ("ssh-ed25519", "ecdsa-sha2-nistp256", "rsa-sha2-512", "rsa-sha2-256")
WAITING = "It is there, but slow to greet, as after switching on. Waiting for up to {:.0f} s."


class UnknownHost(RunFailed):
    """Nothing is pinned for this address yet. `pin` the key if the user agrees, and log in again."""

    def __init__(self, fingerprint: str) -> None:
        super().__init__(
            f"Its host key ({fingerprint}) is not trusted yet. Confirm it in a terminal, or add --yes."
        )
        self.fingerprint = fingerprint


class LoginRefused(RunFailed):
    pass


def pinned_key(address: Address) -> Record:
    return Record("host-key", address.host, address.port)


def pin(address: Address, fingerprint: str) -> None:
    pinned_key(address).save(fingerprint=fingerprint)


async def log_in(
    address: Address, password: str, trust_new: bool, tell: Callable[[str], None]
) -> asyncssh.SSHClientConnection:
    """With the password if there is one, and failing that with the user's keys.

    Each way gets a connection of its own, since refused keys use up the tries that a server allows.
    """
    if password:
        with contextlib.suppress(asyncssh.PermissionDenied):
            return await _connect(
                address, trust_new, tell, password=password, client_keys=None, agent_path=None
            )
    with contextlib.suppress(asyncssh.PermissionDenied, asyncssh.KeyImportError, _HungUp):
        return await _connect(address, trust_new, tell, preferred_auth="publickey")
    cause = "It refused the password." if password else "It took none of your SSH keys."
    advice = f"Put the password of {address.user} in BRICKLEARN_PASSWORD"
    if address.user == DEFAULT_USER:
        raise LoginRefused(f"{cause} {advice}; on a new card it is maker.")
    raise LoginRefused(
        f"{cause} {advice}, or leave out {address.user}@: a new card has only the user {DEFAULT_USER}, "
        "whose password is maker."
    )


class _HungUp(RunFailed):
    """The server ended the login, as it does after too many refused keys."""


class _HostCheck(asyncssh.SSHClient):
    def __init__(self, address: Address, trust_new: bool, deadline: asyncio.Timeout) -> None:
        self.address = address
        self.trust_new = trust_new
        self.deadline = deadline
        self.pinned = pinned_key(address).load()
        self.fingerprint = ""

    def allow(self, seconds: float) -> None:
        self.deadline.reschedule(asyncio.get_running_loop().time() + seconds)

    def validate_host_public_key(self, host: str, addr: str, port: int, key: asyncssh.SSHKey) -> bool:
        if self.fingerprint:  # a long session exchanges keys again
            return key.get_fingerprint() == self.fingerprint
        self.fingerprint = key.get_fingerprint()
        self.allow(LOGIN_SECONDS)
        if self.pinned:
            return self.pinned.get("fingerprint") == self.fingerprint
        if self.trust_new:
            pin(self.address, self.fingerprint)
        return self.trust_new

    def objection(self) -> RunFailed:
        if not self.pinned:
            return UnknownHost(self.fingerprint)
        return RunFailed(
            f"Its host key changed, from {self.pinned.get('fingerprint')} to {self.fingerprint}, so no "
            "password and no file were sent. Another machine may have taken this address. If the brick's "
            "screen shows this address and its card is new, trust it again by deleting "
            f"{pinned_key(self.address).path}"
        )


async def _connect(
    address: Address, trust_new: bool, tell: Callable[[str], None], **credentials: Any
) -> asyncssh.SSHClientConnection:
    deadline = asyncio.timeout(ANSWER_SECONDS)
    check = _HostCheck(address, trust_new, deadline)

    def explain_wait() -> None:
        if not (check.fingerprint or link.fileno() < 0):
            tell(WAITING.format(GREETING_SECONDS))

    try:
        async with deadline:
            target = address.host, address.port
            link = await in_background(lambda: socket.create_connection(target, DIAL_SECONDS))
            check.allow(GREETING_SECONDS)
            asyncio.get_running_loop().call_later(SLOW_SECONDS, explain_wait)
            return await asyncssh.connect(
                *target,
                sock=link,
                username=address.user,
                client_factory=lambda: check,
                known_hosts=([], [], []),
                server_host_key_algs=HOST_KEY_KINDS,
                x509_trusted_certs=None,
                gss_host=None,
                config=None,
                **credentials,
            )
    except asyncssh.HostKeyNotVerifiable:
        raise check.objection() from None
    except asyncssh.PermissionDenied:
        raise
    except (OSError, asyncssh.Error) as error:
        kind = _HungUp if check.fingerprint and isinstance(error, asyncssh.ProtocolError) else RunFailed
        raise kind(
            f"{_cause(error)} Check that the brick is on and connected, and use the address at the top of "
            "its screen."
        ) from None


def _cause(error: Exception) -> str:
    if isinstance(error, socket.gaierror):
        return "That name is not known on this network."
    if isinstance(error, TimeoutError):
        return "It does not answer."
    return f"Cannot connect: {getattr(error, 'strerror', None) or error}."
