"""What the report says, section by section."""

from collections.abc import Iterator
from pathlib import Path

from evo.errors import SettingError
from evo.files import write_atomically
from evo.report.testbed import plots
from evo.report.testbed.markup import Html, page, picture, table, tag
from evo.report.testbed.plots import words
from evo.testbed.fates import Fate
from evo.testbed.keys import Kind
from evo.testbed.probes import Answer, run_probe, run_sql

SUFFIXES = (".html", ".htm")

PLAYERS = """
SELECT player, role, count(*) AS games, sum(result IS 'won') AS won,
    sum(result IS 'drawn') AS drawn, sum(result IS 'lost') AS lost
FROM sides GROUP BY role, player ORDER BY games DESC, player
"""
FATES = "SELECT kind, iif(stage, 'stage', fate), count(*) FROM keys GROUP BY 1, 2"
TIMES = (
    "SELECT kind, fate, move FROM keys WHERE NOT stage AND fate NOT IN ('bypassed', 'unsettled')"
)
COMMONEST = """
SELECT kind, free_form, count(*) AS times FROM keys WHERE NOT stage
GROUP BY kind, free_form ORDER BY times DESC, kind, free_form LIMIT 14
"""
MARKS = """
SELECT player, games.number AS game, move AS after_move, kind AS button, result
FROM (
    SELECT game, number AS move, 'decided' AS kind FROM moves WHERE decided
    UNION ALL SELECT game, number, 'noticed' FROM moves WHERE noticed
) AS marks JOIN sides USING (game) JOIN games ON games.id = marks.game
WHERE role = 'subject' ORDER BY player, games.id, move
"""


def write_report(db: Path, out: Path) -> None:
    if out.suffix.lower() not in SUFFIXES:
        raise SettingError(f"{out}: a report's name must end in .html")
    players = run_sql(db, PLAYERS)
    if not players.rows:
        raise SettingError(f"{db} holds no analysed game; run `evo-gomoku testbed analyze` first")
    ((games, moves),) = run_sql(db, "SELECT count(*), sum(moves - opening) FROM games").rows
    parts = [
        tag("p", f"{games:,} games and {moves:,} moves, from {db.name}."),
        table(players.columns, players.rows),
        *_runs(db),
        *_keys(db),
        *_scan_test(db),
        *_probes(db),
    ]
    write_atomically(out, page("Cognitive Test-Bed", parts).encode(errors="replace"))


def _runs(db: Path) -> Iterator[Html]:
    onsets, counts = run_probe(db, "onsets"), run_probe(db, "generations").records()
    for run in sorted({row["run"] for row in counts}):
        own = [row for row in counts if row["run"] == run]
        reigns = sorted({row["generation"] for row in own})
        by_kind = {kind: rest for name, kind, *rest in onsets.rows if name == run}
        yield tag("h2", f"What {run} learnt, and when")
        yield tag(
            "p",
            f"The champions of generations {', '.join(map(str, reigns))} were tested. ",
            "“First” is the earliest to use or block a key at all. “Mostly” is the earliest to do "
            "so three times or more, and in over half of its chances. A champion searches, so what "
            "generation 0 can do is owed to the search and not to evolution.",
        )
        rows = [(words(kind), *by_kind[kind]) for kind in map(str, Kind) if kind in by_kind]
        yield table(("key", *onsets.columns[2:]), rows)
        yield picture(plots.generations(own), f"Keys used and blocked by each champion of {run}")


def _keys(db: Path) -> Iterator[Html]:
    yield tag("h2", "Keys")
    yield tag(
        "p",
        "A key is a pattern that wins by force. Stages are keys that arose within a win that was "
        "already under way, and the plot and pictures below leave them out.",
    )
    counts = {(kind, fate): count for kind, fate, count in run_sql(db, FATES).rows}
    columns = (*Fate, "stage")
    yield table(
        ("key", *columns),
        [(words(kind), *(counts.get((kind, c), 0) for c in columns)) for kind in map(str, Kind)],
    )
    if keys := run_sql(db, TIMES).records():
        yield tag("h3", "When do they occur?")
        yield picture(plots.key_times(keys), "Keys by kind, fate and move")
        yield tag("h3", "Which are the commonest, in any orientation?")
        for kind, form, times in run_sql(db, COMMONEST).rows:
            rows = (" ".join(row).replace("x", "●").replace(".", "·") for row in form.split("/"))
            caption = tag("figcaption", f"{words(kind)}: {times:,}")
            yield tag("figure", tag("pre", "\n".join(rows)), caption)


def _scan_test(db: Path) -> Iterator[Html]:
    yield tag("h2", "Scan-test")
    attention = run_probe(db, "attention")
    yield from _answered(
        attention,
        "An element is a line on which a point makes an open three or better, for either side.",
    )
    if attention.rows:
        yield picture(plots.attention(attention.records()), attention.question)
    yield from _answered(
        run_probe(db, "outcomes"),
        "Means over games. MAXLVLACH is 1 for a move with the best TG pairs on the board. NFPMACH "
        "counts the move's elements and STFPE those left unplayed. NFL and NPL count the forcing "
        "and the preventing points on offer.",
    )
    if (progress := run_probe(db, "progress")).rows:
        yield tag("h3", progress.question)
        yield picture(plots.progress(progress.records()), progress.question)
        marks = run_sql(db, MARKS, "Where did subjects press the buttons?")
        yield from _answered(
            marks, "“Decided”: this game is decided. “Noticed”: I noticed something."
        )


def _probes(db: Path) -> Iterator[Html]:
    yield tag("h2", "Heuristic probes")
    yield from _answered(
        run_probe(db, "borrowing"),
        "Counts of distinct keys, in any orientation. Shown: an opponent used it first. Borrowed: "
        "the player used it afterwards. Found alone: the player used it first.",
    )
    yield from _answered(
        run_probe(db, "turning"),
        "Uses of borrowed keys: in an orientation that an opponent had used, or in another.",
    )


def _answered(answer: Answer, explanation: str) -> list[Html]:
    return [tag("h3", answer.question), tag("p", explanation), table(answer.columns, answer.rows)]
