"""RenjuNet's .rif: its whole archive as one XML file, which is read as a stream."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from xml.parsers import expat

from evo.board.rules import Outcome, Rule
from evo.errors import NotationError
from evo.records.reading import (
    MAX_LINE,
    Warn,
    blaming,
    fault,
    log_warning,
    salvaged,
    with_moves,
)
from evo.records.record import Record
from evo.records.rows import Rows
from evo.records.rule_names import rule_named
from evo.system.files import MEGABYTE

SIZE = 15
MAX_ARCHIVE_GAMES = 500_000
MAX_ELEMENTS = 3_000_000
MAX_DEPTH = 32
MAX_TAG = MEGABYTE  # expat reads an unfinished tag again from its start with every piece
MAX_WAITING = 100_000  # games, for players or rules that are listed after them

CATEGORIES = {"1": Rule.RENJU, "2": Rule.STANDARD}
RESULTS = {1.0: Outcome.BLACK, 0.5: Outcome.DRAW, 0.0: Outcome.WHITE}  # by Black's score

Attributes = dict[str, str]


@dataclass
class _Entry:
    """A <game>, with the text of its <move> and its <info>."""

    line: int
    attributes: Attributes
    texts: dict[str, str] = field(default_factory=lambda: {"move": "", "info": ""})


def stream_rif(
    pieces: Iterable[str], source: str, rule: Rule | None = None, warn: Warn = log_warning
) -> Iterator[Record]:
    """`pieces` are the file's text, in order.

    People play on past an unclaimed foul, and nobody can mend a published archive. So a game is
    cut before a move that cannot be played, even if it is the only one.
    """
    archive = _Archive(source)
    games = (partial(_game, entry, archive, rule, warn) for entry in archive.entries(pieces))
    return map(Rows.UP.record, salvaged(games, warn, needs_whole_game=False))


def _game(entry: _Entry, archive: "_Archive", rule: Rule | None, warn: Warn) -> Record:
    with blaming(archive.source, entry.line):
        if len(entry.texts["move"]) > MAX_LINE:
            raise NotationError(f"the moves are longer than the limit of {MAX_LINE:,} characters")
        heading = Record(
            (),
            SIZE,
            rule or archive.rule_of(entry, warn),
            archive.players.get(entry.attributes.get("black", ""), ""),
            archive.players.get(entry.attributes.get("white", ""), ""),
            _result(entry.attributes.get("bresult", "")),
            comment=entry.texts["info"].strip(),
        )
    moves = entry.texts["move"].rstrip("- \t\n")  # a draw may end in passes
    return with_moves(heading, moves, archive.source, entry.line)


def _result(score: str) -> Outcome | None:
    try:
        return RESULTS[float(score.replace(",", "."))] if score.strip() else None
    except (KeyError, ValueError):
        raise NotationError(f"bresult must be 1, 0.5 or 0, not {score[:12]!r}") from None


class _Archive:
    def __init__(self, source: str) -> None:
        self.source = source
        self.players: dict[str, str] = {}
        self._rules: dict[str, Attributes] = {}
        self._waiting: deque[_Entry] = deque()
        self._entry: _Entry | None = None
        self._open: list[str] = []
        self._elements = self._games = self._lines_before = 0
        self._parser = parser = expat.ParserCreate("utf-8")
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler = parser.AttlistDeclHandler = self._refuse_declaration

    def entries(self, pieces: Iterable[str]) -> Iterator[_Entry]:
        fed = 0
        for piece in pieces:
            if not fed:  # XML allows nothing before its declaration, but editors leave blank lines
                blank, piece = piece, piece.lstrip()
                self._lines_before += blank.count("\n", 0, len(blank) - len(piece))
            content = piece.encode(errors="replace")
            fed += len(content)
            self._feed(content)
            if fed - self._parser.CurrentByteIndex > MAX_TAG + len(content):
                raise self._fault(f"a tag is longer than the limit of {MAX_TAG // MEGABYTE} MB")
            while self._waiting and self._knows_tables:
                yield self._waiting.popleft()
        if fed:
            self._feed(b"", is_last=True)
        yield from self._waiting

    def rule_of(self, entry: _Entry, warn: Warn) -> Rule | None:
        if "rule" not in entry.attributes:
            return Rule.RENJU
        key = entry.attributes["rule"]
        rule = self._rules.get(key, {})
        known = CATEGORIES.get(rule.get("category", "").strip())
        return known or rule_named(rule.get("name") or f"number {key}", self.source, warn)

    @property
    def _knows_tables(self) -> bool:
        return bool(self.players and self._rules) or len(self._waiting) > MAX_WAITING

    def _feed(self, content: bytes, is_last: bool = False) -> None:
        try:
            self._parser.Parse(content, is_last)
        except expat.ExpatError as error:
            is_cut_short = is_last and self._open
            cause = "it ends too soon" if is_cut_short else expat.ErrorString(error.code)
            raise self._fault(f"not whole XML: {cause}") from None

    @property
    def _line(self) -> int:
        return self._lines_before + self._parser.CurrentLineNumber

    def _fault(self, cause: str) -> NotationError:
        return fault(self.source, self._line, cause)

    def _start(self, tag: str, attributes: Attributes) -> None:
        self._open.append(tag := tag.lower())
        self._elements += 1
        if self._elements > MAX_ELEMENTS or len(self._open) > MAX_DEPTH:
            raise self._fault(f"past the limit of {MAX_ELEMENTS:,} elements, {MAX_DEPTH} deep")
        if tag not in ("game", "player", "rule"):
            return
        attributes = {name.lower(): value.strip() for name, value in attributes.items()}
        if tag == "game":
            self._games += 1
            if self._games > MAX_ARCHIVE_GAMES:
                raise self._fault(f"past the limit of {MAX_ARCHIVE_GAMES:,} games in an archive")
            if self._entry:
                raise self._fault("a game begins inside another")
            self._entry = _Entry(self._line, attributes)
        elif "id" in attributes and tag == "rule":
            self._rules[attributes["id"]] = attributes
        elif "id" in attributes:
            name = f"{attributes.get('name', '')} {attributes.get('surname', '')}"
            self.players[attributes["id"]] = name.strip()

    def _end(self, _: str) -> None:
        if self._open.pop() == "game" and self._entry:
            self._waiting.append(self._entry)
            self._entry = None

    def _text(self, text: str) -> None:
        if self._entry and (tag := self._open[-1]) in self._entry.texts:
            self._entry.texts[tag] += text
            if len(self._entry.texts[tag]) > MAX_TAG:
                raise self._fault(f"a text is longer than the limit of {MAX_TAG // MEGABYTE} MB")

    def _refuse_declaration(self, *_: object) -> None:
        raise self._fault("an archive may declare no entities or attributes of its own")
