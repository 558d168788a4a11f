"""Where an object's attributes lie in memory, and a name for that layout that changes with the code."""

import hashlib
import marshal
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

SCALARS = {bool: "?", int: "q", float: "d"}


@dataclass(frozen=True)
class Sequence:
    """An `array.array` (its type code) or a tuple of like objects (their layout)."""

    item: "str | Layout"


@dataclass(frozen=True, eq=False)
class Layout:
    """A class with the kinds of its attributes. Each takes one 8-byte slot; a sequence adds its length."""

    cls: type
    name: str
    fields: dict[str, "str | Sequence | Layout"]
    slots: dict[str, int]
    constants: dict[str, bool | int | float]
    packing: struct.Struct
    scalars: tuple[tuple[str, int], ...]


LAYOUTS: dict[str, Layout] = {}


def is_object(value: object) -> bool:
    """Whether this is an instance of a plain class, rather than a name, a list or the like."""
    return type(value).__module__ not in ("builtins", "array") and hasattr(value, "__dict__")


@cache
def layout_of(cls: type, kinds: tuple[tuple[str, Any], ...], fixed: tuple[tuple[str, int], ...]) -> Layout:
    shared = {name: value for name, value in members(cls).items() if type(value) in SCALARS}
    fields = dict(kinds)
    constants = {name: value for name, value in shared.items() if name not in fields} | dict(fixed)
    slots: dict[str, int] = {}
    codes: list[str] = []
    for name, kind in kinds:
        slots[name] = len(codes)
        codes += ["Q", "q"] if isinstance(kind, Sequence) else ["d" if kind == "d" else "q"]
    described = [(name, _kind_name(kind)) for name, kind in kinds]
    digest = hashlib.sha256(repr((described, constants, code_digest(cls))).encode()).hexdigest()
    scalars = tuple((name, slots[name]) for name, kind in kinds if isinstance(kind, str))
    name = f"{cls.__name__}_{digest[:20]}"
    layout = Layout(cls, name, fields, slots, constants, struct.Struct("".join(codes)), scalars)
    return LAYOUTS.setdefault(name, layout)  # threads that race here get the same one


def _kind_name(kind: "str | Sequence | Layout") -> str:
    if isinstance(kind, Sequence):
        return f"[{_kind_name(kind.item)}]"
    return kind if isinstance(kind, str) else kind.name


def members(cls: type) -> dict[str, Any]:
    """A class's own and inherited attributes, without the special ones."""
    return {
        name: value
        for base in reversed(cls.__mro__)
        for name, value in vars(base).items()
        if not name.startswith("__")
    }


def methods(cls: type) -> dict[str, FunctionType]:
    return {name: value for name, value in members(cls).items() if isinstance(value, FunctionType)}


@cache
def code_digest(cls: type) -> str:
    """A hash of all that compiling this class can depend on: methods, helpers and the constants they use.

    Numba's own cache watches only the outermost function's file, so an edited learner would run stale.
    """
    digest = hashlib.sha256()
    for name, value in sorted(dependencies(cls).items()):
        code = isinstance(value, FunctionType)
        digest.update(name.encode())
        digest.update(marshal.dumps(value.__code__, 2) if code else b"")
        digest.update(repr(_data(value.__defaults__) if code else value).encode())
    return digest.hexdigest()


def _data(values: tuple[Any, ...] | None) -> list[Any]:
    return [value for value in values or () if _is_constant(value)]


def _is_constant(value: object) -> bool:
    return type(value) in SCALARS or (isinstance(value, tuple) and all(map(_is_constant, value)))


@cache
def dependencies(cls: type) -> dict[str, Any]:
    """The methods of a class, and every function and constant that they reach through globals."""
    found: dict[str, Any] = dict(methods(cls))
    waiting = list(found.values())
    while waiting:
        for name, value in _globals_used(waiting.pop()):
            if name not in found and (isinstance(value, FunctionType) or _is_constant(value)):
                found[name] = value
                if isinstance(value, FunctionType):
                    waiting.append(value)
    return found


def _globals_used(function: FunctionType) -> Iterator[tuple[str, Any]]:
    names = _names(function.__code__)
    for name in names & function.__globals__.keys():
        value = function.__globals__[name]
        yield f"{function.__module__}.{name}", value
        if isinstance(value, ModuleType):
            yield from ((f"{value.__name__}.{n}", vars(value)[n]) for n in names & vars(value).keys())


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(
        *(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType))
    )
