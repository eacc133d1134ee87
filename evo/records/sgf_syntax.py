"""SGF text as the nodes of each game's main line.

sgfmill's parser is not used: it cannot say on which line a fault lies, and it passes in silence
over a game whose opening bracket is lost.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sgfmill.sgf_grammar import escape_text, text_value

from evo.errors import NotationError
from evo.records.reading import fault

MAX_PARTS = 50_000  # nodes and values in a main line

_VALUE = r"\[((?:[^\\\]]++|\\.)*+)\]"
_VALUES = re.compile(_VALUE, re.DOTALL)
_TOKEN = re.compile(
    rf"\s*+(?:(?P<mark>[();])|(?P<name>[A-Za-z]++)(?P<values>(?:\s*+{_VALUE})++))", re.DOTALL
)
# Prose may surround the games, but a property out there is the wreck of one.
_GAME_OR_WRECK = re.compile(r"(?P<game>\(\s*+;)|\b[A-Z]{1,2}\[")


class Property(NamedTuple):
    name: str
    values: list[str]
    line: int


Node = list[Property]


def main_lines(text: str, source: str) -> Iterator[tuple[int, list[Node]]]:
    """Each game's first line in the file, and its nodes, following every first variation."""
    scanner = _Scanner(text, source)
    while found := _GAME_OR_WRECK.search(text, scanner.offset):
        scanner.advance(found.start())
        if not found["game"]:
            raise scanner.fault(f"{found[0]!r} stands outside any game; a game starts with '(;'")
        yield scanner.line, scanner.read_game()


def property_text(name: str, value: object) -> str:
    return f"{name}[{escape_text(_encoded(str(value))).decode()}]"


class _Scanner:
    def __init__(self, text: str, source: str) -> None:
        self.text = text
        self.source = source
        self.offset = 0
        self.line = 1

    def advance(self, offset: int) -> None:
        self.line += self.text.count("\n", self.offset, offset)
        self.offset = offset

    def fault(self, cause: str) -> NotationError:
        return fault(self.source, self.line, cause)

    def read_game(self) -> list[Node]:
        nodes: list[Node] = []
        first_line, depth, parts = self.line, 0, 0
        on_main_line, in_node = True, False
        while token := _TOKEN.match(self.text, self.offset):
            mark = token["mark"]
            self.advance(token.start("mark" if mark else "name"))
            if not mark and not in_node:
                raise self.fault(f"property {token['name'][:12]} needs a ';' before it")
            if on_main_line and (parts := parts + (token[0].count("[") or 1)) > MAX_PARTS:
                raise self.fault(f"past the limit of {MAX_PARTS:,} nodes and values in a game")
            if on_main_line and mark == ";":
                nodes.append([])
            elif on_main_line and not mark:
                values = [_unescaped(value) for value in _VALUES.findall(token["values"])]
                nodes[-1].append(Property(_short_name(token["name"]), values, self.line))
            self.advance(token.end())
            depth += (mark == "(") - (mark == ")")
            on_main_line &= mark != ")"
            in_node = mark in (";", None)
            if depth == 0:
                return nodes
        raise self._stuck(first_line)

    def _stuck(self, first_line: int) -> NotationError:
        rest = self.text[self.offset :].lstrip()
        if not rest:
            return fault(self.source, first_line, "the game that starts here has no closing ')'")
        self.advance(len(self.text) - len(rest))
        if re.match(r"[A-Za-z]*+\s*+\[", rest) and not _VALUES.match(rest, rest.index("[")):
            return self.fault("a value has no closing ']'")
        return self.fault(f"{rest[:12].splitlines()[0]!r} is not a property such as B[hh]")


def _short_name(name: str) -> str:
    """Old files spell `AB` as `AddBlack`; people may type `ab`."""
    return name.upper() if name.islower() else "".join(filter(str.isupper, name))


def _unescaped(value: str) -> str:
    return str(text_value(_encoded(value)).decode())


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
