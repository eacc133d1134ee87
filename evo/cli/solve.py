"""`evo-gomoku solve`: prove a forced win for the side to move, and print its line."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from evo.cli.options import AsJson
from evo.cli.output import print_json
from evo.cli.position import (
    BlackStones,
    Encoding,
    GameNumber,
    MoveNumber,
    Pos,
    PositionRule,
    PositionSize,
    RecordFile,
    RowOrder,
    ToMove,
    WhiteStones,
    read_position,
)
from evo.errors import IllegalMoveError
from evo.records.decoding import DEFAULT_ENCODING
from evo.records.rows import Rows

if TYPE_CHECKING:
    from evo.cli.board_view import BoardView
    from evo.search.solver import Solution

DEFAULT_MS = 10_000


def solve(
    file: RecordFile = None,
    pos: Pos = None,
    black: BlackStones = None,
    white: WhiteStones = None,
    to_move: ToMove = None,
    size: PositionSize = None,
    rule: PositionRule = None,
    game: GameNumber = None,
    move: MoveNumber = None,
    ms: Annotated[
        int | None,
        Option(help=f"Give up after this long.  [default: {DEFAULT_MS}, or none with --nodes]"),
    ] = None,
    nodes: Annotated[
        int | None, Option(help="Give up after this many nodes, alike on every machine.")
    ] = None,
    fours_only: Annotated[bool, Option("--fours-only", help="Try no threes.")] = False,
    as_json: AsJson = False,
    encoding: Encoding = DEFAULT_ENCODING,
    rows: RowOrder = Rows.DOWN,
) -> None:
    """Prove a forced win for the side to move, by fours or by fours and threes."""
    from evo.cli.board_view import BoardView
    from evo.search import solver

    board = read_position(file, pos, black, white, to_move, size, rule, game, move, encoding, rows)
    view = BoardView(board, rows)
    if board.outcome is not None:
        raise IllegalMoveError(
            f"the game is over: {view.verdict()}; for earlier positions, use --move"
        )
    if ms is None and nodes is None:
        ms = DEFAULT_MS
    solution = solver.solve(board, ms, nodes, threes=not fours_only)
    if as_json:
        line = view.names(solution.line)
        print_json(solution._asdict() | {"line": line, "to_move": str(board.to_move)})
    else:
        _print_solution(view, solution, fours_only)


def _print_solution(view: "BoardView", solution: "Solution", fours_only: bool) -> None:
    board = view.board
    attacker = str(board.to_move).capitalize()
    means = "fours" if fours_only or solution.by_fours else "fours and threes"
    print(view.diagram(), end="\n\n")
    if solution.win is None:
        print(f"Undecided after {solution.nodes:,} nodes. Allow more with --ms or --nodes.")
    elif not solution.win:
        print(f"{attacker} has no win by {means}. A quieter win may still exist.")
    else:
        print(f"{attacker} wins by {means}:", *view.names(solution.line))
        for point in solution.line:
            board.play(point)
        print(f"At the end of the line, {view.verdict()}.")
