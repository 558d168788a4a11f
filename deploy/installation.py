"""Getting our program onto a brick. robot/brick/installer.py is the other half."""

import asyncio
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from deploy.brick import BUSY, HOME, Brick, CardTrouble, failure, own_name
from deploy.bundle import INSTALLER, Bundle
from learner.errors import RunFailed
from robot.documents import TaskChoice

INCOMING = f"{HOME}/incoming"


@dataclass(frozen=True)
class Installed:
    folder: str
    identity: str  # the brick's serial number, which a cloned card or a shared name does not change
    uploaded: int  # files


async def stage(brick: Brick, bundle: Bundle, tell: Callable[[str], None]) -> Installed:
    """Put this version beside the current one. Harmless while a program runs."""
    return await _install(brick, bundle, tell, switch=False, task=None)


async def switch_to(
    brick: Brick, bundle: Bundle, tell: Callable[[str], None], task: TaskChoice | None = None
) -> Installed:
    """Stage this version, and make it the current one if the brick is idle and can load the task.

    The brick stays claimed for us, since a second brickrun would reset the motors of the first.
    """
    await brick.claim.take()
    if await brick.is_busy():
        raise RunFailed(BUSY)
    return await _install(brick, bundle, tell, switch=True, task=task)


async def _install(brick: Brick, bundle: Bundle, tell: Callable[[str], None], **order: Any) -> Installed:
    order |= {"version": bundle.version, "manifest": bundle.manifest}
    script = f"{INSTALLER.read_text('utf-8')}\nmain({json.dumps(order)!a})\n"
    reply = await brick.query("exec python3 -", script)
    missing = reply.get("missing", [])
    if missing:
        tell(f"Uploading {len(missing)} of {len(bundle.files)} files.")
        contents = {bundle.manifest[path]: bundle.files[path] for path in missing}
        # The installer checks each file against its name, so a cut leaves nothing that passes for whole.
        await asyncio.gather(*(_upload(brick, name, content) for name, content in contents.items()))
        tell("Building bytecode on the brick.")
        reply = await brick.query("exec python3 -", script)
    if "card" in reply or "missing" in reply:
        raise CardTrouble(reply.get("card", "files were damaged on it"))
    if "error" in reply:
        raise failure(reply["status"], reply["error"])
    if order["switch"] and reply["busy"]:
        raise RunFailed(BUSY)
    return Installed(f"{HOME}/versions/{bundle.version}", reply["identity"], len(missing))


async def _upload(brick: Brick, name: str, content: bytes) -> None:
    async with brick.sftp.open(own_name(f"{INCOMING}/{name}"), "wb") as file:
        await file.write(content)
