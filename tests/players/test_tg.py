import pytest

from evo.arena.games import play_game
from evo.board.board import Board
from evo.board.points import coordinates, parse_point, parse_points, point_at
from evo.board.rules import Colour
from evo.players.tg import LEVELS, TgBot, tg_pairs
from tests.boards import crowded_game, setup


def slow_pair(board, stones, point, direction, colour):
    x, y = coordinates(point)
    counts = []
    for first in range(-4, 1):
        cells = [(x + i * direction[0], y + i * direction[1]) for i in range(first, first + 5)]
        if all(0 <= c < board.size and 0 <= r < board.size for c, r in cells):
            owners = [stones.get(point_at(*cell)) for cell in cells]
            if colour.other not in owners:
                counts.append(owners.count(colour))
    return (max(counts), counts.count(max(counts))) if counts else (0, 0)


def slow_moves(board):
    """Each level's move, straight from the rules."""
    stones = dict(board.stones())
    ranks = {}
    for point in board.allowed_points():
        by_colour = [
            [slow_pair(board, stones, point, d, colour) for d in ((1, 0), (0, 1), (1, 1), (1, -1))]
            for colour in Colour
        ]
        best, second, *_ = sorted(map(max, *by_colour), reverse=True)
        is_crossed = any(sum(t == 2 and g >= 2 for t, g in pairs) >= 2 for pairs in by_colour)
        tier = 2 if best >= (3, 2) else int(is_crossed)
        ranks[point] = [best, (best, second), (tier, best, second)]

    def sweep(point):
        x, y = coordinates(point)
        across, down = abs(x - board.size // 2), abs(y - board.size // 2)
        return max(across, down), across + down, y, x

    return [max(sorted(ranks, key=sweep), key=lambda p: ranks[p][n]) for n in range(3)]


@pytest.mark.parametrize(
    ("size", "rule"), [(5, "freestyle"), (10, "standard"), (11, "renju"), (20, "freestyle")]
)
def test_every_level_matches_its_slow_twin(size, rule):
    bots = [TgBot(level) for level in LEVELS]
    for seed in range(1 if size == 20 else 3):
        for board in crowded_game(seed, size, rule):
            assert [bot.move(board) for bot in bots] == slow_moves(board)


@pytest.mark.parametrize("rule", ["freestyle", "standard", "renju"])
def test_the_compiled_loop_plays_the_same_game_as_single_moves(rule):
    for levels in ((3, 3), (1, 2), (3, 1)):
        bots = [TgBot(level) for level in levels]
        board = Board(15, rule, parse_points("h8i9f7"))
        game = play_game(Board(15, rule), *bots, tuple(board.moves))
        while board.outcome is None:
            board.play(bots[board.to_move].move(board))
        assert (game.moves, game.outcome) == (tuple(board.moves), board.outcome)


def test_pairs_on_an_empty_board():
    assert tg_pairs(Board(), parse_point("h8")) == [(0, 5)] * 4
    assert tg_pairs(Board(), parse_point("c8"))[0] == (0, 3)


def test_it_passes_over_a_forbidden_point():
    stones = {"black": "f8 g8 h6 h7", "white": "a1 a15 o1 o15"}
    assert TgBot(3).move(setup(**stones)) == parse_point("h8")
    assert TgBot(3).move(setup(**stones, rule="renju")) != parse_point("h8")
