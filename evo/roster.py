"""Turning a name such as `tg3`, `champion,ms=200` or `populations/default@40` into a player."""

import logging
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evo.board.rules import DEFAULT_SIZE, Rule, check_size
from evo.errors import SettingError, whole_number, without_password
from evo.genome.genome import Genome
from evo.genome.layout import unevolved
from evo.genome.storage import read_genome
from evo.players.agent import Agent
from evo.players.levels import SKILLS, Level
from evo.players.player import Player
from evo.players.random_player import RandomPlayer
from evo.players.tg import LEVELS, TgBot
from evo.search.budget import LIMITS, Budget
from evo.system.files import user_path

if TYPE_CHECKING:
    from evo.runs.run import Run

BOTS = {f"tg{level}": level for level in LEVELS}
SHIPPED = {
    "champion": "champion4-{rule}.json",
    "evolved": "evolved-{rule}.json",  # a table with a hidden layer, which no gradient has touched
    "champion1": "champion1-{rule}.json",  # a table
    "champion2": "champion2-{rule}.json",  # a learner of two processor-hours
    "champion3": "champion3-{rule}.json",  # and one of nearly five
}
BUILT_IN = (*BOTS, "random", "unevolved", *SHIPPED, *SKILLS)
ENGINE_PREFIX = "engine:"
CHAMPIONS = Path(__file__).with_name("champions")

_LAST_LIMIT = re.compile(r"(.*),\s*(\w+)\s*=\s*([^,/\\]*)", re.DOTALL)
_MEMBER = re.compile(
    "(.+?)(?:@([0-9]{1,15}))?(?::(centre|center|best))?", re.DOTALL | re.IGNORECASE
)

log = logging.getLogger(__name__)


def player_named(text: str, rule: Rule = Rule.FREESTYLE, budget: Budget | None = None) -> Player:
    """`rule` picks among the shipped champions; `budget` applies unless the text gives one."""
    name, own_budget = split_budget(text)
    if name.startswith(ENGINE_PREFIX):
        from evo.players.engine import Engine

        return Engine(name.removeprefix(ENGINE_PREFIX), own_budget, name=text)
    if name.lower() in (*BOTS, "random"):
        _point_out_clash(name)
        if own_budget or own_budget.threads:
            raise SettingError(f"{name} does not search, so it takes no budget")
        return TgBot(BOTS[name.lower()]) if name.lower() in BOTS else RandomPlayer()
    if name.lower() in SKILLS:
        _point_out_clash(name)
        if own_budget or own_budget.threads:
            raise SettingError(f"{name} has a budget of its own, so it takes no other")
        return Level(name.lower(), genome_named("champion1", rule))
    genome, shown = genome_named(name, rule), without_password(text)
    return Agent(genome, own_budget or budget, name=shown, threads=own_budget.threads)


def game_for(
    players: Iterable[str | Player], size: int | None = None, rule: str | None = None
) -> tuple[int, Rule]:
    """The size and rule to play: as given, or else what these players were trained for."""
    game: dict[str, Any] = {"size": size, "rule": rule}
    unsettled = [key for key, given in game.items() if given is None]
    trained = [(each, _trained_for(each)) for each in players if unsettled]
    disputes = []
    for key in unsettled:
        claims = {facts[key]: getattr(who, "name", who) for who, facts in trained if key in facts}
        game[key] = next(iter(claims), {"size": DEFAULT_SIZE, "rule": Rule.FREESTYLE}[key])
        if len(claims) > 1:
            disputes.append(" or ".join(f"--{key} {it} ({who})" for it, who in claims.items()))
    if disputes:
        choices = ", and ".join(disputes)
        raise SettingError(f"the players were trained for different games; choose {choices}")
    check_size(size := whole_number("size", game["size"]))
    return size, Rule.named(game["rule"])


def _trained_for(player: str | Player) -> Mapping[str, Any]:
    """Its size and rule, as far as it states them. Built-in players are at home in any game."""
    if isinstance(player, Player):
        return player.genome.trained_for if isinstance(player, Agent) else {}
    name, _ = split_budget(player)
    if name.lower() in BUILT_IN or name.startswith(ENGINE_PREFIX):
        return {}
    return genome_named(name).trained_for if _is_genome_file(name) else _game_of(run_named(name)[0])


def _game_of(run: "Run") -> dict[str, Any]:
    return {"size": run.settings.size, "rule": run.settings.rule}


