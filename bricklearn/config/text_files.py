"""Reading the files that users write by hand."""

from pathlib import Path

from learner.errors import BadInput


def read_text(path: Path, kind: str, most_bytes: int) -> str:
    """The text of a UTF-8 file, with plain line endings."""
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
        if len(data) > most_bytes:
            raise BadInput(f"{path}: a {kind} may have at most {most_bytes:,} bytes.")
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except OSError as error:
        raise BadInput(f"Cannot read the {kind} {path}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None
