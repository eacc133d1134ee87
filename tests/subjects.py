"""Scripted subjects for tests of the test-bed."""

from evo.board.points import parse_points, point_at
from evo.players.tg import TgBot


def finish_game(sessions, subject, choose):
    state = sessions.state(subject)
    while state.outcome is None:
        state = sessions.play(subject, choose(state.board()), 100 + len(state.moves))
    return state


def lose_game(sessions, subject):
    """Scatter stones near the top edge, where they build nothing."""
    points = [point_at(3 * (n // 3) + n % 3 % 2, n % 3 * 2) for n in range(21)]

    def choose(board):
        return next(point for point in points if board.stone_at(point) is None)

    return finish_game(sessions, subject, choose)


def win_game(sessions, subject, monkeypatch):
    """Make five in a row, with the bot held to the bottom edge."""
    points = iter(parse_points("f5 g5 h5 i5 j5"))
    replies = iter(parse_points("a20 c20 e20 g20 i20"))
    with monkeypatch.context() as patch:
        patch.setattr(TgBot, "move", lambda *_: next(replies))
        return finish_game(sessions, subject, lambda _: next(points))
