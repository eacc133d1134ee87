"""The name under which a run's games are stored. Two runs never share one, even in one folder."""

import logging
import sqlite3
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from evo.errors import RunError
from evo.testbed import store
from evo.testbed.sources import Entry
from evo.testbed.trials import Trial, TrialGame

UNEVOLVED = "unevolved"  # the start of a run that was given none

CHAMPIONS = "SELECT generation, fingerprint FROM champions WHERE run = ?"
HELD_GAMES = """
SELECT identity, digest, nodes, generation FROM games
WHERE origin = 'run' AND iif(learner = 'black', black, white) = ?
"""

log = logging.getLogger(__name__)


def enrol(trial: Trial, games: Sequence[TrialGame], path: Path) -> list[Entry]:
    """Note the run and its champions in the database, and give their games under its name there."""
    with store.writing(path) as db:
        folders = dict(db.execute("SELECT name, source FROM runs").fetchall())
        names = _names(trial, folders)
        name = usual = next(names)
        while name in folders and not _goes_on(db, trial, games, name):
            name = next(names)
        if name != usual and name not in folders:
            log.warning("The database holds another %s, so this one is %s.", usual, name)
        db.execute(
            "INSERT INTO runs VALUES (?, ?, ?) "
            "ON CONFLICT (name) DO UPDATE SET start = excluded.start",
            (name, trial.source, trial.run.settings.start or UNEVOLVED),
        )
        db.executemany(
            "INSERT OR IGNORE INTO champions VALUES (?, ?, ?)",
            [(name, at, trial.fingerprint(genome)) for at, genome in trial.champions.items()],
        )
    return [game.entry_for(name) for game in games]


def _names(trial: Trial, folders: dict[str, str]) -> Iterator[str]:
    """The run's own, or its whole path where another folder has that; and then with numbers."""
    budget = f",{trial.budget}" if trial.budget else ""
    is_free = folders.get(trial.run.name + budget, trial.source) == trial.source
    stem = trial.run.name if is_free else trial.source
    for number in count(1):
        name = stem + f" ({number})" * (number > 1) + budget
        if folders.get(name, trial.source) == trial.source:
            yield name


def _goes_on(db: sqlite3.Connection, trial: Trial, games: Sequence[TrialGame], name: str) -> bool:
    """Are the champions that are held under `name` this run's, and do they play as they did?"""
    noted = dict(db.execute(CHAMPIONS, (name,)).fetchall())
    if not all(_has_champion(trial, *champion) for champion in noted.items()):
        return False
    held = db.execute(HELD_GAMES, (name,)).fetchall()
    played = {entry.identity: entry for entry in (game.entry_for(name) for game in games)}
    replayed = [row for row in held if row["identity"] in played]
    if any(row["digest"] != played[row["identity"]].digest(row["nodes"]) for row in replayed):
        return False
    # Version 2 noted no champions, so only their games can vouch for them.
    vouched = {*noted, *(row["generation"] for row in replayed)}
    return all(row["generation"] in vouched for row in held)


def _has_champion(trial: Trial, generation: int, fingerprint: str) -> bool:
    try:
        return trial.fingerprint(trial.run.champion(generation)) == fingerprint
    except RunError:  # the run is shorter, or that champion is lost
        return False
