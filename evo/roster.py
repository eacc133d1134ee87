"""Turning a name such as `tg3`, `champion,ms=200` or `populations/default@40` into a player."""

import re
from pathlib import Path

from evo.board.rules import Rule
from evo.errors import SettingError
from evo.genome.layout import Genes, unevolved
from evo.genome.storage import read_genome
from evo.players.agent import Agent
from evo.players.chance import RandomPlayer
from evo.players.player import Player
from evo.players.tg import LEVELS, TgBot
from evo.search.budget import LIMITS, Budget

BOTS = {f"tg{level}": level for level in LEVELS}
BUILT_IN = (*BOTS, "random", "unevolved", "champion")
ENGINE_PREFIX = "engine:"
CHAMPIONS = Path(__file__).with_name("champions")

_LAST_LIMIT = re.compile(r"(.*),\s*(\w+)\s*=\s*([^,/\\]*)", re.DOTALL)


def player_named(text: str, rule: Rule = Rule.FREESTYLE, budget: Budget | None = None) -> Player:
    """`rule` picks among the shipped champions; `budget` applies unless the text gives one."""
    name, own_budget = split_budget(text)
    if name.startswith(ENGINE_PREFIX):
        from evo.players.engine import Engine

        return Engine(name.removeprefix(ENGINE_PREFIX), own_budget, name=text)
    if name.lower() in (*BOTS, "random"):
        if own_budget:
            raise SettingError(f"{name} does not search, so it takes no budget")
        return TgBot(BOTS[name.lower()]) if name.lower() in BOTS else RandomPlayer()
    return Agent(genes_named(name, rule), own_budget or budget, name=text)


def genes_named(name: str, rule: Rule = Rule.FREESTYLE) -> Genes:
    """The genome behind `unevolved`, `champion`, `RUN`, `RUN@GENERATION` or a `.json` file."""
    if name.lower() in ("unevolved", "champion"):
        return unevolved()
    if name.lower().endswith(".json"):
        return read_genome(Path(name))
    raise SettingError(f"no player {name!r}")


def split_budget(text: str) -> tuple[str, Budget]:
    """Part `champion,depth=4,ms=200` into a name and a budget, which may be empty."""
    limits: dict[str, int] = {}
    while found := _LAST_LIMIT.fullmatch(text):
        text, limit, amount = found[1], found[2].lower(), found[3].strip()
        if limit not in LIMITS:
            raise SettingError(f"unknown budget {limit!r}; choose from {', '.join(LIMITS)}")
        if limit in limits or not re.fullmatch("[0-9]{1,15}", amount):
            raise SettingError(f"{limit} needs one whole number, not {amount!r}")
        limits[limit] = int(amount)
    return text.strip(), Budget(**limits)
