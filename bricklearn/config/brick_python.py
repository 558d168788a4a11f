"""Finds what a source file uses that the brick's Python 3.5 lacks."""

import ast
import io
import sys
import tokenize
from collections.abc import Iterator
from itertools import pairwise

import vermin

from learner.errors import BadInput

BRICK = (3, 5)
UPLOADED = {"learner", "robot"}
NOT_ON_EV3DEV = {"tkinter", "turtle", "idlelib", "msvcrt", "winreg", "winsound", "venv", "ensurepip"}
BARE_TUPLE_PLACES: dict[type, str] = {
    ast.For: "iter",
    ast.Subscript: "slice",
    ast.Return: "value",
    ast.Yield: "value",
    ast.AugAssign: "value",
}

Lack = tuple[int, str]  # a line, and what it uses


def parse_for_brick(label: str, source: str) -> ast.Module:
    """Its syntax tree, if the brick could run it."""
    try:
        tree = ast.parse(source, label)
        lack = first_lack(source, tree)
    except SyntaxError as error:
        raise BadInput(f"{label}, line {error.lineno}: {error.msg}.") from None
    except (RecursionError, MemoryError):
        raise BadInput(f"{label} nests its code too deeply.") from None
    if lack:
        raise BadInput(f"{label}, line {lack[0]}: This uses {lack[1]}.")
    return tree


def first_lack(source: str, tree: ast.Module) -> Lack | None:
    return min([*_modules(tree), *_newer_features(source), *newer_spellings(source, tree)], default=None)


def _modules(tree: ast.Module) -> Iterator[Lack]:
    present = (sys.stdlib_module_names | UPLOADED) - NOT_ON_EV3DEV
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = ["." * node.level + (node.module or "")]
        else:
            continue
        yield from (
            (node.lineno, f"the module {name}, which is not in the brick's standard library")
            for name in names
            if name.partition(".")[0] not in present
        )


def _newer_features(source: str) -> Iterator[Lack]:
    config = vermin.Config()
    config.set_format(vermin.formats.ParsableFormat())
    config.set_eval_annotations(True)
    config.set_parse_comments(False)
    visitor = vermin.visit(source, config)
    visitor.minimum_versions()
    for finding in visitor.output_text().splitlines():
        _, line, _, _, needs, feature = finding.split(":", 5)
        if needs[:1].isdigit() and tuple(map(int, needs.split("."))) > BRICK:
            yield _newer(int(line or 1), feature.removesuffix(" member"), needs)


def newer_spellings(source: str, tree: ast.Module) -> Iterator[Lack]:
    """What vermin does not notice, mostly since it leaves no trace in the syntax tree."""
    tokens = [
        token
        for token in tokenize.generate_tokens(io.StringIO(source).readline)
        if token.type not in (tokenize.NL, tokenize.COMMENT)
    ]
    for token in tokens:
        if token.type == tokenize.NUMBER and "_" in token.string:
            yield _newer(token.start[0], "an underscore in a number", "3.6")
    yield from _commas_after_stars(tokens)
    lines = source.encode().split(b"\n")
    for node in ast.walk(tree):
        items = getattr(node, BARE_TUPLE_PLACES.get(type(node), ""), None)
        if isinstance(items, ast.Tuple) and any(isinstance(item, ast.Starred) for item in items.elts):
            bracketed = lines[items.lineno - 1].startswith(b"(", items.col_offset)
            if not bracketed:
                yield _newer(items.lineno, "a * outside round brackets", "3.8")
        hint = getattr(node, "annotation", None) or getattr(node, "returns", None)
        if isinstance(hint, ast.BinOp):
            yield _newer(hint.lineno, "a | between types", "3.10")


def _commas_after_stars(tokens: list[tokenize.TokenInfo]) -> Iterator[Lack]:
    depth, defining, starred = 0, False, False
    for before, token in pairwise(tokens):
        depth += (token.string in ("(", "[", "{")) - (token.string in (")", "]", "}"))
        if before.string == "def":
            defining, starred = True, False
        elif defining and depth == 1 and token.string in ("*", "**") and before.string in ("(", ","):
            starred = True
        elif defining and depth == 0:
            defining = False
            if starred and before.string == ",":
                yield _newer(before.start[0], "a comma that ends parameters with a *", "3.6")


def _newer(line: int, feature: str, version: str) -> Lack:
    return line, f"{feature} (Python {version} or later), and the brick has Python 3.5"
