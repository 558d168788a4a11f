"""A learner of the user's own, from a file or a class: finding it, and reading its options.

Its choice has a "source", so that a run keeps a copy. That of a class also has a "class", which is its key
in CLASSES: it can only be built by the program that defined it.
"""

import os

from learner import options as named
from learner.contracts import Learner
from learner.errors import BadInput
from learner.users.code import MODULE, UsersCode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

PLAIN = (bool, int, float, str)
BUILT_AS = "It is built with percepts, actions and rng, and any further parameter needs a default."

CLASSES = {}  # type: dict[str, Any]


class OpenOption(named.Option):
    """One whose default is None, and so tells no type. It is a number if it reads as one."""

    def read(self, label: str, given: "Any") -> "Any":
        for kind in (bool, int, float):
            try:
                return named.Option(None, "", kind=kind).read(label, given)
            except BadInput:
                pass
        return str(given)


def own_choice(named_as: "Any") -> "dict[str, Any]":
    if isinstance(named_as, str):
        return _file_choice(named_as)
    return _class_choice(named_as) if callable(named_as) else _stored_choice(named_as)


def parse_file(text: str) -> "tuple[str, dict[str, str]]":
    """Split `path.py:key=value`. A path keeps its letter case, and may hold a colon."""
    text = text.strip()
    end = next(at for at in range(len(text) + 1) if (text + ":")[: at + 1].lower().endswith(".py:"))
    return text[:end], named.parse(text[:end].replace(":", "") + text[end:])[1]


def _file_choice(text: str) -> "dict[str, Any]":
    """For text such as `dyna.py:planning=20`. This runs the file."""
    from learner.users.text_files import read_code

    path, given = parse_file(text)
    choice = {"name": os.path.basename(path), "source": read_code(path, "learner file")}
    return _with_options(choice, given)


def _class_choice(maker: "Any") -> "dict[str, Any]":
    """For a class, or a `functools.partial` of one that gives it options."""
    import inspect

    kind = getattr(maker, "func", maker)
    if not (isinstance(kind, type) and issubclass(kind, Learner)) or getattr(maker, "args", None):
        raise BadInput("A learner is a name, a .py file or a subclass of Learner, not {!r}.".format(maker))
    try:
        source = inspect.getsource(kind)
    except (OSError, TypeError):  # typed at a prompt
        source = ""
    key = "{}.{}@{:x}".format(kind.__module__, kind.__qualname__, id(kind))
    CLASSES[key] = kind
    choice = {"name": kind.__name__, "source": source, "class": key}
    return _with_options(choice, {} if maker is kind else maker.keywords)


def _stored_choice(choice: "Mapping[str, Any]") -> "dict[str, Any]":
    """One from a run or a policy, checked without running anything."""
    if not (isinstance(choice["source"], str) and isinstance(choice.get("class", ""), str)):
        raise BadInput('"source" and "class" should be text.')
    if not all(value is None or _is_plain(value) for value in choice["options"].values()):
        raise BadInput("Each option should be a number, text, true or false.")
    return dict(choice)


def load(choice: "Mapping[str, Any]", quiet: bool = False) -> "tuple[Any, UsersCode]":
    """Its class, and the code to blame. A file is run afresh, so that no two learners share its globals."""
    if "class" not in choice:
        code = UsersCode(choice["name"], choice["source"], quiet)
        return _only_learner(code), code
    if choice["class"] not in CLASSES:
        raise BadInput(
            "{} was a class in a Python program, so only that program could run it. Save it in a file, and "
            "start a new run with --learner FILE.py --from this one.".format(choice["name"])
        )
    kind = CLASSES[choice["class"]]
    files = [each.__code__.co_filename for each in vars(kind).values() if hasattr(each, "__code__")]
    return kind, UsersCode(files[0] if files else choice["name"], "")


def _only_learner(code: UsersCode) -> "Any":
    """One that another builds on does not count."""
    classes = {each for each in code.execute().values() if isinstance(each, type)}
    learners = {each for each in classes if issubclass(each, Learner) and each.__module__ == MODULE}
    found = list(learners - {base for each in learners for base in each.__mro__[1:]})
    if not found:
        raise code.mistake(1, "A learner file must define a subclass of learner.contracts.Learner.")
    if len(found) > 1:
        names = sorted(each.__name__ for each in found)
        problem = "A learner file defines one learner, and this has {}.".format(" and ".join(names))
        raise code.mistake(max(code.line_of(name) or 1 for name in names), problem)
    return found[0]


def _with_options(choice: "dict[str, Any]", given: "Mapping[str, Any]") -> "dict[str, Any]":
    declared = _declared_options(*load(choice, quiet=True))
    spellings = {key.lower(): key for key in declared}
    given = {key if key in declared else spellings.get(key, key): given[key] for key in given}
    return dict(choice, options=named.resolve(choice["name"], declared, given))


def _declared_options(kind: "Any", code: UsersCode) -> "dict[str, named.Option]":
    """Its keyword defaults. One that a plan could not store, such as a list, is left as it is."""
    import inspect

    if kind.act is Learner.act:
        raise code.mistake(code.line_of(kind.__name__), "A learner needs a method act(self, percept).")
    signature = inspect.signature(kind)
    try:
        fixed = signature.bind("percepts", "actions", "rng").arguments
    except TypeError:
        raise code.mistake(line_of_method(kind, "__init__", code), BUILT_AS) from None
    declared = {}
    for key, parameter in signature.parameters.items():
        if key not in fixed and _is_plain(parameter.default):
            declared[key] = named.Option(parameter.default, "")
        elif key not in fixed and (parameter.default is None or type(parameter.default) is float):
            declared[key] = OpenOption(None, "")
    return declared


def line_of_method(kind: "Any", name: str, code: UsersCode) -> "int | None":
    """Where the user's code defines it, or else the class."""
    written = getattr(getattr(kind, name, None), "__code__", None)
    if written and written.co_filename == code.label:
        return written.co_firstlineno
    return code.line_of(kind.__name__)


def _is_plain(value: "Any") -> bool:
    return type(value) in PLAIN and (type(value) is not float or abs(value) < float("inf"))
