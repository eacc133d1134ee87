"""A review in words, and as SGF."""

from collections.abc import Iterable
from dataclasses import replace

from evo.board.rules import Outcome
from evo.players.chances import percent
from evo.records.rows import Rows
from evo.records.sgf_notes import Note, annotated_sgf_text
from evo.reviews.results import DECISIVE, LOSING, Review, ReviewedMove, Verdict, chance_for

# SGF's own marks: a doubtful move, a very bad one and a bad one.
MARKS = {
    Verdict.INACCURACY: ("DO", ""),
    Verdict.BLUNDER: ("BM", "2"),
    Verdict.MISSED_WIN: ("BM", "1"),
}
# Every comment that a review writes, by which the next one knows what to replace.
WORDING = (
    r"Reviewed by .*(?:The game turned at move|No mistake|No one mistake).*"
    rf"|(?:(?:{'|'.join(verdict.words.capitalize() for verdict in Verdict)})\. )?"
    r"Black's chance: \d+%\.(?: The game was already lost\.)?"
    r"(?: [a-z]\d+ (?:was better|wins by force|(?:wins|holds out) (?:\d+ moves? )?\w+er)\.)?"
)
# What may follow the plus sign in SGF's result.
REASONS = {"t": "on time", "time": "on time", "f": "by forfeit", "forfeit": "by forfeit"}


def ending(review: Review) -> str:
    """Who won, and how."""
    result, count = review.result, len(review.record.moves)
    length = f"{count} move{'s' * (count != 1)}"
    if result is None:
        return f"Unfinished after {length}."
    if result is Outcome.DRAW:
        return f"Drawn in {length}."
    return f"{result.capitalize()} won in {length}, {_manner(review)}."


def _manner(review: Review) -> str:
    record, board = review.record, review.record.board()
    if board.outcome:
        return "with five in a row" if board.winning_line() else "by Black's forbidden move"
    if record.resigned:
        return "by resignation"
    if record.forfeit:
        return "by forfeit"
    return REASONS.get(record.result_text.partition("+")[2].strip().lower(), "as the record says")


def summary(review: Review, rows: Rows = Rows.DOWN) -> str:
    """What decided the game."""
    if move := review.turning_point:
        point, best = rows.names((move.point, move.best), review.record.size)
        return (
            f"The game turned at move {move.number}: {point} left {str(move.colour).capitalize()} "
            f"{percent(move.chance)}, where {best} keeps {percent(move.chance_at_best)}."
        )
    if review.result and (loser := review.loser) is not None:
        name, opening = str(loser).capitalize(), review.moves[: review.record.opening]
        if (chance := chance_for(loser, review.moves[-1].black_wins)) > LOSING:
            return f"No mistake decided the game: {name} ended with a chance of {percent(chance)}."
        if opening and (chance := chance_for(loser, opening[-1].black_wins)) < DECISIVE:
            return f"No mistake decided the game: the opening left {name} {percent(chance)}."
    if not review.mistakes:
        return "No mistake was found."
    return f"No one mistake {'decided' if review.result else 'has decided'} the game."


def reviews_sgf(reviews: Iterable[Review], rows: Rows = Rows.DOWN) -> str:
    """Every move gains a comment, and every mistake its better line as a variation."""
    return "".join(_review_sgf(review, rows) for review in reviews)


def _review_sgf(review: Review, rows: Rows) -> str:
    record = replace(review.record, result=review.record.result or review.result)
    heading = f"Reviewed by {review.analyst}. {ending(review)} {summary(review, rows)}"
    notes = [_note(move, record.size, rows) for move in review.moves]
    return annotated_sgf_text(record, heading, notes, WORDING)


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
    if move.was_lost and move.verdict not in (Verdict.ALREADY_LOST, Verdict.OPENING):
        comment += " The game was already lost."
    if not (better := remark(move, size, rows)):
        return Note(comment)
    promise = f"Black's chance: {percent(move.black_wins_at_best)}."
    return Note(f"{comment} {better}.", MARKS.get(move.verdict), move.line, promise)
