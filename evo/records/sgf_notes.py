"""Adding comments, marks and variations to a game's SGF, beside those that it has."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from evo.board.points import Point
from evo.records.record import Record
from evo.records.sgf import first_mover_of, main_line_of
from evo.records.sgf_stones import move_node
from evo.records.sgf_syntax import Node, tree_text

MARKS = ("BM", "DO", "IT", "TE")  # a move may have only one
ADDED_MARK = "AM"  # a property of our own: which mark came with a note


class Note(NamedTuple):
    comment: str  # one line
    mark: tuple[str, str] | None = None  # a property and its value
    variation: Sequence[Point] = ()  # in place of the move
    variation_comment: str = ""


def annotated_sgf_text(record: Record, heading: str, notes: Sequence[Note], wording: str) -> str:
    """There is a note for each move. The game stays the main line.

    `wording` is a pattern for every comment that a note or a heading can have. By it the earlier
    ones are known, which these replace.
    """
    nodes, moves = main_line_of(record)
    for node in nodes:
        _remove_note(node, wording)
    _add_comment(nodes[0], heading)
    first = len(notes) - len(moves)
    for ply, (node, note) in enumerate(
        zip(moves, notes[first:], strict=True), first_mover_of(record) + first
    ):
        _add_comment(node, note.comment)
        if note.mark and not node.named(MARKS):
            node.put(*note.mark)
            node.put(ADDED_MARK, note.mark[0])
        if line := [move_node(*move) for move in enumerate(note.variation, ply)]:
            line[0].put("C", note.variation_comment)
            _add_variation(node, tree_text(line), wording)
    return f"{tree_text(nodes)}\n"


def _add_comment(node: Node, line: str) -> None:
    node.put("C", "\n\n".join(filter(None, (node.text("C"), line))))


def _add_variation(node: Node, text: str, wording: str) -> None:
    """Unless an earlier note's, which somebody has since added to, begins with the same move."""
    beginning = re.compile(rf"\(\s*;\s*{re.escape(text[2:7])}\s*C\[(?:{wording})")
    if not any(map(beginning.match, node.variations)):
        node.variations.append(text)


def _remove_note(node: Node, wording: str) -> None:
    comment = re.sub(rf"(?m)(?:\n\n)?^(?:{wording})$", "", node.text("C"))
    node.drop(["C", ADDED_MARK, *{node.text(ADDED_MARK)} & {*MARKS}])
    if comment:
        node.put("C", comment)
    move = r"\s*;\s*[BW]\[[a-z]{2}\]"
    untouched = re.compile(rf"\({move}\s*C\[(?:{wording})\](?:{move})*\s*\)")
    node.variations = [text for text in node.variations if not untouched.fullmatch(text)]