def opponent_named(text: str, rule: Rule) -> Player | Genome:
    """A player, or its genome if the text leaves the search budget open."""
    player = player_named(text, rule)
    return player.genome if isinstance(player, Agent) and not split_budget(text)[1] else player


def genome_named(name: str, rule: Rule = Rule.FREESTYLE) -> Genome:
    """The genome behind `unevolved`, a shipped champion, a `.json` file or a member of a run."""
    _point_out_clash(name)
    if name.lower() == "unevolved":
        return Genome(unevolved())
    if name.lower() in SHIPPED:
        shipped = read_genome(CHAMPIONS / SHIPPED[name.lower()].format(rule=rule))
        return replace(shipped, trained_for={})
    if _is_genome_file(name):
        return read_genome(Path(name))
    run, generation = run_named(name)
    match _split_member(name)[2]:
        case "centre" | "center":
            genome = run.centre_genome(generation)
        case "best":
            genome = run.best_genome(generation)
        case _:
            genome = run.champion(generation)
    return replace(genome, trained_for=_game_of(run))


def population_named(name: str) -> tuple["Run | None", int, bool]:
    """The run behind a name, if any, its generation, and whether the name means all its members."""
    if name.lower() in BUILT_IN or _is_genome_file(name):
        return None, 0, False
    run, generation = run_named(name)
    return run, run.generation if generation is None else generation, not _split_member(name)[2]


def run_named(name: str) -> tuple["Run", int | None]:
    """The run in `RUN` or `RUN@GENERATION`, and the generation if there is one."""
    # These are slow to import, and the shipped players do without them.
    from evo.runs.places import is_url
    from evo.runs.run import Run

    if name.lower() in BUILT_IN or name.startswith(ENGINE_PREFIX):
        raise SettingError(f"{name} has no genome")
    folder, generation, _ = _split_member(name)
    if not name or not (folder.exists() or is_url(folder)):
        names = ", ".join(each for each in BUILT_IN if each not in SKILLS)
        raise SettingError(
            f"no player or run {name!r}; use {names}, level1 to level10, RUN, RUN@GENERATION, "
            "RUN@GENERATION:centre, RUN@GENERATION:best, GENOME.json or engine:COMMAND"
        )
    return Run(folder), generation


def name_of(path: str | os.PathLike[str]) -> str:
    """The name under which a run or a genome file plays, even if a built-in player shares it."""
    name = os.fspath(path)
    is_taken = name.lower() in BUILT_IN or name.startswith((ENGINE_PREFIX, "-", "~"))
    return f".{os.sep}{name}" if is_taken and _exists(f".{os.sep}{name}") else name


def _point_out_clash(name: str) -> None:
    if name.lower() in BUILT_IN and _exists(f"{name}/run.json"):
        log.warning("Warning: %s is the built-in player. For the run, say %s.", name, name_of(name))


def _split_member(name: str) -> tuple[Path, int | None, str]:
    """`RUN@40:centre` in its three parts. A folder whose own name looks like that is left whole."""
    found = _MEMBER.fullmatch(name)
    if not found or _exists(name):
        return user_path(name), None, ""
    folder, generation, member = found.groups("")
    if generation and _exists(whole := f"{folder}@{generation}"):
        folder, generation = whole, ""
    return user_path(folder), int(generation) if generation else None, member.lower()


def _exists(name: str) -> bool:
    # Unlike `Path`, these do not raise for text that is too long or too odd to be a path.
    return os.path.exists(os.path.expanduser(name))  # noqa: PTH110, PTH111


def _is_genome_file(name: str) -> bool:
    return name.lower().endswith(".json") and not Path(name).is_dir()


def _is_stored(name: str) -> bool:
    """Whether it names a file or a run, as `lr=0.1,seed=2@40` may."""
    found = _MEMBER.fullmatch(name)
    return _exists(name) or bool(found and _exists(found[1]))


def split_budget(text: str) -> tuple[str, Budget]:
    """Part `champion,depth=4,ms=200` into a name and a budget, which may be empty."""
    limits: dict[str, int] = {}
    while (found := _LAST_LIMIT.fullmatch(text)) and not _is_stored(text):
        text, limit, amount = found[1], found[2].lower(), found[3].strip()
        if limit not in LIMITS:
            raise SettingError(f"unknown budget {limit!r}; choose from {', '.join(LIMITS)}")
        if limit in limits:
            raise SettingError(f"{limit} is given twice")
        if not re.fullmatch("[0-9]{1,15}", amount):
            raise SettingError(f"{limit} needs one whole number, not {amount!r}")
        limits[limit] = int(amount)
    return text.strip(), Budget(**limits)
