"""`evo-gomoku play`: a game against any player, in the terminal."""

import random
from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from evo.board.rules import Colour
from evo.cli.options import PLAYER_HELP, Force, PlayersRule, PlayersSize
from evo.cli.position import RowOrder, Side
from evo.records.rows import Rows

DEFAULT_MS = 500


def play(
    player: Annotated[str, Argument(metavar="PLAYER", help=PLAYER_HELP)] = "champion",
    colour: Annotated[
        Side, Option("--as", case_sensitive=False, help="Your colour. Black moves first.")
    ] = Side.BLACK,
    size: PlayersSize = None,
    rule: PlayersRule = None,
    seed: Annotated[
        int | None, Option(min=0, help="Fixes the moves of a level or random, and Swap2 offers.")
    ] = None,
    save: Annotated[
        Path | None, Option(metavar="FILE.sgf", help="Save the game when it ends, or you do.")
    ] = None,
    force: Force = False,
    rows: RowOrder = Rows.DOWN,
    swap2: Annotated[
        bool, Option("--swap2", help="Open by Swap2. You place three stones, unless --as white.")
    ] = False,
) -> None:
    """Play a game in the terminal."""
    from evo.arena.saving import games_destination, save_games
    from evo.board.board import Board
    from evo.cli.terminal_game import TerminalGame
    from evo.cli.terminal_swap2 import Swap2Game
    from evo.roster import game_for, player_named
    from evo.search.budget import Budget

    if save:
        save = games_destination(save, 1, force)
    size, rule = game_for([player], size, rule)
    budget = Budget(ms=DEFAULT_MS)
    with closing(player_named(player, rule, budget)) as opponent:
        seed = random.getrandbits(31) if seed is None else seed
        kind = Swap2Game if swap2 else TerminalGame
        game = kind(Board(size, rule), Colour[colour.name], opponent, budget, seed, rows)
        try:
            game.play()
        finally:
            if save and game.board.moves:
                save_games(save, [game.record()], force or save in game.saved, rows)
                print(f"Saved {save}.")
