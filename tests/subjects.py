"""Scripted subjects for tests of the test-bed."""

from evo.board.points import coordinates, parse_points, point_at
from evo.players.tg import TgBot

# The TG bot never varies, so these always beat its first level: as Black, then as White.
FIRST_WIN = "l8 k12 k5 m5 m11 h11 p4 i9 k7 m9 n8 m7 l6 j4"
SECOND_WIN = "j8 j9 k13 k8 j6 l7 l10 g10 l8 i8 h8"


def finish_game(sessions, subject, choose):
    state = sessions.state(subject)
    while state.outcome is None:
        state = sessions.play(subject, choose(state.board()), 100 + len(state.moves))
    return state


def replay_game(sessions, subject, moves):
    """The subject's own moves, as text."""
    points = iter(parse_points(moves))
    return finish_game(sessions, subject, lambda _: next(points))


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


def play_scripted(sessions, subject, skills, rng):
    """A game for each skill: the chance of playing as tg3 would, and not idly near the stones."""
    sessions.start(subject)
    for number, skill in enumerate(skills):
        if number:
            sessions.next_game(subject)
        finish_game(sessions, subject, scripted_player(skill, rng))


def scripted_player(skill, rng):
    bot = TgBot(3)

    def choose(board):
        if board.moves and rng.random() < skill:
            return bot.move(board)
        column, row = coordinates(board.moves[-1]) if board.moves else (10, 10)

        def remoteness(point):
            x, y = coordinates(point)
            return max(abs(x - column), abs(y - row), 4)

        points = board.empty_points()
        nearest = min(map(remoteness, points))
        return rng.choice([point for point in points if remoteness(point) == nearest])

    return choose
