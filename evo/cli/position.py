"""The POSITION that `analyze` and `solve` take: moves, a record file, or stones by colour."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from evo.board.points import Point, parse_points
from evo.board.rules import DEFAULT_SIZE, Colour, Rule
from evo.cli.options import rule_option, size_option
from evo.errors import NotationError, SettingError
from evo.records.decoding import DEFAULT_ENCODING
from evo.records.rows import Rows

if TYPE_CHECKING:
    from evo.board.board import Board
    from evo.records.record import Record


class Side(StrEnum):
    BLACK = "black"
    WHITE = "white"


USUAL_GAME = DEFAULT_SIZE, Rule.FREESTYLE
FORMATS = ".sgf, .psq, .pos, .txt, .rec, .rif or .sav"

RecordFile = Annotated[Path | None, Argument(metavar="FILE", help=f"A record: {FORMATS}.")]
Encoding = Annotated[
    str, Option(metavar="NAME", help="How the file's text is encoded, such as gbk or shift_jis.")
]
RowOrder = Annotated[
    Rows,
    Option(case_sensitive=False, help="With up, row 1 is the bottom in points typed and shown."),
]
Pos = Annotated[str | None, Option(metavar="MOVES", help="Moves in turn, such as h8i9g7.")]
BlackStones = Annotated[str | None, Option(metavar="POINTS", help='Black stones, as "h8 i9".')]
WhiteStones = Annotated[str | None, Option(metavar="POINTS", help="White stones.")]
ToMove = Annotated[
    Side | None,
    Option(case_sensitive=False, help="[default: white if Black has more stones, else black]"),
]
PositionSize = Annotated[int | None, size_option("the record's")]
PositionRule = Annotated[Rule | None, rule_option("the record's")]
GameNumber = Annotated[int | None, Option(min=1, help="Take this game of the file, from 1.")]
MoveNumber = Annotated[
    int | None, Option(help="Stop after this many moves; -1 stops one before the end.")
]


def read_position(
    file: Path | None,
    pos: str | None,
    black: str | None,
    white: str | None,
    to_move: Side | None,
    size: int | None,
    rule: Rule | None,
    game: int | None = None,
    move: int | None = None,
    encoding: str = DEFAULT_ENCODING,
    rows: Rows = Rows.DOWN,
    usual: tuple[int, Rule] = USUAL_GAME,
) -> "Board":
    """The board that the options above describe. Its game may be over.

    The `usual` size and rule apply where neither the options nor the record state one.
    """
    from evo.records.record import Record

    has_stones = black is not None or white is not None
    if (file is not None) + (pos is not None) + has_stones != 1:
        raise SettingError("give one position: a record file, --pos, or --black and --white")
    if game is not None and file is None:
        raise SettingError("--game needs a record file")
    if has_stones:
        if move is not None:
            raise SettingError("--move needs a record file or --pos")
        game_kind = size or usual[0], rule or usual[1]
        return rows.board(_set_up(black or "", white or "", to_move, *game_kind))

    if file is None:
        record = Record(tuple(_points("--pos", pos or "")), size or usual[0], rule or usual[1])
        board = rows.board(cut_short(record, move).board())
    else:
        games = stream_games(file, size, rule, game, encoding, rows, usual)
        record = next(games)
        if others := sum(1 for _ in games):
            raise SettingError(f"{file}: holds {others + 1:,} games; choose one with --game")
        board = cut_short(record, move).board()
    if to_move is not None and Colour[to_move.name] is not board.to_move:
        raise SettingError(f"--to-move is {to_move}, but these moves leave {board.to_move} to move")
    return board


def stream_games(
    file: Path,
    size: int | None,
    rule: Rule | None,
    game: int | None,
    encoding: str = DEFAULT_ENCODING,
    rows: Rows = Rows.DOWN,
    usual: tuple[int, Rule] = USUAL_GAME,
) -> "Iterator[Record]":
    """Every game of a file, or just the one that `--game` names, which ends the reading."""
    from evo.records.formats import Reader

    number = 0
    with closing(Reader(rule, size or usual[0], encoding, rows).read(file)) as records:
        for number, record in enumerate(records, 1):
            if game in (None, number):
                if size not in (None, record.size):
                    cause = f"its board is {record.size} wide, but --size is {size}"
                    raise SettingError(f"{file}: {cause}")
                is_ruled = record.rule or usual[1] is Rule.FREESTYLE
                yield record if is_ruled else replace(record, rule=usual[1])
            if game == number:
                return
    if game is not None:
        raise SettingError(f"{file}: there is no game {game}; the last is {number}")


def cut_short(record: "Record", move: int | None) -> "Record":
    """The game as it stood at `--move`."""
    if move is None or move == len(record.moves):
        return record
    if abs(move) > len(record.moves):
        raise SettingError(f"--move is {move}, but the game ends at move {len(record.moves)}")
    return replace(record, moves=record.moves[:move], result=None, forfeit="", resigned=False)


def _set_up(black: str, white: str, to_move: Side | None, size: int, rule: Rule) -> "Board":
    from evo.board.board import Board

    blacks = [(point, Colour.BLACK) for point in _points("--black", black)]
    whites = [(point, Colour.WHITE) for point in _points("--white", white)]
    mover = Colour[to_move.name] if to_move else Colour(len(blacks) > len(whites))
    return Board.from_stones(blacks + whites, mover, size, rule)


def _points(option: str, text: str) -> list[Point]:
    try:
        return parse_points(text)
    except NotationError as error:
        raise NotationError(f"{option}: {error}") from None
