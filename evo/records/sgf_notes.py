"""Writing SGF in which moves carry comments and variations."""

from collections.abc import Sequence
from typing import NamedTuple

from evo.board.points import Point
from evo.records.record import Record
from evo.records.sgf import first_mover_of, move_text, root_text
from evo.records.sgf_syntax import property_text


class Note(NamedTuple):
    comment: str
    mark: tuple[str, str] | None = None  # a property and its value
    variation: Sequence[Point] = ()  # in place of the move
    variation_comment: str = ""


def annotated_sgf_text(record: Record, notes: Sequence[Note]) -> str:
    """There is a note for each move. The game stays the main line."""
    lines, variations = [f"(;{root_text(record)}"], []
    for ply, (point, note) in enumerate(
        zip(record.moves, notes, strict=True), first_mover_of(record)
    ):
        mark = property_text(*note.mark) if note.mark else ""
        node = move_text(ply, point) + mark + property_text("C", note.comment)
        lines.append(f"({node}" if note.variation else node)
        if note.variation:
            first, *rest = (move_text(*move) for move in enumerate(note.variation, ply))
            comment = property_text("C", note.variation_comment)
            variations.append(f")({first}{comment}{''.join(rest)})")
    # A variation follows the whole of the line that it leaves, so the last one comes first.
    return "\n".join([*lines, *reversed(variations)]) + ")\n"
