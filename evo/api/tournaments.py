"""Playing a tournament."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from evo.api.matches import PlayerLike, name_or_player, open_arena, player
from evo.arena.saving import games_destination, hand_over
from evo.arena.tournaments import Tournament, play_tournament, schedule
from evo.errors import SettingError, whole_number
from evo.players.player import Player
from evo.report.crosstable import plot_tournament
from evo.roster import BUILT_IN, ENGINE_PREFIX, game_for, split_budget
from evo.runs.run import Run
from evo.runs.sampling import evenly
from evo.system.destinations import PLOT, destination
from evo.system.files import FileName, user_path

LONE_RUN_CHAMPIONS = 6


def tournament(
    *players: PlayerLike,
    games: int = 100,
    gauntlet: bool = False,
    champions: int | None = None,
    size: int | None = None,
    rule: str | None = None,
    openings: FileName | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    save: FileName | None = None,
    plot: FileName | None = None,
    force: bool = False,
    on_progress: Callable[[float, str], object] | None = None,
    on_result: Callable[[Tournament], object] | None = None,
) -> Tournament:
    """Play `games` games between every two players, or with `gauntlet` the first and each other.

    With `champions`, each run among the players enters that many of its champions, from its first
    to its last. A run that is the only player does so anyway. Ratings put the first player at 0.
    The other keywords are as in `match`.
    """
    names, games = tuple(map(name_or_player, players)), whole_number("games", games)
    size, rule = game_for(names, size, rule)
    if champions is None and len(names) == 1 and _is_run(names[0]):
        champions = LONE_RUN_CHAMPIONS
    if champions is not None:
        names = _with_champions(names, whole_number("champions", champions))
    entrants = [player(name, rule) for name in names]
    pairs = schedule(entrants, games, gauntlet)
    path = None if save is None else games_destination(save, games * len(pairs), force, [openings])
    picture = None if plot is None else destination(plot, PLOT, force)
    keep = partial(hand_over, save=path, force=force, on_result=on_result)
    with open_arena(entrants, size, rule, openings, seed, workers, scheduler) as arena:
        result = play_tournament(arena, entrants, pairs, games, on_progress, keep)
    if picture is not None:
        plot_tournament(result, picture)
    return result


def _is_run(entry: str | Player) -> bool:
    if isinstance(entry, Player) or entry.startswith(ENGINE_PREFIX):
        return False
    name, _ = split_budget(entry)
    is_stored = user_path(name).is_dir() or name.lower().endswith(".zip")
    return is_stored and name.lower() not in ("", *BUILT_IN)


def _with_champions(players: tuple[str | Player, ...], count: int) -> tuple[str | Player, ...]:
    if count < 2:
        raise SettingError(f"champions must be 2 or more, not {count}")
    if not any(map(_is_run, players)):
        raise SettingError("champions needs a run's folder among the players")
    entries: list[str | Player] = []
    for entry in players:
        entries += _champions_of(str(entry), count) if _is_run(entry) else [entry]
    if len(entries) == 1:
        raise SettingError(f"{players[0]} has had only one champion; train it further")
    return tuple(entries)


def _champions_of(text: str, most: int) -> list[str]:
    """Spread evenly over the promotions, since the generations between them share a champion."""
    folder, budget = split_budget(text)
    crowned = Run(folder).kept_champions
    limits = f",{budget}" if str(budget) else ""
    return [f"{Path(folder)}@{generation}{limits}" for generation in evenly(crowned, most)]
