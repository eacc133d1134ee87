"""The report's chapters in order, under a heading that says how fresh they are."""

import sqlite3
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from evo.errors import SettingError
from evo.report.testbed import measures, runs, subjects
from evo.report.testbed.markup import Html, page, tag
from evo.report.testbed.wording import SESSION_TERMS, TERMS, counted, glossary
from evo.system.destinations import FileKind, destination
from evo.system.files import write_atomically
from evo.testbed import store
from evo.testbed.archive import count_uncopied
from evo.testbed.lessons import read_lessons
from evo.testbed.probes import ask
from evo.testbed.sources import Origin, count_unanalysed
from evo.testbed.subjects import read_subjects

TITLE = "Cognitive Test-Bed"
REPORT = FileKind("a report", (".html", ".htm"), f"<title>{TITLE}</title>".encode())
MEASURES = {
    Origin.SESSION: "Keys and measures in sessions",
    Origin.RUN: "Keys and measures in runs",
    Origin.RECORD: "Recorded games",
}

TOTALS = """
SELECT count(winner), count(*) - count(winner), sum(moves - opening), max(analysed) FROM games
"""
COPIED_FROM = "SELECT DISTINCT copied_from FROM session_games WHERE copied_from IS NOT NULL"


class Chapter(NamedTuple):
    anchor: str
    title: str
    parts: Iterable[Html]


def write_report(db: Path, out: Path, force: bool = False) -> None:
    out = destination(out, REPORT, force, [db])
    with store.reading(db) as snapshot:
        if not snapshot.execute("SELECT 1 FROM games").fetchall():
            raise SettingError(
                f"{db} holds no analysed game; run `evo-gomoku testbed analyze` first"
            )
        chapters = list(_chapters(snapshot))
        parts = [_totals(snapshot, db)]
        parts += [tag("p", text, class_="warning") for text in _warnings(snapshot, db)]
        parts += [tag("nav", *(tag("a", each.title, href=f"#{each.anchor}") for each in chapters))]
        for chapter in chapters:
            parts += [tag("h2", chapter.title, id=chapter.anchor), *chapter.parts]
    write_atomically(out, page(TITLE, parts).encode(errors="replace"))


def _chapters(db: sqlite3.Connection) -> Iterator[Chapter]:
    if people := read_subjects(db):
        yield Chapter("subjects", "Subjects compared", subjects.overview(db, people))
        yield Chapter("each", "Each subject", subjects.sections(people))
    counts = ask(db, "generations").records()
    starts = dict(db.execute("SELECT name, start FROM runs").fetchall())
    for place, (run, lessons) in enumerate(read_lessons(db).items(), 1):
        own = [row for row in counts if row["run"] == run]
        parts = runs.section(run, starts.get(run), lessons, own)
        yield Chapter(f"run-{place}", f"What {run} learnt, and when", parts)
    origins = {origin for (origin,) in db.execute("SELECT DISTINCT origin FROM games")}
    for origin, title in MEASURES.items():
        if origin in origins:
            yield Chapter(origin, title, measures.section(db, origin))
    yield Chapter("terms", "Terms", [glossary(TERMS | SESSION_TERMS if people else TERMS)])


def _totals(db: sqlite3.Connection, path: Path) -> Html:
    ((finished, unfinished, moves, analysed),) = db.execute(TOTALS)
    when = f"on {_moment(datetime.fromisoformat(analysed))}" if analysed else "at an unknown time"
    return tag(
        "p",
        f"{counted(finished, 'finished game')} and {unfinished:,} unfinished, with "
        f"{counted(moves, 'move')}, from {path.name}. Last analysed {when}; reported on "
        f"{_moment(datetime.now(UTC))}. ",
        tag("a", "Terms", href="#terms"),
        " are explained at the end.",
    )


def _moment(time: datetime) -> str:
    return f"{time.day} {time:%B %Y at %H:%M} UTC"


def _warnings(db: sqlite3.Connection, path: Path) -> Iterator[str]:
    newer = {path: count_unanalysed(db, path)}
    for source in (Path(name) for (name,) in db.execute(COPIED_FROM).fetchall()):
        try:
            newer[source] = newer.get(source, 0) + count_uncopied(db, source)
        except store.StoreError as error:
            yield f"A source could not be checked for newer games: {error}."
    for source, count in newer.items():
        if count:
            yield (
                f"This report is out of date: {source.name} holds {counted(count, 'game')} newer "
                "than the analysis. Run evo-gomoku testbed analyze on it, and report again."
            )
