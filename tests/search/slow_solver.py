"""Slow, obvious twins of the solver, which know a game only through its referee."""

import random
from contextlib import contextmanager

from evo.board.board import Board
from evo.board.points import all_points
from evo.board.referee import makes_five
from evo.board.rules import Colour, Outcome


def scattered(seed, size, rule, stones):
    """Random stones, with no five among them and none for the waiting colour to make."""
    rng = random.Random(seed)
    board = Board(size, rule)
    to_move = Colour(seed % 2)
    # Black's fouls take many black stones, whoever attacks.
    black_share = 0.55 if to_move is Colour.BLACK or rule == "renju" else 0.45
    for point in rng.sample(all_points(size), stones):
        board.position["mover"] = rng.random() > black_share
        board.play(point)
        if board.outcome or five_points(board, board.to_move.other):
            board.undo()
    board.position["mover"] = to_move
    return board


@contextmanager
def after(board, point, colour=None):
    to_move = board.to_move
    board.position["mover"] = to_move if colour is None else colour
    board.play(point)
    yield
    board.undo()
    board.position["mover"] = to_move


def has_won(board, colour):
    return board.outcome is Outcome.win_for(colour)


def five_points(board, colour):
    return [
        point for point in board.empty_points() if makes_five(board.position, point, int(colour))
    ]


def wins_by_fours(board, most):
    attacker = board.to_move
    if five_points(board, attacker):
        return True
    for four in board.allowed_points() if most else ():
        with after(board, four):
            fives = [] if board.outcome else five_points(board, attacker)
            if not fives or five_points(board, attacker.other):
                continue
            with after(board, fives[0]):
                wins = has_won(board, attacker) if board.outcome else wins_by_fours(board, most - 1)
        if wins:
            return True
    return False


def fours_still_win(board, fours):
    """Play just these fours, in order."""
    attacker = board.to_move
    if board.outcome or five_points(board, attacker):
        return has_won(board, attacker) or not board.outcome
    if not fours or fours[0] not in board.allowed_points():
        return False
    wins = False
    with after(board, fours[0]):
        fives = [] if board.outcome else five_points(board, attacker)
        if fives and not five_points(board, attacker.other):
            with after(board, fives[0]):
                wins = fours_still_win(board, fours[1:])
    return wins


def can_force_win(board, attacker, options=Board.empty_points, known=None):
    """Minimax to the end of the game. The defender tries every point; the attacker, `options`."""
    if board.outcome:
        return has_won(board, attacker)
    known = {} if known is None else known
    key = board.position["stones"].tobytes()
    if key not in known:
        is_attacker = board.to_move is attacker
        known[key] = not is_attacker
        for point in options(board) if is_attacker else board.empty_points():
            with after(board, point):
                wins = can_force_win(board, attacker, options, known)
            if wins == is_attacker:
                known[key] = wins
                break
    return known[key]
