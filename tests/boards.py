"""Ways to set up boards in tests."""

import random
import tempfile
from pathlib import Path

from evo.board.board import Board
from evo.board.points import coordinates, parse_points, point_at
from evo.board.rules import Colour
from evo.records.formats import read_records


def setup(black="", white="", to_move="black", size=15, rule="freestyle"):
    stones = [(point, Colour.BLACK) for point in parse_points(black)]
    stones += [(point, Colour.WHITE) for point in parse_points(white)]
    return Board.from_stones(stones, Colour[to_move.upper()], size, rule)


def diagram(text, to_move="black", size=15, rule="freestyle", corner=(4, 4)):
    """X is Black and O is White; the diagram's top left cell lies on `corner`."""
    stones = [
        (point_at(corner[0] + column, corner[1] + row), Colour("XO".index(mark)))
        for row, line in enumerate(text.strip().splitlines())
        for column, mark in enumerate(line.split())
        if mark in "XO"
    ]
    return Board.from_stones(stones, Colour[to_move.upper()], size, rule)


def crowded_game(seed, size=15, rule="freestyle"):
    """Yield one board before each move of a random game whose stones stay close together."""
    rng = random.Random(seed)
    board = Board(size, rule)
    home = rng.randrange(size), rng.randrange(size)

    def remoteness(point):
        column, row = coordinates(point)
        return max(abs(column - home[0]), abs(row - home[1])) + 5 * rng.random()

    while board.outcome is None:
        yield board
        board.play(min(board.empty_points(), key=remoteness))


def parse_records(text, name, *options, **keywords):
    """The games of a file with this name and content."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(text.encode())
        return read_records(path, *options, **keywords)
