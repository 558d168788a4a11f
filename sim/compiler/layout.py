"""Where an object's attributes lie in memory: 8 bytes for each, numbers first and then pointers."""

import hashlib
import struct
from array import array
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from sim.compiler.fingerprint import fingerprint, members

NUMBERS = {bool: "?", int: "q", float: "d"}


class Sequence(NamedTuple):
    """An `array.array` (its type code) or a tuple of like objects (their layout). Its length follows it."""

    item: "str | Layout"


EMPTY = Sequence("nothing")  # a tuple without items


@dataclass(frozen=True, eq=False)
class Shape:
    """A class, and its attributes sorted by what compiled code makes of them. It sees no others."""

    cls: type
    numbers: dict[str, str]
    pointers: tuple[str, ...]
    literals: tuple[str, ...]
    packing: struct.Struct  # of the numbers


@dataclass(frozen=True, eq=False, repr=False)
class Layout:
    """A shape, with what its pointers point to. The name changes whenever the compiled code would."""

    cls: type
    name: str
    fields: dict[str, "str | Sequence | Layout"]
    slots: dict[str, int]
    constants: dict[str, bool | int | float]
    checked: bool  # whether indices into its arrays and tuples are

    def __repr__(self) -> str:
        return self.name


LAYOUTS: dict[str, Layout] = {}


@cache
def is_plain_class(cls: type) -> bool:
    return cls.__module__ != "builtins" and cls.__dictoffset__ != 0


@cache
def shape_of(cls: type, names: tuple[str, ...], types: tuple[type, ...]) -> Shape:
    literals = getattr(cls, "constants", ())
    kinds = {name: kind for name, kind in zip(names, types, strict=True) if name not in literals}
    numbers = {name: NUMBERS[kind] for name, kind in kinds.items() if kind in NUMBERS}
    pointers = tuple(name for name, kind in kinds.items() if kind in (array, tuple) or is_plain_class(kind))
    return Shape(
        cls, numbers, pointers, literals, struct.Struct("".join(numbers.values()).replace("?", "?7x"))
    )


@cache
def layout_of(
    shape: Shape, targets: tuple[Sequence | Layout | None, ...], literals: tuple[int, ...], checked: bool
) -> Layout:
    pointers = {name: target for name, target in zip(shape.pointers, targets, strict=True) if target}
    fields: dict[str, str | Sequence | Layout] = {**shape.numbers, **pointers}
    shared = {name: value for name, value in members(shape.cls).items() if type(value) in NUMBERS}
    constants = {name: value for name, value in shared.items() if name not in fields}
    constants.update(zip(shape.literals, literals, strict=True))
    slots, used = {}, 0
    for name, kind in fields.items():
        slots[name] = used
        used += 2 if isinstance(kind, Sequence) else 1
    digest = hashlib.sha256(repr((fields, constants, checked, fingerprint(shape.cls))).encode()).hexdigest()
    layout = Layout(shape.cls, f"{shape.cls.__name__}_{digest[:20]}", fields, slots, constants, checked)
    return LAYOUTS.setdefault(layout.name, layout)  # threads that race here get the same one
