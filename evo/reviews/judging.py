"""Judging a game's moves. The last comes first, so that each is weighed knowing what followed."""

import math
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from evo.board.board import Board
from evo.board.points import Point
from evo.records.record import Record
from evo.reviews.analyst import Analyst, Outlook
from evo.reviews.results import ReviewedMove, Verdict, chance_for

# Chances that a move gives away.
NOTHING = 0.01
SUSPICIOUS = 0.05
INACCURACY = 0.10
BLUNDER = 0.25

EXACT_PLIES, ROUGH_MOVES = 8, 3
CANDIDATES = 3
LONGEST_GUESS = 10  # moves of a line that decides nothing


class Ruling(NamedTuple):
    """Each outlook is the mover's, and its line begins with the move in question."""

    verdict: Verdict
    played: Outlook
    best: Outlook
    moves_off: int = 0


def judge_moves(record: Record, analyst: Analyst) -> Iterator[ReviewedMove]:
    """From the last move to the first."""
    board = record.board()
    analyst.start(board)
    for number in range(len(record.moves), 0, -1):
        point = board.undo()
        played = analyst.outlook_with(board, point)
        if number <= record.opening:
            verdict, best, off = Verdict.OPENING, played, 0
        else:
            verdict, played, best, off = _judge(analyst, board, played)
            analyst.revise(board, _in_hindsight(analyst.outlook(board), best))
        colour = board.to_move
        line = best.line[:LONGEST_GUESS] if 0 < best.chance < 1 else best.line
        black_wins, at_best = (chance_for(colour, each.chance) for each in (played, best))
        yield ReviewedMove(number, colour, point, verdict, black_wins, at_best, line, off)


def _in_hindsight(expected: Outlook, best: Outlook) -> Outlook:
    """A forced result reaches back whole. A guess fades, or one bad guess would colour the game."""
    if best.chance in (0, 1) or expected.chance in (0, 1):
        return best
    return best._replace(chance=(expected.chance + best.chance) / 2)


def _judge(analyst: Analyst, board: Board, played: Outlook) -> Ruling:
    expected = analyst.outlook(board)
    if expected.is_proved_win:
        return _judge_winner(analyst, board, played, expected)
    best = _best_of(analyst, board, played, expected)
    if best.chance == played.chance == 0:
        return _judge_loser(analyst, board, played, expected)
    cost = best.chance - played.chance
    loses_by_force = played.chance == 0
    if cost >= (SUSPICIOUS if loses_by_force else BLUNDER):
        return Ruling(Verdict.BLUNDER, played, best)
    if cost >= INACCURACY or loses_by_force:
        return Ruling(Verdict.INACCURACY, played, best)
    if cost >= NOTHING:
        return Ruling(Verdict.GOOD, played, best)
    return Ruling(Verdict.BEST, played, played)


def _judge_winner(analyst: Analyst, board: Board, played: Outlook, win: Outlook) -> Ruling:
    """The solver has a win for the mover. Another move that wins as quickly is as good."""
    if played.line[0] == win.line[0]:
        return Ruling(Verdict.BEST, win, win)
    wins_too = played.chance == 1 or analyst.wins_with(board, played.line[0])
    if wins_too:
        played = played._replace(chance=1)
        if delay := _delay(analyst, board, played, win):
            return Ruling(Verdict.SLOWER_WIN, played, win, delay)
        return Ruling(Verdict.BEST, played, played)
    is_in_doubt = wins_too is None and 1 - played.chance < INACCURACY
    return Ruling(Verdict.GOOD if is_in_doubt else Verdict.MISSED_WIN, played, win)


def _delay(analyst: Analyst, board: Board, played: Outlook, win: Outlook) -> int:
    """In the winner's moves. A search's count of a long win is too rough to blame a small gap."""
    own, quickest = (analyst.plies_left_with(board, each.line[0]) for each in (played, win))
    own = len(played.line) - 1 if own == math.inf else own
    delay = (own - quickest) // 2 if quickest < own else 0
    return int(delay) if quickest <= EXACT_PLIES or delay >= ROUGH_MOVES else 0


def _judge_loser(analyst: Analyst, board: Board, played: Outlook, expected: Outlook) -> Ruling:
    """Every move loses, so the better one holds out longer."""
    if played.line[0] != expected.line[0]:
        own, rivals = (analyst.plies_left_with(board, each.line[0]) for each in (played, expected))
        if own < rivals:
            verdict = Verdict.INACCURACY if own <= 1 < rivals else Verdict.ALREADY_LOST
            haste = 0 if rivals == math.inf else int(rivals - own) // 2
            return Ruling(verdict, played, expected._replace(chance=0), haste)
    return Ruling(Verdict.BEST, played, played)


def _best_of(analyst: Analyst, board: Board, played: Outlook, expected: Outlook) -> Outlook:
    """One search is not enough to blame a move: its rivals are weighed as it was, once played."""
    meets_its_end = played.chance == 0 < expected.chance
    if expected.chance - played.chance < SUSPICIOUS and not meets_its_end:
        return played if expected.line[0] == played.line[0] else expected

    def weighed(point: Point) -> Outlook:
        rival = played if point == played.line[0] else analyst.outlook_with(board, point)
        # What beat the move that was played may beat its rival too, just out of sight.
        return analyst.look_again(board, rival) if played.chance == 0 else rival

    best = max(played, weighed(expected.line[0]), key=attrgetter("chance"))
    if expected.chance - best.chance >= INACCURACY or best.chance == 0:  # that choice fails too
        others = [
            each for each in analyst.candidates(board, CANDIDATES) if each != expected.line[0]
        ]
        best = max([best, *map(weighed, others)], key=attrgetter("chance"))
    return best
