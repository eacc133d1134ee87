"""Analysing sessions, record files and runs into one database."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from evo.board.rules import DEFAULT_SIZE, Rule
from evo.errors import SettingError
from evo.records.formats import SUFFIXES
from evo.roster import split_budget
from evo.runs.layout import MANIFEST
from evo.runs.places import packed_run_at
from evo.system.files import user_path
from evo.testbed import store
from evo.testbed.analysis import Imported, import_games
from evo.testbed.archive import Session, copy_sessions, read_sessions
from evo.testbed.defaults import CHAMPIONS, GAMES, MAX_NODES, NODES, OPPONENTS
from evo.testbed.enrolment import enrol
from evo.testbed.sources import Entry, record_entries, record_files, session_entries
from evo.testbed.trials import Progress, Trial
from evo.workers import start_workers


def analyze(
    sources: Sequence[str | os.PathLike[str]],
    db: str | os.PathLike[str],
    *,
    rule: str | None = None,
    size: int = DEFAULT_SIZE,
    nodes: int = NODES,
    champions: int = CHAMPIONS,
    games: int = GAMES,
    opponents: Sequence[str] = OPPONENTS,
    workers: int | None = None,
    on_progress: Progress | None = None,
) -> Imported:
    """Analyse databases of sessions, record files, folders of them, and runs, into `db`.

    `rule` and `size` are for records, as in `read_records`. Of a run, at most `champions`
    champions each play `games` games against each opponent. Nothing is written unless every
    source can be read.
    """
    path = user_path(db)
    if not 1 <= nodes <= MAX_NODES:
        raise SettingError(f"nodes must be from 1 to {MAX_NODES:,}, not {nodes}")
    if champions < 1:
        raise SettingError(f"champions must be 1 or more, not {champions}")
    entries: list[Entry] = []
    trials: list[Trial] = []
    studies: list[tuple[Path, dict[str, Session]]] = []
    for source in (os.fspath(each) for each in sources):
        file = user_path(source)
        if _is_run(source):
            trials.append(Trial.of(source, champions, opponents))
        elif file.is_dir() or file.suffix.lower() in SUFFIXES:
            for each in record_files(file) if file.is_dir() else [file]:
                entries += record_entries(each, Rule.named(rule) if rule else None, size)
        else:
            with store.reading(file) as study:
                studies.append((file, read_sessions(study)))
    store.create(path)
    # Sessions are analysed from their copies, so that the results hold what they came from.
    subjects = {name for file, held in studies for name in copy_sessions(held, file, path)}
    entries += session_entries(path, subjects) if subjects else []
    with start_workers(workers, None) as pool:
        for trial in trials:
            entries += enrol(trial, list(trial.play(games, pool, on_progress)), path)
        return import_games(path, entries, nodes, pool, on_progress)


def _is_run(source: str) -> bool:
    path = user_path(source)
    if path.exists():
        return (path / MANIFEST).exists() or bool(packed_run_at(source))
    name = re.sub(r"@\d+$", "", split_budget(source)[0])
    if not (user_path(name).is_dir() or packed_run_at(name)):
        raise SettingError(f"{source}: no such file, folder or run")
    return True
