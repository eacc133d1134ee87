"""Games in pos notation, one a line: `h8i9g7`. It holds the moves and nothing else."""

from collections.abc import Iterable

from evo.board.points import parse_points, point_names
from evo.board.rules import DEFAULT_SIZE, Rule
from evo.errors import NotationError
from evo.records.reading import blaming, checked, listed_lines
from evo.records.record import Record


def parse_pos(
    text: str, source: str, rule: Rule | None = None, size: int = DEFAULT_SIZE
) -> list[Record]:
    records = []
    for number, line in listed_lines(text, source):
        with blaming(source, number):
            moves = tuple(parse_points(line))
        if moves:
            records.append(checked(Record(moves, size, rule), source, [number] * len(moves)))
    return records


def pos_text(records: Iterable[Record]) -> str:
    lines = ["".join(point_names(record.moves)) for record in records]
    if not all(lines):
        raise NotationError("pos notation cannot hold a game without moves; use .sgf")
    return "".join(f"{line}\n" for line in lines)
