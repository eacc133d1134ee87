"""A review in words, and as SGF."""

from collections.abc import Iterable
from dataclasses import replace

from evo.board.rules import Outcome
from evo.players.chances import percent
from evo.records.rows import Rows
from evo.records.sgf_notes import Note, annotated_sgf_text
from evo.reviews.results import Review, ReviewedMove, Verdict

# SGF's own marks: a doubtful move, a very bad one and a bad one.
MARKS = {
    Verdict.INACCURACY: ("DO", ""),
    Verdict.BLUNDER: ("BM", "2"),
    Verdict.MISSED_WIN: ("BM", "1"),
}


def ending(review: Review) -> str:
    record, result = review.record, review.result
    length = f"{len(record.moves)} move{'s' * (len(record.moves) != 1)}"
    if result is None:
        return f"Unfinished after {length}."
    if result is Outcome.DRAW:
        return f"Drawn in {length}."
    return f"{result.capitalize()} won in {length}{', by resignation' * record.resigned}."


def summary(review: Review, rows: Rows = Rows.DOWN) -> str:
    if (move := review.turning_point) is None:
        return "No one mistake decided the game." if review.mistakes else "No mistake was found."
    point, best = rows.names((move.point, move.best), review.record.size)
    return (
        f"The game turned at move {move.number}: {point} left {str(move.colour).capitalize()} "
        f"{percent(move.chance)}, where {best} keeps {percent(move.chance_at_best)}."
    )


def reviews_sgf(reviews: Iterable[Review], rows: Rows = Rows.DOWN) -> str:
    """Every move has a comment, and every mistake its better line as a variation."""
    return "".join(_review_sgf(review, rows) for review in reviews)


def _review_sgf(review: Review, rows: Rows) -> str:
    record = review.record
    heading = f"Reviewed by {review.analyst}. {summary(review, rows)}"
    comment = f"{record.comment}\n\n{heading}" if record.comment else heading
    record = replace(record, result=review.result, comment=comment)
    return annotated_sgf_text(record, [_note(move, record.size, rows) for move in review.moves])


def remark(move: ReviewedMove, size: int, rows: Rows = Rows.DOWN) -> str:
    """What the best move would have done; nothing if it was played."""
    if move.best == move.point or move.verdict in (Verdict.BEST, Verdict.GOOD):
        return ""
    (best,) = rows.names([move.best], size)
    moves = f"{move.moves_off} move{'s' * (move.moves_off != 1)} " if move.moves_off else ""
    if move.verdict is Verdict.SLOWER_WIN:
        return f"{best} wins {moves}sooner"
    if move.was_lost:
        return f"{best} holds out {moves}longer"
    return f"{best} wins by force" if move.verdict is Verdict.MISSED_WIN else f"{best} was better"


def _note(move: ReviewedMove, size: int, rows: Rows) -> Note:
    comment = f"{move.verdict.words.capitalize()}. Black's chance: {percent(move.black_wins)}."
    if move.was_lost and move.verdict is not Verdict.ALREADY_LOST:
        comment += " The game was already lost."
    if not (better := remark(move, size, rows)):
        return Note(comment)
    promise = f"Black's chance: {percent(move.black_wins_at_best)}."
    return Note(f"{comment} {better}.", MARKS.get(move.verdict), move.line, promise)
