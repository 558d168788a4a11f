"""Versioned JSON documents, written so that a power cut leaves the old one or the new one."""

import json
import os
from array import array

from learner import __version__
from learner.errors import BadInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from typing import Any, BinaryIO

MAX_DOCUMENT_BYTES = 500 * 10**6
BLOCK_BYTES = 2**16
SLICE = 4096  # of a table's numbers, turned into text at once
VERSIONS = {"plan": 2, "log": 2, "policy": 2}  # any other kind is at 1. learner/upgrades.py has the steps


class Draft:
    """A binary file that takes the place of `path`, whole and synced, if its `with` block ends well."""

    def __init__(self, path: str) -> None:
        self.path = path

    def __enter__(self) -> "BinaryIO":
        self.file = open("{}.{}.new".format(self.path, os.urandom(4).hex()), "xb")
        return self.file

    def __exit__(self, kind: "Any", *error: object) -> None:
        try:
            with self.file:
                if kind is None:
                    self.file.flush()
                    os.fsync(self.file.fileno())
            if kind is None:
                os.replace(self.file.name, self.path)
        finally:
            if os.path.exists(self.file.name):
                os.remove(self.file.name)


def stamp(kind: str, content: "Mapping[str, Any]") -> "dict[str, Any]":
    document = {"format": "bricklearn-" + kind, "version": VERSIONS.get(kind, 1)}  # type: dict[str, Any]
    document.update(content, program=__version__)
    return document


def save(path: str, document: "Mapping[str, Any]") -> None:
    with Draft(path) as file:
        for piece in _pieces(document):
            file.write(piece.encode())
        file.write(b"\n")


def _pieces(document: "Mapping[str, Any]") -> "Iterator[str]":
    """Its JSON. A policy's tables, which may be arrays, come a slice at a time: a brick has little memory."""
    key = "tables" if "tables" in document else "start"  # a plan or a header may hold a policy
    if not (document.get(key) and isinstance(document[key], dict)):
        yield json.dumps(document)
        return
    rest = json.dumps({name: document[name] for name in document if name != key})
    yield '{}{}"{}": '.format(rest[:-1], ", " * (len(document) > 1), key)
    yield from _tables(document[key]) if key == "tables" else _pieces(document[key])
    yield "}"


def _tables(tables: "Mapping[str, Any]") -> "Iterator[str]":
    for number, (name, table) in enumerate(tables.items()):
        yield "{}{}: ".format(", " if number else "{", json.dumps(name))
        if not isinstance(table, (list, array)):  # a damaged one, which `policy.restore` will name
            yield json.dumps(table)
            continue
        yield "["
        for start in range(0, len(table), SLICE):
            yield ", " * bool(start) + json.dumps(list(table[start : start + SLICE]))[1:-1]
        yield "]"
    yield "}"


def load(path: str, kind: str) -> "dict[str, Any]":
    try:
        _check_size(os.path.getsize(path), path, kind)
        with open(path, "rb") as file:
            data = bytearray()
            for block in iter(lambda: file.read(BLOCK_BYTES), b""):  # a pipe or a device has no size
                data += block
                _check_size(len(data), path, kind)
        return parse(data, path, kind)
    except OSError as error:
        raise BadInput("Cannot read {}: {}.".format(path, error.strerror)) from None


def plain_file(path: str) -> str:
    """The path, unless it leads to a pipe or a device. A run's own files are read again and again."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise BadInput("{} should be an ordinary file, not a folder, a pipe or a device.".format(path))
    return path


def _check_size(size: int, source: str, kind: str) -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise BadInput("{}: a {} may have at most {:,} bytes.".format(source, kind, MAX_DOCUMENT_BYTES))


def parse(data: "bytes | bytearray", source: str, kind: str) -> "dict[str, Any]":
    """A document of this kind, upgraded to the current version."""
    _check_size(len(data), source, kind)
    try:
        document = json.loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise BadInput("{} is not a bricklearn {} in UTF-8 JSON: {}.".format(source, kind, error)) from None
    if not isinstance(document, dict) or document.get("format") != "bricklearn-" + kind:
        raise BadInput('{}: the field "format" should be "bricklearn-{}".'.format(source, kind))
    version, current = document.get("version"), VERSIONS.get(kind, 1)
    if type(version) is not int or not 1 <= version <= current:
        raise BadInput(
            '{}: the field "version" is {!r}, and this bricklearn reads up to {}. Try upgrading it.'.format(
                source, version, current
            )
        )
    if version < current:
        _upgrade(document, source, kind)
    return document


def _upgrade(document: "dict[str, Any]", source: str, kind: str) -> None:
    from learner.upgrades import STEPS

    try:
        for step in STEPS[kind][document["version"] - 1 :]:
            step(document)
    except (KeyError, TypeError, AttributeError) as error:
        what = "the field {} is missing".format(error) if isinstance(error, KeyError) else "a field is wrong"
        raise BadInput("{}: {}, for version {}.".format(source, what, document["version"])) from None
    document["version"] = VERSIONS[kind]
