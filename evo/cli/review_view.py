"""A review in the terminal: its progress, and then what it found."""

from evo.api.reviews import review
from evo.cli.board_view import BoardView
from evo.cli.output import print_table
from evo.cli.position import cut_short
from evo.cli.progress import progress
from evo.players.chances import percent
from evo.records.record import Record
from evo.records.rows import Rows
from evo.report.untrusted import one_line
from evo.reviews.notes import ending, remark, summary
from evo.reviews.results import Review, ReviewedMove

LONGEST_LINE = 12  # moves that are printed


def review_with_progress(
    record: Record, title: str, player: str = "champion", ms: int | None = None
) -> Review:
    count = len(record.moves)
    with progress() as show:

        def follow(move: ReviewedMove) -> None:
            done = count - move.number + 1
            show(done / count, f"{title}: {done} of {count} moves")

        return review(record, player=player, ms=ms, on_progress=follow)


def print_review(review: Review, title: str, rows: Rows, has_board: bool = True) -> None:
    record, turn = review.record, review.turning_point
    black, white = one_line(record.black) or "Black", one_line(record.white) or "White"
    print(f"{title}: {black} against {white}. {ending(review)}")
    print(summary(review, rows))
    if turn and has_board:
        view = BoardView(cut_short(record, turn.number).board(), rows)
        print(f"\n{view.diagram({turn.best: '!'})}\n\n! marks the better move.")
    if review.mistakes:
        print()
        print_table(
            ("move", "by", "point", "verdict", "chance", "at best", "better line"),
            (_row(move, record.size, rows) for move in review.mistakes),
        )
    asides = [
        f"Move {move.number}, {point}: {move.verdict.words}; {text}."
        for move, point in zip(review.moves, rows.names(record.moves, record.size), strict=True)
        if not move.verdict.is_mistake and (text := remark(move, record.size, rows))
    ]
    if asides:
        print("", *asides, sep="\n")


def _row(move: ReviewedMove, size: int, rows: Rows) -> tuple[object, ...]:
    point, *line = rows.names((move.point, *move.line[:LONGEST_LINE]), size)
    return (
        move.number,
        move.colour,
        point,
        move.verdict.words,
        percent(move.chance),
        percent(move.chance_at_best),
        " ".join(line) + " ..." * (len(move.line) > LONGEST_LINE),
    )
