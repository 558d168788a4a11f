"""Writing a file so that a failure leaves the old one as it was."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from learner.errors import BadInput


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """A path to write to, which takes the target's place if the block ends well."""
    draft = target.with_name(target.name + ".new")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"Cannot write {target}: {error.strerror}.") from None
