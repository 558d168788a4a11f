"""Reading the files that users write by hand."""

from learner.errors import BadInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path

MAX_CODE_BYTES = 100000


def read_text(path: "Path | str", kind: str, most_bytes: int) -> str:
    """The text of a UTF-8 file, with plain line endings."""
    try:
        with open(path, "rb") as file:
            data = file.read(most_bytes + 1)
        if len(data) > most_bytes:
            raise BadInput("{}: a {} may have at most {:,} bytes.".format(path, kind, most_bytes))
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except OSError as error:
        raise BadInput("Cannot read the {} {}: {}.".format(kind, path, error.strerror)) from None
    except UnicodeDecodeError as error:
        raise _not_utf8(path, error.object.count(b"\n", 0, error.start) + 1) from None


def read_code(path: "Path | str", kind: str) -> str:
    source = read_text(path, kind, MAX_CODE_BYTES)
    if "\0" in source:
        raise _not_utf8(path, source.count("\n", 0, source.index("\0")) + 1)
    return source


def _not_utf8(path: "Path | str", line: int) -> BadInput:
    return BadInput("{}, line {}: this is not UTF-8 text. Save the file as UTF-8.".format(path, line))
