"""The ways in which people draw a map, each read into rows of marks that remember where they stood."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

FLOOR, WALL = ".#"
SYNONYMS = {"F": FLOOR, "H": "X"}  # FrozenLake's frozen ice and holes
POSTS = "oO+"
TOP_OF_POSTS = re.compile(rf"[{POSTS}][{POSTS} ]*-[-{POSTS} ]*")
LIST_PUNCTUATION = str.maketrans(dict.fromkeys("[]\"',", " "))  # of a spreadsheet, or of rows in a program

Line = tuple[int, str]  # its number and its text


class Mark(NamedTuple):
    line: int
    column: int
    character: str


class Misdrawn(Exception):
    """Its arguments are the line, the column and the problem."""


def rows_of(lines: list[Line]) -> Iterator[list[Mark]]:
    """`lines` are those that are no setting, comment or blank."""
    if lines and TOP_OF_POSTS.fullmatch(lines[0][1].strip()):
        return _between_posts(lines)
    lines = [(number, bare) for number, text in lines if (bare := _without_punctuation(text)).strip()]
    return _with_blank_floor(lines) if _has_blank_floor(lines) else map(_lettered, lines)


def _without_punctuation(text: str) -> str:
    if re.search(r"[^\s,],\s*,+\s*[^\s,]|^\s*,+[^,]", text):  # an empty cell, which must not just close up
        return text
    return text.translate(LIST_PUNCTUATION)


def _lettered(line: Line) -> list[Mark]:
    """Spaces may stand around a row, or between all of its cells."""
    number, text = line
    is_spaced = all(len(word) == 1 for word in text.split())
    return [
        Mark(number, index + 1, SYNONYMS.get(text[index].upper(), text[index]))
        for index in range(_indent(text), len(text.rstrip()))
        if not (is_spaced and text[index].isspace())
    ]


def _has_blank_floor(lines: list[Line]) -> bool:
    """Whether it has walls and no other floor, and its spaces do not just part its cells."""
    letters = {letter for _, text in lines for letter in text.upper()}
    rows = [text.split() for _, text in lines]
    has_gaps = any(len(words) > 1 and max(map(len, words)) > 1 for words in rows)
    is_ragged = len({len("".join(words)) for words in rows}) > 1
    return {WALL, " "} <= letters and not letters & {FLOOR, "F"} and (has_gaps or is_ragged)


def _with_blank_floor(lines: list[Line]) -> Iterator[list[Mark]]:
    left, right = min(_indent(text) for _, text in lines), max(len(text.rstrip()) for _, text in lines)
    for number, text in lines:
        yield [
            Mark(number, column, FLOOR if letter == " " else SYNONYMS.get(letter.upper(), letter))
            for column, letter in enumerate(text[left:right], left + 1)
        ]


def _between_posts(lines: list[Line]) -> Iterator[list[Mark]]:
    """Lines of posts and lines of cells take turns. Each post, wall and gap becomes a cell of its own."""
    posts = {index for _, text in lines[::2] for index, letter in enumerate(text) if letter in POSTS}
    edges = sorted({edge for post in posts for edge in (post, post + 1)})
    for row, (number, text) in enumerate(lines):
        if len(text.rstrip()) > edges[-1] or _indent(text) < edges[0]:
            raise Misdrawn(number, len(text.rstrip()), "this line does not fit between the outer posts.")
        yield [
            Mark(number, start + 1, _stretch(number, start, text[start:stop], row % 2 == 0, start in posts))
            for start, stop in pairwise(edges)
        ]


def _stretch(number: int, start: int, text: str, in_line_of_posts: bool, under_post: bool) -> str:
    """The cell that a stretch of a line stands for."""
    drawn = text.strip()
    if in_line_of_posts and under_post:
        wanted, cell = "a post", WALL if drawn in POSTS or drawn == "-" else None
    elif in_line_of_posts:
        wanted, cell = "a wall of - or a gap", {"-" * len(text): WALL, "": FLOOR}.get(drawn)
    elif under_post:
        wanted, cell = "a wall of | or a gap", {"": FLOOR, "|": WALL}.get(drawn)
    else:
        wanted, cell = "one letter or none", drawn or FLOOR if len(drawn) < 2 and drawn != "|" else None
    if cell is None:
        raise Misdrawn(number, start + 1, f"expected {wanted} here, not {text[:20]!r}.")
    return SYNONYMS.get(cell.upper(), cell)


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())
