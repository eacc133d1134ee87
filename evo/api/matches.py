"""Playing a match."""

import logging
import os
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from evo.arena.books import book
from evo.arena.games import warm_up
from evo.arena.matches import Arena, Match
from evo.arena.openings import Purpose
from evo.arena.ratings import Sprt
from evo.arena.saving import games_destination, hand_over, insist
from evo.arena.swap2 import Swap2Arena
from evo.board.rules import Rule
from evo.errors import SettingError, whole_number
from evo.players.agent import Agent, HasChampion
from evo.players.player import Player
from evo.records.openings import read_openings
from evo.roster import game_for, genome_named, name_of, player_named
from evo.search.budget import Budget
from evo.system.files import FileName, user_path
from evo.system.machine import usable_cores
from evo.workers import start_workers

PlayerLike = str | os.PathLike[str] | Player  # a Run is a path

FEW_GAMES = 100  # quick players finish this many before worker processes could start

log = logging.getLogger(__name__)


def player(name: PlayerLike, rule: str = Rule.FREESTYLE) -> Player:
    """The player that a name such as `tg3` or `champion,ms=200` stands for."""
    entry = name_or_player(name)
    return player_named(entry, Rule.named(rule)) if isinstance(entry, str) else entry


def name_or_player(entry: PlayerLike) -> str | Player:
    if isinstance(entry, HasChampion) and getattr(entry, "model", None):  # no name can carry it
        return Agent(entry, name=str(getattr(entry, "folder", "")))
    if isinstance(entry, os.PathLike):
        return name_of(entry)
    if not isinstance(entry, str | Player):
        raise SettingError(
            "a player must be a name, a path, a Run or an instance of evo.Player, such as "
            f"evo.Agent(genes), not {type(entry).__name__}"
        )
    return entry


def match(
    first: PlayerLike,
    second: PlayerLike,
    games: int = 100,
    *,
    size: int | None = None,
    rule: str | None = None,
    openings: FileName | None = None,
    swap2: bool = False,
    seed: int = 0,
    sprt: Sprt | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    save: FileName | None = None,
    force: bool = False,
    on_progress: Callable[[Match], object] | None = None,
    on_result: Callable[[Match], object] | None = None,
) -> Match:
    """Play each opening with both colours, for `games` games or until `sprt` has its answer.

    `size` and `rule` are those that the players were trained for, or else 15 and freestyle.
    With `swap2` the players make their own openings, and take the first seat in turn.
    If Ctrl-C or an error ends it early, the games so far still go to `on_result` and to `save`.
    Only `force` lets `save` replace a file.
    """
    if swap2 and openings is not None:
        raise SettingError("under Swap2 the players make the openings, so give no file of them")
    size, rule = game_for(map(name_or_player, (first, second)), size, rule)
    players, games = (player(first, rule), player(second, rule)), whole_number("games", games)
    if workers is None and games <= FEW_GAMES and not any(each.is_slow for each in players):
        workers = 1
    path = None if save is None else games_destination(save, games, force, [openings])
    so_far: Match | None = None

    def follow(match: Match) -> None:
        nonlocal so_far
        so_far = match
        if on_progress:
            on_progress(match)

    try:
        with open_arena(players, size, rule, openings, seed, workers, scheduler, swap2) as arena:
            so_far = arena.match(*players, games, sprt, follow)
    finally:
        if so_far:
            insist(partial(hand_over, so_far, path, force, on_result))
    return so_far


@contextmanager
def open_arena(
    players: Sequence[Player],
    size: int,
    rule: Rule,
    openings: FileName | None,
    seed: int,
    workers: int | None,
    scheduler: str | None,
    swap2: bool = False,
) -> Iterator[Arena]:
    """An arena ready for these players. A seed other than 0 shuffles the evaluation book."""
    seed = whole_number("seed", seed)
    chosen = None if openings is None else read_openings(user_path(openings), size, rule)
    with start_workers(_beside_threads(players, workers, scheduler), scheduler) as pool:
        if swap2:
            adviser = Agent(genome_named("champion", rule))
            pool.prepare(partial(warm_up, adviser, *players))
            yield Swap2Arena(size, rule, [()], pool, seed, adviser=adviser)
            return
        pool.prepare(partial(warm_up, *players))
        if chosen is None:
            chosen = list(book(size, rule, Purpose.EVALUATION))
            if seed:
                random.Random(seed).shuffle(chosen)
        yield Arena(size, rule, chosen, pool, seed)


def _beside_threads(
    players: Sequence[Player], workers: int | None, scheduler: str | None
) -> int | None:
    """No more workers than leave a core for each thread of their players."""
    budgets = [each.budget for each in players if isinstance(each.budget, Budget)]
    threads = max((budget.threads or 1 for budget in budgets), default=1)
    if threads == 1:
        return workers
    if scheduler is not None:
        raise SettingError("a Dask worker has one core for a game, so its players take no threads")
    cores = usable_cores()
    room = max(cores // threads, 1)
    if threads > cores:
        log.warning("Warning: there are cores for only %d of the %d threads.", cores, threads)
    elif workers is not None and whole_number("workers", workers) > room:
        log.warning("Warning: with %d threads each, only %d of the workers start.", threads, room)
    return room if workers is None else min(workers, room)
