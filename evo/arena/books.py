"""The default openings."""

from functools import cache
from itertools import islice
from pathlib import Path

from evo.arena.openings import Constraints, OpeningGenerator, Purpose
from evo.board.points import point_at
from evo.board.rules import Rule
from evo.records.openings import parse_offsets
from evo.records.record import Opening

BOOKS = Path(__file__).with_name("shipped_books")
BOOK_SIZE = 15  # the board that the shipped books were balanced on; they fit any larger one
SMALL_BOOK = 500


@cache
def book(size: int, rule: Rule, purpose: Purpose) -> tuple[Opening, ...]:
    """The shipped book, or for a smaller board one generated now, without the test of balance."""
    if size < BOOK_SIZE:
        constraints = Constraints(most_stones=min(size - 1, 7), border=int(size > 7))
        return tuple(islice(OpeningGenerator(size, rule, purpose, constraints), SMALL_BOOK))
    lines = (BOOKS / f"{rule}-{purpose}.txt").read_text(encoding="utf-8").splitlines()
    middle = size // 2
    return tuple(
        tuple(point_at(middle + across, middle + down) for across, down in parse_offsets(line))
        for line in lines
    )
