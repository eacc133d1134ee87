"""`evo-gomoku openings`"""

from itertools import islice
from typing import Annotated, Literal

from typer import Argument, Option

from evo.cli import options
from evo.errors import SettingError


def openings(
    count: Annotated[int, Argument(min=1, max=1_000_000, help="How many to generate.")],
    purpose: Annotated[
        Literal["training", "evaluation"], Option(help="The two never share an opening.")
    ] = "evaluation",
    fewest_stones: int = 3,
    most_stones: int = 7,
    border: Annotated[int, Option(min=0, help="Lines at the edge that stay empty.")] = 1,
    judge: Annotated[str, Option(help="The agent that tests balance.")] = "champion,nodes=10000",
    margin: Annotated[int, Option(min=0, help="The largest score that is balanced.")] = 60,
    size: options.PlayersSize = None,
    rule: options.PlayersRule = None,
    seed: options.Seed = 0,
) -> None:
    """Print distinct, balanced openings with no ready threat, one a line."""
    from evo.arena.openings import Constraints, OpeningGenerator, Purpose
    from evo.players.agent import Agent
    from evo.records.openings import format_offsets
    from evo.roster import game_for, player_named

    size, rule = game_for([judge], size, rule)
    agent = player_named(judge, rule)
    if not isinstance(agent, Agent):
        raise SettingError(f"the judge must be an agent, and {judge} is not")
    constraints = Constraints(fewest_stones, most_stones, border, margin=margin)
    generator = OpeningGenerator(size, rule, Purpose(purpose), constraints, agent.searcher, seed)
    found = 0
    for opening in islice(generator, count):
        print(format_offsets(opening, size))
        found += 1
    if found < count:
        raise SettingError(f"only {found} openings meet these constraints")
