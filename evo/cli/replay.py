"""`evo-gomoku replay`: check records, and show, draw or convert them."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

from typer import Argument, Option

from evo.cli.options import AsJson
from evo.cli.output import print_json, print_table
from evo.cli.position import (
    GameNumber,
    MoveNumber,
    PositionRule,
    PositionSize,
    cut_short,
    read_games,
)
from evo.errors import SettingError

if TYPE_CHECKING:
    from evo.records.record import Record

COLUMNS = ("file", "game", "size", "rule", "moves", "black", "white", "result")


class Game(NamedTuple):
    file: Path
    number: int
    record: "Record"


def replay(
    files: Annotated[
        list[Path], Argument(metavar="FILE...", help="Records: .sgf, .psq, .pos or .txt.")
    ],
    rule: PositionRule = None,
    size: PositionSize = None,
    game: GameNumber = None,
    move: MoveNumber = None,
    board: Annotated[
        bool | None, Option(help="Show each board.  [default: when there is one game]")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE.png", help="Draw the game, numbered, as PNG or SVG.")
    ] = None,
    save: Annotated[
        Path | None, Option(metavar="FILE.sgf", help="Write the games as .sgf, .psq or .pos.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check game records, and show, draw or convert them."""
    games = [
        Game(file, number, cut_short(record, move))
        for file in files
        for number, record in enumerate(read_games(file, size, rule, game), game or 1)
    ]
    if save:
        _check_save(save, files, len(games))
    if out:
        _draw(games, out)
    if save:
        _save(games, save)

    if as_json:
        for each in games:
            print_json(_summary(each))
    elif board or (board is None and len(games) == 1):
        print("\n\n".join(map(_page, games)))
    else:
        print_table(COLUMNS, map(_row, games))


def _draw(games: list[Game], out: Path) -> None:
    from evo.report.diagram_picture import draw_game

    if len(games) > 1:
        raise SettingError(f"--out draws one game, not {len(games):,}; give one file and --game")
    draw_game(games[0].record, out)


def _check_save(save: Path, files: list[Path], games: int) -> None:
    from evo.records.formats import check_writable

    check_writable(save, games)
    if save.exists() and any(save.samefile(file) for file in files):
        raise SettingError(f"{save}: --save would overwrite a file that is being read")


def _save(games: list[Game], save: Path) -> None:
    from evo.records.formats import write_records

    records = [game.record for game in games]
    write_records(
        save,
        [replace(record, result=record.result or record.board().outcome) for record in records],
    )


def _summary(game: Game) -> dict[str, object]:
    record, board = game.record, game.record.board()
    return {
        "file": str(game.file),
        "game": game.number,
        "size": record.size,
        "rule": board.rule,
        "moves": len(record.moves),
        "winner": board.outcome,
        "declared": record.result,
        "black": record.black,
        "white": record.white,
        "forfeit": record.forfeit,
        "comment": record.comment,
    }


def _row(game: Game) -> list[object]:
    from evo.report.diagram import one_line

    record, summary = game.record, _summary(game)
    return [
        one_line(str(game.file), 200),
        *(summary[key] for key in ("game", "size", "rule", "moves")),
        *(one_line(name) or "-" for name in (record.black, record.white)),
        _result(record),
    ]


def _page(game: Game) -> str:
    from evo.report.diagram import board_text, one_line

    lines = [board_text(game.record.board()), ""]
    lines += [f"{name:8}{cell}" for name, cell in zip(COLUMNS, _row(game), strict=True)]
    if game.record.comment:
        lines.append(f"comment {one_line(game.record.comment, 200)}")
    return "\n".join(lines)


def _result(record: "Record") -> str:
    """What the board shows, and what the file says if that is something else."""
    from evo.report.diagram import one_line, verdict_text

    board = record.board()
    result = verdict_text(board)
    if record.result not in (None, board.outcome):
        result += f"; declared: {record.result}"
    return f"{result}; forfeit by {one_line(record.forfeit, 100)}" if record.forfeit else result
