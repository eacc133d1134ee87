"""Yixin-Board's .sav: height, width and the number of moves, then each move's row and column."""

import re

from evo.board.points import point_at
from evo.board.rules import Rule
from evo.records.reading import blaming, checked, fault, lines_of_one_game, square_size
from evo.records.record import Record

HEADER = 3  # numbers


def parse_sav(text: str, source: str, rule: Rule | None = None) -> list[Record]:
    numbers, lines = [], []
    for line, words in lines_of_one_game(text, source):
        for word in words.split():
            if not re.fullmatch("[0-9]{1,4}", word):
                raise fault(source, line, f"{word[:12]!r} is not a row, a column or a count")
            numbers.append(int(word))
            lines.append(line)
    if not numbers:
        return []
    if len(numbers) < HEADER:
        raise fault(source, lines[-1], "a height, a width and a number of moves must come first")
    height, width, count, *places = numbers
    with blaming(source, lines[0]):
        size = square_size(width, height)
    if len(places) != 2 * count:
        cause = f"{count} moves need {2 * count} numbers, but {len(places)} follow"
        raise fault(source, lines[HEADER - 1], cause)

    move_lines, moves = lines[HEADER::2], []
    for line, row, column in zip(move_lines, places[::2], places[1::2], strict=True):
        if max(row, column) >= size:
            raise fault(source, line, f"{row} {column} is off the {size}×{size} board, from 0")
        moves.append(point_at(column, row))
    return [checked(Record(tuple(moves), size, rule), source, move_lines)]
