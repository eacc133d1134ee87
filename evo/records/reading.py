"""What the readers share: numbered lines, errors that name their line, and checked moves."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import takewhile
from threading import local

from evo.board.board import Board
from evo.board.points import Point, all_points, parse_points, point_name
from evo.board.rules import MAX_SIZE, Rule, check_size
from evo.errors import EvoError, IllegalMoveError, NotationError
from evo.records.record import Puzzle, Record

MAX_GAMES = 100_000  # in one file; openings count as games
MAX_LINE = 10_000  # characters, where a line is a game; a full 26×26 board takes about 6,000
MAX_LINES = 2000  # where a file is one game; a full 26×26 board takes under 700

POINTS = {point_name(point): point for point in all_points(MAX_SIZE)}

Line = tuple[int, str]
Warn = Callable[[str], None]

_FILLED_LINE = re.compile(r"\S[^\n]*+")
_COMMENTS_THEN_LINE = re.compile(r"(?:\s*+#[^\n]*+)*+\s*+([^\n#]*+)")
_WORD = re.compile(r"[a-z][0-9]++|[^\s,;]")
_per_thread = local()

log = logging.getLogger(__name__)


class LimitError(NotationError):
    """It refuses a whole file, however good its other games are."""


class BadMoveError(NotationError):
    def __init__(self, fault: NotationError, record: Record) -> None:
        super().__init__(str(fault))
        self.record = record  # the game up to that move


def salvaged(
    games: Iterable[Callable[[], Record]], warn: Warn, needs_whole_game: bool = True
) -> Iterator[Record]:
    """One bad game never costs the others: it is cut short, or left out, with a warning.

    A file with no good game is refused, with the first fault.
    """
    held: list[Record] | None = []  # until a good one comes
    first_fault: NotationError | None = None
    number = 0
    for read in games:
        try:
            record = read()
            yield from held or ()
            held = None
        except LimitError:
            raise
        except BadMoveError as error:
            first_fault, record = first_fault or error, error.record
            warn(f"{error}, so game {number + 1} stops at move {len(record.moves)}")
        except NotationError as error:
            first_fault = first_fault or error
            warn(f"{error}, so that game is left out")
            continue
        number += 1
        held = held if needs_whole_game else None
        if held is None:
            yield record
        else:
            held.append(record)
    if held is not None and first_fault:
        raise first_fault


def log_warning(message: str) -> None:
    log.warning("warning: %s", message)


def no_warning(message: str) -> None:
    """For reading again what has been warned of."""


def fault(source: str, line: int, cause: object) -> NotationError:
    return NotationError(f"{source}, line {line}: {cause}")


@contextmanager
def blaming(source: str, line: int) -> Iterator[None]:
    """Give any mistake found inside the block this file and line."""
    try:
        yield
    except EvoError as error:
        raise fault(source, line, error) from None


def filled_lines(text: str, source: str) -> Iterator[Line]:
    """The numbered lines that are not blank."""
    return _numbered(text, source, (found.span() for found in _FILLED_LINE.finditer(text)))


def lines_of_one_game(text: str, source: str) -> list[Line]:
    if text.count("\n") >= MAX_LINES:
        raise fault(source, MAX_LINES, f"such a file may have at most {MAX_LINES:,} lines")
    return list(filled_lines(text, source))


def listed_lines(text: str, source: str) -> list[Line]:
    """The numbered lines of a list of games or openings, less blank lines and `#` comments."""
    spans = (found.span(1) for found in _COMMENTS_THEN_LINE.finditer(text))
    lines: list[Line] = []
    for number, line in _numbered(text, source, spans):
        check_room(len(lines), source, number)
        lines.append((number, line))
    return lines


def _numbered(text: str, source: str, spans: Iterator[tuple[int, int]]) -> Iterator[Line]:
    """Splitting the whole text would take eight bytes for every blank line."""
    number, counted = 1, 0
    for start, end in spans:
        number, counted = number + text.count("\n", counted, start), start
        if len(line := text[start:end].rstrip()) > MAX_LINE:
            raise fault(source, number, f"longer than the limit of {MAX_LINE:,} characters")
        if line:
            yield number, line


def points_in(text: str) -> tuple[Point, ...]:
    """As `parse_points`, but quick enough for an archive, whose games then share their points."""
    try:
        return tuple(map(POINTS.__getitem__, _WORD.findall(text.lower())))
    except KeyError:
        return tuple(parse_points(text))


def with_moves(heading: Record, text: str, source: str, line: int) -> Record:
    """The game whose moves are this text, checked."""
    try:
        moves, cause = points_in(text), None
    except EvoError as error:
        words = takewhile(POINTS.__contains__, _WORD.findall(text.lower()))
        moves, cause = tuple(map(POINTS.__getitem__, words)), error
    record = checked(replace(heading, moves=moves), source, [line] * len(moves))
    if cause:
        raise BadMoveError(fault(source, line, cause), record)
    return record


def square_size(width: int, height: int) -> int:
    if width != height:
        raise NotationError(f"the board must be square, not {width}×{height}")
    check_size(width)
    return width


def check_room(games: int, source: str, line: int) -> None:
    """Refuse the game that starts on `line` if as many as a file may hold came before it."""
    if games >= MAX_GAMES:
        cause = f"past the limit of {MAX_GAMES:,} games or openings in a file"
        raise LimitError(fault(source, line, cause))


def checked(record: Record, source: str, lines: Sequence[int]) -> Record:
    """Make sure that the moves, which stand on `lines` of the file, can be played."""
    record, cause = playable(record)
    if cause:
        raise BadMoveError(fault(source, lines[len(record.moves)], cause), record)
    return record


def playable(record: Record) -> tuple[Record, str]:
    """As much of the record as can be played, and what is wrong with the next move, if any."""
    is_puzzle = isinstance(record, Puzzle)
    board = replace(record, moves=()).board() if is_puzzle else _scratch_board(record)
    set_up = len(board.moves) if is_puzzle else 0
    try:
        if is_puzzle:
            for point in record.moves:
                board.play(point)
        else:
            board.reset(record.moves)
    except IllegalMoveError as error:
        if record.rule is None and board.outcome is not None:
            # Only the standard rule lets a game go on after six in a row.
            standard, cause = playable(replace(record, rule=Rule.STANDARD))
            if not cause:
                return standard, ""
        cause = f"{error} under the {board.rule} rule" if board.outcome else str(error)
        return replace(record, moves=tuple(board.moves[set_up:])), cause
    return record, ""


def _scratch_board(record: Record) -> Board:
    """Making a board takes longer than replaying a game on it."""
    boards: dict[tuple[int, Rule], Board] = vars(_per_thread).setdefault("boards", {})
    kind = record.size, record.rule or Rule.FREESTYLE
    if kind not in boards:
        boards[kind] = Board(*kind)
    return boards[kind]
