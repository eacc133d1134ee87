"""`evo-gomoku analyze`: the best moves of a position, and the points forbidden to Black."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

from typer import Option

from evo.cli.options import PLAYER_HELP, AsJson, Seed
from evo.cli.output import print_json, print_table, table_text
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
from evo.cli.progress import live_text
from evo.cli.stopping import stoppable
from evo.errors import EvoError, IllegalMoveError
from evo.records.decoding import DEFAULT_ENCODING
from evo.records.rows import Rows

if TYPE_CHECKING:
    from evo.cli.board_view import BoardView
    from evo.players.player import Player, Thought

DEFAULT_NODES = 200_000  # for each move listed; nodes, unlike time, give the same answer anywhere
MAX_TOP = 9  # each is one digit on the board
HEADER = ("rank", "move", "chance", "score", "depth", "nodes", "line")


def analyze(
    file: RecordFile = None,
    pos: Pos = None,
    black: BlackStones = None,
    white: WhiteStones = None,
    to_move: ToMove = None,
    size: PositionSize = None,
    rule: PositionRule = None,
    game: GameNumber = None,
    move: MoveNumber = None,
    player: Annotated[str, Option(metavar="NAME", help=PLAYER_HELP)] = "champion",
    top: Annotated[int, Option(min=1, max=MAX_TOP, help="How many moves to list.")] = 5,
    infinite: Annotated[
        bool, Option("--infinite", help="Go on until Ctrl-C, in place of the usual budget.")
    ] = False,
    seed: Seed = 0,
    as_json: AsJson = False,
    encoding: Encoding = DEFAULT_ENCODING,
    rows: RowOrder = Rows.DOWN,
) -> None:
    """Find the best moves of a position, and the points forbidden to Black."""
    from evo.cli.board_view import BoardView
    from evo.roster import game_for, player_named
    from evo.search.budget import LIMITS, Budget

    position = file, pos, black, white, to_move, size, rule, game, move, encoding, rows
    board = read_position(*position, usual=game_for([player]))
    view = BoardView(board, rows)
    budget = Budget(ms=LIMITS["ms"]) if infinite else Budget(nodes=DEFAULT_NODES)
    choices: list[Thought] = []
    with closing(player_named(player, board.rule, budget)) as analyst:
        try:
            with stoppable():
                if not board.outcome:
                    _analyse(analyst, view, top, seed, choices)
        except SystemExit:
            if not choices:  # or else stopping is the way to ask for the result
                raise
    if not as_json:
        _print_analysis(view, choices, analyst)
        return
    print_json(
        {
            "move": view.name(choices[0].move) if choices else None,
            "forbidden": view.names(board.forbidden_points()),
            "best": [_facts(choice, view) for choice in choices],
            "to_move": None if board.outcome else str(board.to_move),
            "winner": board.outcome,
            "player": analyst.name,
        }
    )


def _analyse(
    player: "Player", view: "BoardView", top: int, seed: int, choices: list["Thought"]
) -> None:
    """Keep the best moves so far in `choices`, and on a terminal in a live table."""
    from evo.players.player import Forfeit

    def take(best: "Thought") -> None:
        choices[:] = best, *best.runners_up
        if best.depth is not None:
            show(table_text(HEADER, _rows(choices, view)))

    try:
        with live_text() as show:
            player.start(view.board, seed)
            take(player.think(view.board, runners_up=top - 1, on_depth=take))
        view.board.copy().play(choices[0].move)
    except (Forfeit, IllegalMoveError) as failure:
        raise EvoError(f"{player.name} gave no move: {failure}") from failure


def _facts(choice: "Thought", view: "BoardView") -> dict[str, object]:
    chance = choice.chance
    return {
        "move": view.name(choice.move),
        "score": choice.score,
        "plies_to_five": choice.plies_to_five,
        "depth": choice.depth,
        "nodes": choice.nodes,
        "chance": chance and round(chance, 3),
        "line": view.names(choice.line),
    }


def _print_analysis(view: "BoardView", choices: list["Thought"], analyst: "Player") -> None:
    ranks = {choice.move: str(rank) for rank, choice in enumerate(choices, 1)}
    print(view.diagram(ranks), end="\n\n")
    if not choices:
        print(f"The game is over: {view.verdict()}. For earlier positions, use --move.")
        return
    print(f"{view.verdict().capitalize()}; {analyst.name} plays {view.name(choices[0].move)}.")
    if forbidden := view.board.forbidden_points():
        print("Forbidden to Black:", *view.names(forbidden))
    if choices[0].depth is not None:
        print()
        print_table(HEADER, _rows(choices, view))


def _rows(choices: list["Thought"], view: "BoardView") -> Iterator[Sequence[object]]:
    from evo.players.chances import percent

    for rank, choice in enumerate(choices, 1):
        chance = "" if choice.chance is None else percent(choice.chance)
        effort, line = (choice.depth, f"{choice.nodes:,}"), " ".join(view.names(choice.line))
        yield rank, view.name(choice.move), chance, _score(choice), *effort, line


def _score(choice: "Thought") -> str:
    if (plies := choice.plies_to_five) is None:
        return f"{choice.score:+}"
    return f"wins in {plies}" if plies > 0 else f"loses in {-plies}"
