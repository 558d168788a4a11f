"""A compiled stand-in for a plain object."""

import hashlib
from array import array
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from types import FunctionType
from typing import Any

from numba import njit
from numba.core.compiler_lock import global_compiler_lock

from sim.compiler.layout import SCALARS, Layout, Sequence, is_object, layout_of, methods
from sim.compiler.lowering import Instance, teach

READ_BACK = {"?": bool, "q": int, "d": float}


class Twin:
    """Calls the methods of `subject` compiled, with the same results: `Twin(trial).run(10**8)`.

    Tables are shared with the plain objects. Numbers are copied in before each call and back after it, so
    plain and compiled calls can alternate. Calls release the interpreter lock.
    """

    def __init__(self, subject: object) -> None:
        self._blocks: dict[int, tuple[Any, Layout, array[int], list[Any]]] = {}
        self._pointer_tables: list[array[int]] = []
        self._layout, self.address = self._place(subject)
        self._numba_type_ = Instance(self._layout.name)

    def __getattr__(self, method: str) -> Callable[..., Any]:
        if method.startswith("_"):
            raise AttributeError(method)
        with global_compiler_lock:
            return partial(self._call, _entry(self._layout, method))

    def _call(self, entry: Callable[..., Any], *args: Any) -> Any:
        for subject, layout, block, values in self._blocks.values():
            for name, slot in layout.scalars:
                values[slot] = getattr(subject, name)
            layout.packing.pack_into(block, 0, *values)
        try:
            return entry(self, *args)
        finally:
            for subject, layout, block, _ in self._blocks.values():
                values = layout.packing.unpack_from(block)  # type: ignore[assignment]
                for name, slot in layout.scalars:
                    setattr(subject, name, READ_BACK[layout.fields[name]](values[slot]))  # type: ignore[index]

    def _place(self, subject: Any) -> tuple[Layout, int]:
        """Give an object, and all that it holds, a block of memory. Return its layout and address."""
        if id(subject) not in self._blocks:
            fixed = getattr(subject, "constants", ())
            kinds: list[tuple[str, Any]] = []
            values: list[Any] = []
            for name, value in vars(subject).items():
                kind, slots = self._field(value) if name not in fixed else (None, ())
                if kind is not None:
                    kinds.append((name, kind))
                    values += slots
            literals = tuple((name, getattr(subject, name)) for name in fixed)
            cls: type = type(subject)
            layout = layout_of(cls, tuple(kinds), literals)
            self._blocks[id(subject)] = subject, layout, array("q", [0]) * (len(values) + 1), values
        _, layout, block, _ = self._blocks[id(subject)]
        return layout, block.buffer_info()[0]

    def _field(self, value: Any) -> tuple[Any, tuple[Any, ...]]:
        """The kind of an attribute and what its slots hold; no kind for what compiled code cannot see."""
        if type(value) in SCALARS:
            return SCALARS[type(value)], (value,)
        if isinstance(value, array):
            return Sequence(value.typecode), value.buffer_info()
        if is_object(value):
            layout, address = self._place(value)
            return layout, (address,)
        if isinstance(value, tuple) and value and all(map(is_object, value)):
            layouts, addresses = zip(*map(self._place, value), strict=True)
            if len(set(layouts)) == 1:
                self._pointer_tables.append(array("q", addresses))
                return Sequence(layouts[0]), self._pointer_tables[-1].buffer_info()
        return None, ()


@cache
def _entry(layout: Layout, method: str) -> Callable[..., Any]:
    """A method as a cached Numba function, named after all that it depends on.

    The name gives it cache files of its own, which processes compiling side by side cannot mix up.
    """
    teach(layout)
    plain = methods(layout.cls)[method]
    entry = FunctionType(plain.__code__, plain.__globals__, method, plain.__defaults__)
    entry.__qualname__ = f"{layout.name}_{method}_{_adapter_digest()}"
    return njit(entry, cache=True, nogil=True, error_model="numpy")


@cache
def _adapter_digest() -> str:
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(sources).hexdigest()[:8]
