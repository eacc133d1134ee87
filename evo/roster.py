"""Turning a name such as `tg3`, `champion,ms=200` or `populations/default@40` into a player."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from evo.board.rules import Rule
from evo.errors import SettingError
from evo.genome.genome import Genome
from evo.genome.layout import FIRST_GENE, GENE_NAMES, Genes, unevolved
from evo.genome.storage import read_genome
from evo.players.agent import Agent
from evo.players.chance import RandomPlayer
from evo.players.player import Player
from evo.players.tg import LEVELS, TgBot
from evo.search.budget import LIMITS, Budget

if TYPE_CHECKING:
    from evo.runs.run import Run
    from evo.runs.settings import Settings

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
    return Agent(genome_named(name, rule), own_budget or budget, name=text)


def genome_named(name: str, rule: Rule = Rule.FREESTYLE) -> Genome:
    """The genome behind `unevolved`, `champion`, `RUN`, `RUN@GENERATION` or a `.json` file."""
    if name.lower() == "unevolved":
        return Genome(unevolved())
    if name.lower() == "champion":
        return read_genome(CHAMPIONS / f"{rule}.json")
    if _is_genome_file(name):
        return read_genome(Path(name).expanduser())
    run, generation = run_named(name)
    return run.champion_genome(generation)


def founders_named(name: str | None, settings: "Settings") -> Genes:
    """A new run's first population: another run's, fittest first, or copies of one genome."""
    if name is None:
        genomes = unevolved(settings.genome)[None]
    elif name.lower() in BUILT_IN or _is_genome_file(name):
        genomes = genome_named(name, settings.rule).genes[None]
    else:
        run, generation = run_named(name)
        checkpoint = run.latest if generation is None else run.checkpoint(generation)
        genomes = checkpoint.population.genes[np.argsort(-checkpoint.fitness, kind="stable")]
    missing = len(GENE_NAMES[settings.genome]) - genomes.shape[1]
    if missing < 0:
        raise SettingError(f'start {name!r} is a network, so it needs genome = "network"')
    # A table grows into a network whose hidden layer is still silent.
    genomes = np.pad(genomes, ((0, 0), (0, missing)), constant_values=FIRST_GENE)
    return genomes[np.arange(settings.population) % len(genomes)]


def run_named(name: str) -> tuple["Run", int | None]:
    """The run in `RUN` or `RUN@GENERATION`, and the generation if there is one."""
    from evo.runs.run import Run  # slow to import, and the shipped players do without it

    if name.lower() in BUILT_IN or name.startswith(ENGINE_PREFIX):
        raise SettingError(f"{name} has no genome")
    folder, generation = Path(name).expanduser(), None
    if not folder.is_dir() and (found := re.fullmatch("(.+)@([0-9]{1,15})", name)):
        folder, generation = Path(found[1]).expanduser(), int(found[2])
    if not name or not folder.exists():
        raise SettingError(
            f"no player or run {name!r}; use {', '.join(BUILT_IN)}, RUN, RUN@GENERATION, "
            "GENOME.json or engine:COMMAND"
        )
    return Run(folder), generation


def _is_genome_file(name: str) -> bool:
    return name.lower().endswith(".json") and not Path(name).is_dir()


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
