"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from evo.board.rules import DEFAULT_SIZE, MAX_SIZE, MIN_SIZE, Rule

PLAYER_HELP = (
    "level1 to level10, tg1, tg2, tg3, random, unevolved, evolved, champion, champion1 to "
    "champion3, RUN, RUN@GENERATION, GENOME.json or engine:COMMAND. "
    "A budget may follow: champion,depth=4 or ,nodes=5000 or ,ms=200, and ,threads=4."
)


def size_option(default: str) -> Any:
    text = f"The board's width and height.  [default: {default}, or {DEFAULT_SIZE}]"
    return Option(min=MIN_SIZE, max=MAX_SIZE, help=text)


def rule_option(default: str) -> Any:
    text = f"What counts as a win.  [default: {default}, or freestyle]"
    return Option(case_sensitive=False, help=text)


SIZE, RULE = size_option("a trained player's"), rule_option("a trained player's")

PlayersSize = Annotated[int | None, SIZE]
PlayersRule = Annotated[Rule | None, RULE]

AsJson = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Seed = Annotated[int, Option(min=0, help="Fixes every random choice.")]
Workers = Annotated[int | None, Option(min=1, help="Processes to use.  [default: one a core]")]
Scheduler = Annotated[
    str | None,
    Option(
        "--scheduler",
        "--scheduler-file",
        metavar="ADDRESS",
        help="Play on this Dask scheduler's workers. Its .json file serves for its address.",
    ),
]
OpeningsFile = Annotated[
    Path | None,
    Option(metavar="FILE", help="Openings to play in order.  [default: the evaluation book]"),
]
Force = Annotated[bool, Option("--force", help="Replace a file that exists, whatever it holds.")]
SaveFile = Annotated[Path | None, Option(metavar="FILE.sgf", help="Save the games.")]


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print("evo-gomoku", version("evo-gomoku"))
        raise Exit


def before_any_command(
    _: Annotated[
        bool, Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass
