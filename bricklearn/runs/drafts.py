"""Writing a file so that a failure leaves the old one as it was, and says why."""

import errno
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from learner.errors import BadInput, RunFailed
from learner.storage import Draft

DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


@contextmanager
def draft_of(target: Path) -> Iterator[BinaryIO]:
    """A file to write to, which takes the target's place if the block ends well."""
    with disk_errors(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        with Draft(str(target)) as file:
            yield file


def check_nothing_is_lost(table: Path, draft: Path) -> None:
    """A table may only make way for one that has all its rows, as when its run has gone on since."""
    if table.exists():
        with table.open("rb") as old, draft.open("rb") as new:
            for row in old:
                if row.removeprefix(BOM_UTF8) != new.readline().removeprefix(BOM_UTF8) and not (
                    b",interrupted," in row and not old.peek(1)  # the last episode has gone on too
                ):
                    raise BadInput(
                        f"{table} holds something else than an export of this run, so it was left alone. "
                        "Move it away, or choose another --out."
                    )


@contextmanager
def disk_errors(place: Path) -> Iterator[None]:
    """A full or failing disk is a failure. Anything else means that the place was badly chosen."""
    try:
        yield
    except FileExistsError as error:
        raise BadInput(f"{error.filename} is a file. Name a folder with --out.") from None
    except OSError as error:
        kind = RunFailed if error.errno in DISK_FAULTS else BadInput
        raise kind(f"Cannot write {place}: {error.strerror}.") from None
