"""What the readers share: numbered lines, errors that name their line, and checked moves."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from evo.board.board import Board
from evo.board.rules import Rule
from evo.errors import EvoError, IllegalMoveError, NotationError
from evo.records.record import Record

MAX_GAMES = 100_000  # in one file; openings count as games
MAX_LINE = 10_000  # characters, where a line is a game; a full 26×26 board takes about 6,000


def fault(source: str, line: int, cause: object) -> NotationError:
    return NotationError(f"{source}, line {line}: {cause}")


@contextmanager
def blaming(source: str, line: int) -> Iterator[None]:
    """Give any mistake found inside the block this file and line."""
    try:
        yield
    except EvoError as error:
        raise fault(source, line, error) from None


def listed_lines(text: str, source: str) -> list[tuple[int, str]]:
    """The numbered lines of a list of games or openings, less blank lines and `#` comments."""
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if content := line.partition("#")[0].strip():
            if len(content) > MAX_LINE:
                raise fault(source, number, f"longer than the limit of {MAX_LINE:,} characters")
            check_room(len(lines), source, number)
            lines.append((number, content))
    return lines


def check_room(games: int, source: str, line: int) -> None:
    """Refuse the game that starts on `line` if as many as a file may hold came before it."""
    if games >= MAX_GAMES:
        raise fault(source, line, f"past the limit of {MAX_GAMES:,} games or openings in a file")


def checked(record: Record, source: str, lines: Sequence[int]) -> Record:
    """Make sure that the moves, which stand on `lines` of the file, can be played."""
    board = Board(record.size, record.rule or Rule.FREESTYLE)
    try:
        for point in record.moves:
            board.play(point)
    except IllegalMoveError as error:
        if record.rule is None and board.outcome is not None:
            # Only the standard rule lets a game go on after six in a row.
            with suppress(NotationError):
                return checked(replace(record, rule=Rule.STANDARD), source, lines)
        cause = f"{error} under the {board.rule} rule" if board.outcome else error
        raise fault(source, lines[len(board.moves)], cause) from None
    return record
