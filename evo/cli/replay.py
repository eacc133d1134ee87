"""`evo-gomoku replay`: check records, and show, draw or convert them."""

import json
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

from typer import Argument, Option

from evo.cli.options import AsJson, Force
from evo.cli.output import print_table
from evo.cli.position import (
    FORMATS,
    Encoding,
    GameNumber,
    MoveNumber,
    PositionRule,
    PositionSize,
    RowOrder,
    cut_short,
    stream_games,
)
from evo.errors import SettingError
from evo.records.decoding import DEFAULT_ENCODING
from evo.records.rows import Rows
from evo.system.destinations import destination

if TYPE_CHECKING:
    from evo.board.board import Board
    from evo.records.record import Record

COLUMNS = ("file", "game", "size", "rule", "moves", "black", "white", "result")


class FiledGame(NamedTuple):
    file: Path
    number: int
    record: "Record"


def replay(
    files: Annotated[list[Path], Argument(metavar="FILE...", help=f"Records: {FORMATS}.")],
    rule: PositionRule = None,
    size: PositionSize = None,
    game: GameNumber = None,
    move: MoveNumber = None,
    board: Annotated[
        bool | None, Option(help="Show each board.  [default: when there is one game]")
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="FILE.png", help="Draw the game as PNG or SVG, or animate it as GIF."),
    ] = None,
    save: Annotated[
        Path | None, Option(metavar="FILE.sgf", help="Write the games as .sgf, .psq or .pos.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
    encoding: Encoding = DEFAULT_ENCODING,
    rows: RowOrder = Rows.DOWN,
) -> None:
    """Check game records, and show, draw or convert them."""
    games: Iterable[FiledGame] = (
        FiledGame(file, number, cut_short(record, move))
        for file in files
        for number, record in enumerate(
            stream_games(file, size, rule, game, encoding, rows), game or 1
        )
    )
    if save or out:
        games = list(games)
        _write(games, out, save, force, rows)

    games = iter(games)
    first_two = list(islice(games, 2))
    games = chain(first_two, games)
    # Nothing is printed until all is read, so that a refusal is not taken for a short file.
    if as_json:
        print(*[json.dumps(_summary(each, rows)) for each in games], sep="\n")
    elif board or (board is None and len(first_two) == 1):
        print(*[_page(each, rows) for each in games], sep="\n\n")
    else:
        print_table(COLUMNS, (_row(each, rows) for each in games))


def _write(
    games: list[FiledGame], out: Path | None, save: Path | None, force: bool, rows: Rows
) -> None:
    from evo.arena.saving import games_destination
    from evo.records.formats import write_records

    records = [game.record for game in games]
    if save:
        games_destination(save, len(records), force, {game.file for game in games})
    if out:
        if len(records) > 1:
            raise SettingError(
                f"--out draws one game, not {len(records):,}; give one file and --game"
            )
        _draw(rows.record(records[0]), out, force)
    if save:
        judged = [replace(each, result=each.result or each.board().outcome) for each in records]
        write_records(save, judged, rows)


def _draw(record: "Record", out: Path, force: bool) -> None:
    from evo.report.animation import ANIMATION, animate_game
    from evo.report.diagram_picture import PICTURE, draw_game

    if out.suffix.lower() in ANIMATION.suffixes:
        animate_game(record, destination(out, ANIMATION, force))
    else:
        either = PICTURE._replace(suffixes=PICTURE.suffixes + ANIMATION.suffixes)
        draw_game(record, destination(out, either, force))


def _summary(game: FiledGame, rows: Rows) -> dict[str, object]:
    record, board = game.record, game.record.board()
    return {
        "file": str(game.file),
        "game": game.number,
        "size": record.size,
        "rule": board.rule,
        "set_up": len(board.moves) - len(record.moves),
        "moves": len(record.moves),
        "to_move": None if board.outcome else str(board.to_move),
        "winner": board.outcome,
        "five": rows.names(board.winning_line() if board.outcome else [], record.size),
        "declared": record.result,
        "black": record.black,
        "white": record.white,
        "forfeit": record.forfeit,
        "resigned": record.resigned,
        "comment": record.comment,
    }


def _row(game: FiledGame, rows: Rows) -> list[object]:
    from evo.report.untrusted import one_line

    record, board = game.record, rows.record(game.record).board()
    set_up = len(board.moves) - len(record.moves)
    return [
        one_line(str(game.file), 200),
        game.number,
        record.size,
        board.rule,
        f"{len(record.moves)} after {set_up} set up" if set_up else len(record.moves),
        *(one_line(name) or "-" for name in (record.black, record.white)),
        _result(record, board),
    ]


def _page(game: FiledGame, rows: Rows) -> str:
    from evo.cli.board_view import BoardView
    from evo.report.untrusted import one_line

    record = game.record
    lines = [BoardView(record.board(), rows).diagram(show_last=bool(record.moves)), ""]
    lines += [f"{name:8}{cell}" for name, cell in zip(COLUMNS, _row(game, rows), strict=True)]
    if record.comment:
        lines.append(f"comment {one_line(record.comment, 200)}")
    return "\n".join(lines)


def _result(record: "Record", board: "Board") -> str:
    """What the board shows, and what the file says if that is something else."""
    from evo.report.untrusted import one_line
    from evo.report.verdict import verdict_text

    result = verdict_text(board)
    if record.result not in (None, board.outcome):
        result += f"; declared: {record.result}"
    if record.resigned and not board.outcome:
        result += ", by resignation"
    return f"{result}; forfeit by {one_line(record.forfeit, 100)}" if record.forfeit else result
