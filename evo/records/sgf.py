"""SGF: any number of games and puzzles a file. A game that is written again keeps all it had."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import takewhile
from operator import eq

from evo.board.rules import DEFAULT_SIZE, Colour, Rule
from evo.errors import NotationError
from evo.records.reading import BadMoveError, Warn, check_room, log_warning, no_warning, salvaged
from evo.records.record import Puzzle, Record
from evo.records.sgf_heading import read_heading, write_heading
from evo.records.sgf_stones import COLOURS, EDITS, OPENING_MOVE, MainLine, letters_of, move_node
from evo.records.sgf_syntax import GameTree, Node, Property, game_trees, tree_text


def parse_sgf(
    text: str,
    source: str,
    rule: Rule | None = None,
    size: int = DEFAULT_SIZE,
    warn: Warn = log_warning,
) -> list[Record]:
    """`source` names the text in errors. `rule` overrides RU; `size` stands in for a missing SZ."""
    edits = 0

    def read(tree: GameTree | NotationError) -> Record:
        nonlocal edits
        if isinstance(tree, NotationError):
            raise tree
        heading = replace(read_heading(tree.nodes, source, rule, size, warn), sgf=tree.text)
        game = MainLine(heading, source, edits)
        try:
            return game.read_all(tree.nodes, warn)
        finally:
            edits = game.edits

    def games() -> Iterator[Callable[[], Record]]:
        for count, (line, tree) in enumerate(game_trees(text, source)):
            check_room(count, source, line)
            yield partial(read, tree)

    return list(salvaged(games(), warn))


def sgf_text(records: Iterable[Record]) -> str:
    return "".join(f"{tree_text(main_line_of(record)[0])}\n" for record in records)


def main_line_of(record: Record) -> tuple[list[Node], list[Node]]:
    """All its nodes, and those of its moves. A first stone that its file set up has no node."""
    nodes, moves, count = _filed_nodes(record) if record.sgf else ([Node()], [], 0)
    if count is None:
        count = len(record.moves)
    elif not count and isinstance(record, Puzzle):
        _set_up(nodes[0], record)
    for index, point in enumerate(record.moves[count:], count):
        node = move_node(first_mover_of(record) + index, point)
        if index < record.opening:
            node.put("C", OPENING_MOVE)
        nodes.append(node)
        moves.append(node)
    write_heading(nodes, record)
    return nodes, moves


def first_mover_of(record: Record) -> Colour:
    return record.first_mover if isinstance(record, Puzzle) else Colour.BLACK


def _filed_nodes(record: Record) -> tuple[list[Node], list[Node], int | None]:
    """Its file's nodes for as long as they agree with it, and those among them that are moves.

    Last comes the count of its moves that they hold, or None if they are the whole of it.
    """
    _, tree = next(game_trees(record.sgf, "sgf"), (0, NotationError("sgf: holds no game")))
    if isinstance(tree, NotationError):
        raise tree
    nodes = list(_one_move_each(tree.nodes))
    game = MainLine(read_heading(nodes, "sgf", record.rule, record.size, no_warning), "sgf")
    try:
        filed, is_sound = game.read_all(nodes, no_warning), True
    except BadMoveError as error:
        filed, is_sound = error.record, False
    if _start_of(filed) == _start_of(record):
        if is_sound and filed.moves == record.moves:
            return nodes, game.nodes, None
        count = len(list(takewhile(bool, map(eq, filed.moves, record.moves))))
        set_up = 0 if isinstance(filed, Puzzle) else len(game.stones)
        if moves := game.nodes[: max(count - set_up, 0)]:
            return nodes[: nodes.index(moves[-1]) + 1], moves, count
    nodes[0].drop([*EDITS, "PL"])
    return nodes[:1], [], 0


def _start_of(record: Record) -> object:
    return record.size, isinstance(record, Puzzle) and (set(record.stones), record.first_mover)


def _one_move_each(nodes: list[Node]) -> Iterator[Node]:
    """And none in the root, so that the game and each move can have a comment of their own."""
    for node in nodes:
        moves = [Property(name, [at]) for name, values, _ in node.named(COLOURS) for at in values]
        if node is nodes[0] and moves:
            comments = node.named(["C"])
            node.drop([*COLOURS, "C"])
            yield node
            node = Node([moves[0], *comments])
        elif len(moves) > 1:
            node.drop(COLOURS)
            node.properties.append(moves[0])
        yield node
        yield from (Node([move]) for move in moves[1:])


def _set_up(root: Node, puzzle: Puzzle) -> None:
    for letter, colour in COLOURS.items():
        if points := [point for point, owner in puzzle.stones if owner is colour]:
            root.put(f"A{letter}", *map(letters_of, points))
    root.put("PL", "BW"[puzzle.first_mover])
