"""`evo-gomoku review`: where a game turned, and what would have been better."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from evo.cli.options import AsJson, Force
from evo.cli.output import print_json
from evo.cli.position import (
    FORMATS,
    Encoding,
    GameNumber,
    PositionRule,
    PositionSize,
    RowOrder,
    stream_games,
)
from evo.cli.stopping import stoppable
from evo.errors import SettingError
from evo.records.decoding import DEFAULT_ENCODING
from evo.records.rows import Rows
from evo.system.destinations import FileKind, destination
from evo.system.files import write_atomically

if TYPE_CHECKING:
    from evo.reviews.results import Review

REVIEWED_GAMES = FileKind("a review", (".sgf",))
ANALYST_HELP = "The agent that judges: champion, champion1, RUN, RUN@GENERATION or GENOME.json."


def review(
    file: Annotated[Path, Argument(metavar="FILE", help=f"A record: {FORMATS}.")],
    game: GameNumber = None,
    ms: Annotated[
        int | None,
        Option(min=1, help="Time for each search.  [default: 100,000 nodes instead]"),
    ] = None,
    player: Annotated[str, Option(metavar="NAME", help=ANALYST_HELP)] = "champion",
    save: Annotated[
        Path | None, Option(metavar="FILE.sgf", help="Save with comments and the better lines.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="FILE.png", help="Draw the game and its chances, as PNG or SVG."),
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
    rule: PositionRule = None,
    size: PositionSize = None,
    encoding: Encoding = DEFAULT_ENCODING,
    rows: RowOrder = Rows.DOWN,
) -> None:
    """Find where a game turned, and what would have been better."""
    from evo.cli.review_view import print_review, review_with_progress
    from evo.reviews.notes import reviews_sgf
    from evo.roster import game_for

    records = list(stream_games(file, size, rule, game, encoding, rows, game_for([player])))
    if out and len(records) > 1:
        raise SettingError(f"--out draws one game, not {len(records):,}; choose it with --game")
    if save:
        destination(save, REVIEWED_GAMES, force, [file])
    if out:
        from evo.report.diagram_picture import PICTURE

        destination(out, PICTURE, force)

    reviews: list[Review] = []
    with stoppable():
        try:
            for number, record in enumerate(records, game or 1):
                title = f"Game {number}" + (f" of {len(records)}" if len(records) > 1 else "")
                reviews.append(review_with_progress(record, title, player, ms))
                if as_json:
                    print_json({"file": str(file), "game": number} | _facts(reviews[-1], rows))
                else:
                    print(end="\n" * (len(reviews) > 1))
                    print_review(reviews[-1], title, rows, has_board=len(records) == 1)
                sys.stdout.flush()
        finally:
            if save and reviews:
                write_atomically(save, reviews_sgf(reviews, rows).encode(errors="replace"))
        if out:
            from evo.report.review_picture import draw_review

            draw_review(reviews[0], out, rows)


def _facts(review: "Review", rows: Rows) -> dict[str, object]:
    record, turn = review.record, review.turning_point
    return {
        "size": record.size,
        "rule": record.board().rule,
        "black": record.black,
        "white": record.white,
        "result": review.result,
        "player": review.analyst,
        "turning_point": turn.number if turn else None,
        "moves": [move.facts(record.size, rows) for move in review.moves],
    }
