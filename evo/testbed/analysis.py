"""Running the scan-test and the key descriptor over games, into the tables of the analysis."""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from evo.board.board import Board
from evo.board.points import parse_points, point_name, point_names
from evo.board.rules import Rule
from evo.records.record import Record
from evo.testbed import store
from evo.testbed.fates import follow_keys
from evo.testbed.repeats import flag_repeats
from evo.testbed.scan import scan
from evo.testbed.sessions import MarkKind
from evo.testbed.sources import Entry, Origin
from evo.workers import Workers

BATCH_GAMES = 4  # to a task and to a transaction, which a live session may have to wait for

Row = dict[str, Any]


class Analysis(NamedTuple):
    game: Row
    moves: list[Row]
    keys: list[Row]
    marks: list[Row]


class Imported(NamedTuple):
    """Counts of games."""

    added: int
    updated: int  # they had grown since, or were analysed under another rule or node limit
    known: int


def import_games(
    path: Path,
    entries: Sequence[Entry],
    nodes: int,
    workers: Workers,
    on_progress: Callable[[float, str], object] | None = None,
) -> Imported:
    """Analyse the games that the database lacks. Each is stored whole or not at all."""
    with store.reading(path) as db:
        digests = dict(db.execute("SELECT identity, digest FROM games").fetchall())
    distinct: dict[str, Entry] = {}
    for entry in entries:
        distinct.setdefault(entry.identity, entry)
    due = [
        entry for entry in distinct.values() if digests.get(entry.identity) != entry.digest(nodes)
    ]
    if due:
        workers.prepare(_warm_up)
        batches = [due[first : first + BATCH_GAMES] for first in range(0, len(due), BATCH_GAMES)]
        with closing(workers.map(partial(_analyse_batch, nodes=nodes), batches)) as results:
            for done, analyses in enumerate(results, 1):
                with store.writing(path) as db:
                    for analysis in analyses:
                        _save(db, analysis)
                    flag_repeats(db, _subjects_of(analyses))
                if on_progress:
                    on_progress(done / len(batches), f"analysing {len(due):,} games")
    updated = sum(entry.identity in digests for entry in due)
    return Imported(len(due) - updated, updated, len(entries) - len(due))


def analyse(entry: Entry, nodes: int) -> Analysis:
    record = entry.record
    board = Board(record.size, record.rule or Rule.FREESTYLE, record.moves[: entry.opening])
    chosen = record.moves[entry.opening :]
    keys = [
        {
            "move": found.move,
            "colour": str(found.maker),
            "maker": (record.black, record.white)[found.maker],
            "kind": str(found.key.kind),
            "fate": found.fate,
            "threatened": found.threatened,
            "stage": found.stage,
            "point": point_name(found.key.point),
            "stones": " ".join(point_names(sorted(found.key.stones))),
            "form": found.key.form,
            "free_form": found.key.free_form,
        }
        for found in follow_keys(board, chosen, nodes)
    ]
    moves = []
    for number, point in enumerate(chosen, entry.opening + 1):
        measures, attention = scan(board, point)
        facts = {
            "number": number,
            "colour": str(board.to_move),
            "point": point_name(point),
            "latency_ms": entry.latencies[number - 1] if entry.latencies else None,
            "interrupted": number in entry.interrupted,
            **{str(kind): (number, kind) in entry.marks for kind in MarkKind},
        }
        moves.append(facts | measures._asdict() | attention._asdict())
        board.play(point)
    game = {
        "origin": entry.origin,
        "source": entry.source,
        "number": entry.number,
        "size": board.size,
        "rule": board.rule,
        "black": record.black,
        "white": record.white,
        "winner": board.outcome or record.result,
        "moves": len(record.moves),
        "opening": entry.opening,
        "learner": None if entry.learner is None else str(entry.learner),
        "level": entry.level,
        "generation": entry.generation,
        "nodes": nodes,
        "identity": entry.identity,
        "digest": entry.digest(nodes),
        "analysed": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
    }
    return Analysis(game, moves, keys, [mark._asdict() for mark in entry.marks])


def _analyse_batch(entries: Iterable[Entry], nodes: int) -> list[Analysis]:
    return [analyse(entry, nodes) for entry in entries]


def _warm_up() -> None:
    """Compile, or load from the cache, the kernels that an analysis needs."""
    analyse(Entry("", Origin.RECORD, "", 1, Record(tuple(parse_points("h8 a1")))), nodes=1)


def _subjects_of(analyses: Iterable[Analysis]) -> set[str]:
    games = (analysis.game for analysis in analyses)
    return {game[game["learner"]] for game in games if game["origin"] == Origin.SESSION}


def _save(db: sqlite3.Connection, analysis: Analysis) -> None:
    """A game that is analysed again keeps its id, and so its place in the order of play."""
    identity = (analysis.game["identity"],)
    old = db.execute("SELECT id FROM games WHERE identity = ?", identity).fetchone()
    db.execute("DELETE FROM games WHERE identity = ?", identity)
    game = store.insert(db, "games", analysis.game | {"id": old["id"] if old else None})
    for table in ("moves", "keys", "marks"):
        for row in getattr(analysis, table):
            store.insert(db, table, row | {"game": game})
