"""SGF text as the nodes of each game's main line, and back. Variations stay as they are written.

sgfmill's parser is not used: it cannot say on which line a fault lies, it refuses renju's property
5A, and it passes in silence over a game whose opening bracket is lost.
"""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sgfmill.sgf_grammar import escape_text, text_value

from evo.errors import NotationError
from evo.records.reading import LimitError, fault

MOVES_A_LINE = 14
MAX_PARTS = 50_000  # nodes and values in a main line
MAX_VALUE = 1_000_000  # characters in a property of a main line
MAX_VARIATIONS = 1_000_000  # in a file
MAX_WRECKS = 20  # each may take a reading of all the rest of the file

_NAME = r"[0-9]?[A-Za-z]++"  # renju programs keep the fifth moves that were offered in 5A
_CONTENT = r"(?:[^\\\]]++|\\.)*+"
_VALUES = rf"(?:\s*+\[{_CONTENT}\])++"
_VALUE = re.compile(rf"\[({_CONTENT})\]", re.DOTALL)
_PROPERTY = re.compile(rf"([\s(;]*+)({_NAME})({_VALUES})", re.DOTALL)
_MARKS = re.compile(r"[\s(;]*+")
_NODES = re.compile(rf"(?:[\s;]++|{_NAME}{_VALUES})*+", re.DOTALL)
# Prose may surround the games, but a property out there is the wreck of one.
_GAME_OR_WRECK = re.compile(r"(?P<game>\(\s*+;)|\b[A-Z]{1,2}\[")
_ROOT = re.compile(r"\(\s*+;\s*+(?:FF|GM|CA|AP|SZ|RU|PB|PW|EV|GN|DT)\[")
_NEEDS_UNESCAPING = re.compile(r"[\\\t\v\f\r\ud800-\udfff]")


class Property(NamedTuple):
    name: str
    values: list[str]
    line: int = 0


@dataclass(slots=True, eq=False)
class Node:
    properties: list[Property] = field(default_factory=list)
    variations: list[str] = field(default_factory=list)  # each is played in place of this node

    def named(self, names: Container[str]) -> list[Property]:
        return [found for found in self.properties if found.name in names]

    def text(self, name: str) -> str:
        return "\n".join(value for found in self.named([name]) for value in found.values)

    def drop(self, names: Container[str]) -> None:
        self.properties = [found for found in self.properties if found.name not in names]

    def put(self, name: str, *values: str) -> None:
        self.drop([name])
        self.properties.append(Property(name, list(values)))


class GameTree(NamedTuple):
    text: str
    nodes: list[Node]  # of the main line, which follows every first variation


def game_trees(text: str, source: str) -> Iterator[tuple[int, GameTree | NotationError]]:
    """Each game, after its first line in the file. A wreck gives its fault in place of a tree."""
    scanner, wrecks = _Scanner(text, source), 0
    while found := _GAME_OR_WRECK.search(text, scanner.offset):
        scanner.advance(found.start())
        line = scanner.line
        try:
            if not found["game"]:
                cause = f"{found[0]!r} stands outside any game; a game starts with '(;'"
                raise scanner.fault(cause)
            nodes = scanner.read_game()
        except NotationError as wreck:
            wrecks += 1
            if isinstance(wreck, LimitError) or wrecks > MAX_WRECKS:
                raise
            yield line, wreck
            root = _ROOT.search(text, found.start() + 1)
            scanner.offset, scanner.line = found.start(), line
            scanner.advance(root.start() if root else len(text))
        else:
            yield line, GameTree(text[found.start() : scanner.offset], nodes)


def tree_text(nodes: Sequence[Node]) -> str:
    pieces, endings = ["("], [")"]
    for index, node in enumerate(nodes):
        if index % MOVES_A_LINE == 1 or (index and len(node.properties) > 1):
            pieces.append("\n")
        if node.variations:  # they follow the whole of the line that they leave
            pieces.append("(")
            endings.append("\n".join([")", *node.variations]))
        pieces.append(";")
        for name, values, _ in node.properties:
            pieces += [name, *(f"[{escape_text(_encoded(value)).decode()}]" for value in values)]
    return "".join([*pieces, *reversed(endings)])


