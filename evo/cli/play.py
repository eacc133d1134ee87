"""`evo-gomoku play`: a game against any player, in the terminal."""

import random
from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from evo.board.rules import DEFAULT_SIZE, Colour, Rule
from evo.cli.options import PLAYER_HELP, RuleName, Size
from evo.cli.position import RowOrder, Side
from evo.records.rows import Rows

DEFAULT_MS = 500


def play(
    player: Annotated[str, Argument(metavar="PLAYER", help=PLAYER_HELP)] = "champion",
    colour: Annotated[
        Side, Option("--as", case_sensitive=False, help="Your colour. Black moves first.")
    ] = Side.BLACK,
    size: Size = DEFAULT_SIZE,
    rule: RuleName = Rule.FREESTYLE,
    seed: Annotated[
        int | None, Option(min=0, help="Fixes the moves of a level or random, and Swap2 offers.")
    ] = None,
    save: Annotated[
        Path | None, Option(metavar="FILE.sgf", help="Save the game when it ends, or you do.")
    ] = None,
    rows: RowOrder = Rows.DOWN,
    swap2: Annotated[
        bool, Option("--swap2", help="Open by Swap2. You place three stones, unless --as white.")
    ] = False,
) -> None:
    """Play a game in the terminal."""
    from evo.board.board import Board
    from evo.cli.terminal_game import TerminalGame, check_new_file
    from evo.cli.terminal_swap2 import Swap2Game
    from evo.roster import player_named
    from evo.search.budget import Budget

    if save:
        check_new_file(save)
    budget = Budget(ms=DEFAULT_MS)
    with closing(player_named(player, rule, budget)) as opponent:
        seed = random.getrandbits(31) if seed is None else seed
        kind = Swap2Game if swap2 else TerminalGame
        game = kind(Board(size, rule), Colour[colour.name], opponent, budget, seed, rows)
        try:
            game.play()
        finally:
            if save and game.board.moves:
                game.save(save)
