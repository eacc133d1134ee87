"""Keys, the scan-test and the paper's probes, with each sort of player kept apart."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from evo.report.testbed import plots
from evo.report.testbed.markup import Html, figure_of, gallery, picture, table, tag
from evo.report.testbed.plots import Rows, words
from evo.report.testbed.sketches import key_form
from evo.testbed.fates import Fate
from evo.testbed.keys import Kind
from evo.testbed.probes import Answer, ask, select
from evo.testbed.sources import Origin
from evo.testbed.subjects import label_order

Groups = dict[str, str]  # by role

GROUPS: dict[Origin, Groups] = {
    Origin.SESSION: {"subject": "subjects", "opponent": "the bot"},
    Origin.RUN: {"champion": "champions", "opponent": "their opponents"},
    Origin.RECORD: {"player": "players"},
}

PLAYERS = """
-- How did their games end?
SELECT player, role, count(result) AS games, sum(result IS 'won') AS won,
    sum(result IS 'drawn') AS drawn, sum(result IS 'lost') AS lost,
    sum(result IS NULL) AS unfinished, count(repeats) AS repeated
FROM sides GROUP BY role, player
"""
MADE = "FROM keys JOIN sides USING (game, colour) WHERE role = ? AND repeats IS NULL"
FATES = f"""
SELECT kind, fate, count(*) {MADE} GROUP BY kind, fate
UNION ALL SELECT kind, 'stages_among_them', sum(stage) {MADE} GROUP BY kind
"""
TIMES = f"SELECT kind, fate, move {MADE} AND NOT stage AND fate NOT IN ('bypassed', 'unsettled')"
COMMONEST = f"""
SELECT kind, free_form, count(*) AS times {MADE} AND NOT stage
GROUP BY kind, free_form ORDER BY times DESC, kind, free_form LIMIT 12
"""


def section(db: sqlite3.Connection, origin: Origin) -> Iterator[Html]:
    groups = GROUPS[origin]
    with _only(db, origin):
        yield from _answered(select(db, PLAYERS), groups)
        yield from _keys(db, groups)
        attention = ask(db, "attention")
        yield from _answered(attention, groups, "Elements on offer, and the share taken.")
        if rows := [row for role in groups for row in _rows_of(attention, role)]:
            yield picture(plots.attention(rows), attention.question)
        yield from _answered(ask(db, "outcomes"), groups, "Means over games.")
        yield from _answered(ask(db, "borrowing"), groups, "Distinct keys, in any orientation.")
        yield from _answered(ask(db, "turning"), groups, "Uses of borrowed keys.")


@contextmanager
def _only(db: sqlite3.Connection, origin: Origin) -> Iterator[None]:
    """Every probe reads `sides`, and a temporary view of that name hides the real one."""
    db.execute(
        "CREATE TEMP VIEW sides AS SELECT whole.* FROM main.sides AS whole "
        f"JOIN games ON id = game WHERE origin = '{origin}'"
    )
    yield
    db.execute("DROP VIEW temp.sides")


def _keys(db: sqlite3.Connection, groups: Groups) -> Iterator[Html]:
    columns = (*Fate, "stages_among_them")
    for role, group in groups.items():
        counts = {(kind, fate): count for kind, fate, count in db.execute(FATES, (role, role))}
        rows = [(words(k), *(counts.get((k, c), 0) for c in columns)) for k in map(str, Kind)]
        yield tag("h3", f"Keys made by {group}")
        yield table(("key", *columns), rows if counts else [])
        if commonest := db.execute(COMMONEST, (role,)).fetchall():
            yield tag("h4", "The commonest, in any orientation and without stages")
            yield gallery(
                figure_of(key_form(form), f"{words(kind)}: {times:,}")
                for kind, form, times in commonest
            )
    keys = [dict(key, group=groups[role]) for role in groups for key in db.execute(TIMES, (role,))]
    if keys:
        yield tag("h3", "When do keys occur?")
        yield tag("p", "Stages are left out.")
        yield picture(plots.key_times(keys), "Keys by kind, fate and move")


def _answered(answer: Answer, groups: Groups, explanation: str = "") -> Iterator[Html]:
    yield tag("h3", answer.question)
    if explanation:
        yield tag("p", explanation)
    hidden = ("role",) if "subject" in groups else ("role", "repeated")
    columns = [column for column in answer.columns if column not in hidden]
    for role, group in groups.items():
        if rows := [[_cell(c, row[c]) for c in columns] for row in _rows_of(answer, role)]:
            yield table([group, *columns[1:]], rows)
    if not answer.rows:
        yield table(columns, [])


def _rows_of(answer: Answer, role: str) -> Rows:
    rows = (row for row in answer.records() if row["role"] == role)
    return sorted(rows, key=lambda row: label_order(row["player"]))


def _cell(column: str, value: object) -> object:
    if not isinstance(value, float):
        return value
    return f"{value:.1%}" if column.endswith("share") else f"{value:.2f}"