class _Scanner:
    def __init__(self, text: str, source: str) -> None:
        self.text = text
        self.source = source
        self.offset = 0
        self.line = 1
        self._variations = 0

    def advance(self, offset: int) -> None:
        self.line += self.text.count("\n", self.offset, offset)
        self.offset = offset

    def fault(self, cause: str) -> NotationError:
        return fault(self.source, self.line, cause)

    def read_game(self) -> list[Node]:
        """The main line is all that comes before the first ')'."""
        nodes: list[Node] = []
        forks: list[int] = []  # the node that follows each '('
        first_line, parts = self.line, 0

        def follow(marks: str) -> None:
            for mark in marks:
                if mark == ";":
                    nodes.append(Node())
                elif mark == "(":
                    forks.append(len(nodes))

        while found := _PROPERTY.match(self.text, self.offset):
            marks, name, values = found.groups()
            self.advance(found.start(2))
            if marks.rfind("(") > marks.rfind(";"):
                raise self.fault(f"property {name[:12]} needs a ';' before it")
            parts += marks.count(";") + marks.count("(") + values.count("[")
            self._check_size(parts, len(values))
            follow(marks)
            contents = list(map(_unescaped, _VALUE.findall(values)))
            nodes[-1].properties.append(Property(_short_name(name), contents, self.line))
            self.advance(found.end())
        marks = self._skip(_MARKS)
        self._check_size(parts + marks.count(";") + marks.count("("), 0)
        if not self.text.startswith(")", self.offset):
            raise self._stuck(first_line)
        follow(marks + ";" * (marks.rfind("(") > marks.rfind(";")))
        self._read_variations([nodes[fork] for fork in forks], first_line)
        return nodes

    def _check_size(self, parts: int, characters: int) -> None:
        if parts > MAX_PARTS:
            raise self.fault(f"past the limit of {MAX_PARTS:,} nodes and values in a game")
        if characters > MAX_VALUE:
            raise self.fault(f"a property is longer than the limit of {MAX_VALUE:,} characters")

    def _read_variations(self, forks: list[Node], first_line: int) -> None:
        """Those that follow the end of a fork's own line belong to that fork."""
        fork, start, depth = forks[-1], 0, 0
        while (bracket := self.text[self.offset : self.offset + 1]) in ("(", ")"):
            start = start if depth else self.offset
            self.offset += 1
            if bracket == "(":
                depth += 1
            elif not depth:
                fork = forks.pop()
                if not forks:
                    return
            elif not (depth := depth - 1):
                fork.variations.append(self.text[start : self.offset])
            self._variations += 1
            if self._variations > 2 * MAX_VARIATIONS:
                cause = f"past the limit of {MAX_VARIATIONS:,} variations in a file"
                raise LimitError(self.fault(cause))
            self._skip(_NODES)
        raise self._stuck(first_line)

    def _skip(self, anything_or_nothing: re.Pattern[str]) -> str:
        found = anything_or_nothing.match(self.text, self.offset)
        assert found
        self.advance(found.end())
        return found[0]

    def _stuck(self, first_line: int) -> NotationError:
        rest = self.text[self.offset :]
        if not rest:
            return fault(self.source, first_line, "the game that starts here has no closing ')'")
        if re.match(rf"(?:{_NAME})?\s*+\[", rest) and not _VALUE.match(rest, rest.index("[")):
            return self.fault("a value has no closing ']'")
        return self.fault(f"{rest[:12].splitlines()[0]!r} is not a property such as B[hh]")


def _short_name(name: str) -> str:
    """Old files spell `AB` as `AddBlack`; people may type `ab`."""
    if name.isupper() or name.islower():
        return name.upper()
    return "".join(letter for letter in name if not letter.islower())


def _unescaped(value: str) -> str:
    return str(text_value(_encoded(value)).decode()) if _NEEDS_UNESCAPING.search(value) else value


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
