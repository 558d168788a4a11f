"""Names with options, such as `q:alpha=0.1,gamma=0.9`, and their checking."""

from learner.errors import BadInput, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any


class Option:
    """One option of a learner or a task. Its type is that of its default, unless `kind` says otherwise."""

    def __init__(
        self,
        default: "Any",
        meaning: str,
        low: float = -1e12,
        high: float = 1e12,
        choices: "tuple[str, ...]" = (),
        kind: "type | None" = None,
        selection: str = "",
    ) -> None:
        self.default = default
        self.meaning = meaning
        self.low = low
        self.high = high
        self.choices = choices
        self.kind = kind or type(default)
        self.selection = selection  # the one value of `select` with which it has an effect, if it needs one

    def read(self, label: str, given: "Any") -> "Any":
        text = str(given).strip()
        if self.kind is bool:
            return _among(label, text, ("false", "true")) == "true"
        if self.kind is str:
            return _among(label, text, self.choices) if self.choices else text
        try:
            if self.low <= self.kind(text) <= self.high:
                return self.kind(text)
        except ValueError:
            pass
        wanted = "a whole number" if self.kind is int else "a number"
        raise BadInput(
            "{} must be {} from {:g} to {:g}, not {!r}.".format(label, wanted, self.low, self.high, text)
        )


def _among(label: str, text: str, choices: "tuple[str, ...]") -> str:
    if text.lower() not in choices:
        raise unknown("value for " + label, text, choices)
    return text.lower()


def parse(text: str) -> "tuple[str, dict[str, str]]":
    """Split `name:key=value,key=value` into the name and its options, still as text."""
    name, _, rest = text.partition(":")
    given = {}  # type: dict[str, str]
    for pair in filter(str.strip, rest.split(",")):
        key, equals, value = pair.partition("=")
        key = key.strip().lower()
        if not equals:
            raise BadInput("In {!r}, expected option=value but found {!r}.".format(text, pair))
        if key in given:
            raise BadInput("In {!r}, the option {!r} is given twice.".format(text, key))
        given[key] = value.strip()
    return name.strip().lower(), given


def names_file(text: str) -> bool:
    return ".py:" in text.strip().lower() + ":"


def resolve(owner: str, declared: "Mapping[str, Option]", given: "Mapping[str, Any]") -> "dict[str, Any]":
    """Every option of `owner`: those given, checked and converted, and the defaults of the rest."""
    options = {key: option.default for key, option in declared.items()}
    for key, value in given.items():
        if key not in declared:
            raise unknown("option of " + owner, key, declared)
        if value is not None:
            options[key] = declared[key].read("{}:{}".format(owner, key), value)
    return options
