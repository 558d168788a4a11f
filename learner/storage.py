"""Versioned JSON documents, written so that a power cut leaves the old one or the new one."""

import json
import os

from learner.errors import BadInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_DOCUMENT_BYTES = 500 * 10**6


def stamp(kind: str, version: int, content: "dict[str, Any]") -> "dict[str, Any]":
    return dict({"format": "bricklearn-" + kind, "version": version}, **content)


def save(path: str, document: "dict[str, Any]") -> None:
    scratch = path + ".new"
    with open(scratch, "wb") as file:
        file.write(json.dumps(document).encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())
    os.replace(scratch, path)


def load(path: str, kind: str, version: int) -> "dict[str, Any]":
    try:
        if os.path.getsize(path) > MAX_DOCUMENT_BYTES:
            raise BadInput("{}: a {} may have at most {:,} bytes.".format(path, kind, MAX_DOCUMENT_BYTES))
        with open(path, "rb") as file:
            return parse(file.read(), path, kind, version)
    except OSError as error:
        raise BadInput("Cannot read {}: {}.".format(path, error.strerror)) from None


def parse(data: bytes, source: str, kind: str, version: int) -> "dict[str, Any]":
    """A document of this kind, no newer than `version`."""
    try:
        document = json.loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise BadInput("{} is not a bricklearn {} in UTF-8 JSON: {}.".format(source, kind, error)) from None
    if not isinstance(document, dict) or document.get("format") != "bricklearn-" + kind:
        raise BadInput('{}: the field "format" should be "bricklearn-{}".'.format(source, kind))
    if document.get("version") not in range(1, version + 1):
        raise BadInput(
            '{}: the field "version" is {!r}, and this bricklearn reads up to {}. Try upgrading it.'.format(
                source, document.get("version"), version
            )
        )
    return document
