"""The virtual brick's temporary folders."""

import os
import tempfile

LONGEST_PARENT = 70  # bytes; with our own names, a socket's path then stays within macOS's 104


def scratch_folder() -> "tempfile.TemporaryDirectory[str]":
    """One with a path short enough to hold a Unix socket."""
    parent = None if len(os.fsencode(tempfile.gettempdir())) <= LONGEST_PARENT else "/tmp"
    return tempfile.TemporaryDirectory(prefix="brick-", dir=parent, ignore_cleanup_errors=True)
