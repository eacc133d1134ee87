"""`evo-gomoku testbed`: analyse games, probe the results, report and export them."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from evo.board.rules import DEFAULT_SIZE
from evo.cli import options
from evo.cli.output import print_json, print_table
from evo.cli.position import PositionRule, PositionSize
from evo.cli.progress import progress
from evo.cli.stopping import stoppable
from evo.errors import SettingError
from evo.testbed.defaults import CHAMPIONS, GAMES, MAX_NODES, NODES, OPPONENTS, PAPER_PROBES, PROBES

if TYPE_CHECKING:
    from evo.testbed.probes import Answer

MAX_CELL = 200  # characters, in a terminal

Database = Annotated[Path, Option("--db", metavar="FILE", help="The test-bed's SQLite database.")]

testbed = Typer(help="See what people and runs have learnt.", rich_markup_mode=None)


@testbed.command()
def analyze(
    sources: Annotated[
        list[str],
        Argument(
            metavar="SOURCE...",
            help="A database of sessions, a record file, a folder of records, RUN or "
            "RUN@GENERATION. A budget may follow a run: RUN,depth=2.",
        ),
    ],
    db: Database,
    rule: PositionRule = None,
    size: PositionSize = None,
    nodes: Annotated[
        int, Option(min=1, max=MAX_NODES, help="The limit of each search for a forced win.")
    ] = NODES,
    champions: Annotated[
        int, Option(min=1, help="Test at most this many of a run's champions.")
    ] = CHAMPIONS,
    games: Annotated[int, Option(min=1, help="For each champion and opponent.")] = GAMES,
    opponent: Annotated[
        list[str] | None,
        Option(
            metavar="PLAYER",
            help=f"Whom champions play; may be repeated.  [default: {' and '.join(OPPONENTS)}]",
        ),
    ] = None,
    workers: options.Workers = None,
    as_json: options.AsJson = False,
) -> None:
    """Measure every move and find every key."""
    with stoppable("Repeat the command to go on."), progress() as show:
        from evo.testbed.runner import analyze

        imported = analyze(
            sources,
            db,
            rule=rule,
            size=size or DEFAULT_SIZE,
            nodes=nodes,
            champions=champions,
            games=games,
            opponents=opponent or OPPONENTS,
            workers=workers,
            on_progress=show,
        )
    if as_json:
        print_json(imported._asdict())
    else:
        print("Games: {:,} added, {:,} updated, {:,} known already.".format(*imported))


@testbed.command()
def probe(
    db: Database,
    probes: Annotated[
        list[str] | None,
        Argument(
            metavar="[PROBE]...",
            help=f"{', '.join(PROBES)}, FILE.sql or FILE.py.  "
            f"[default: {' and '.join(PAPER_PROBES)}]",
        ),
    ] = None,
    sql: Annotated[str | None, Option(metavar="QUERY", help="A SELECT of your own.")] = None,
    as_csv: Annotated[bool, Option("--csv", help="Print one probe's rows as CSV.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Put questions to the analysed games."""
    from evo.testbed.export import csv_text
    from evo.testbed.probes import run_probe, run_sql

    names = probes or (PAPER_PROBES if sql is None else ())
    if as_csv and (as_json or len(names) + (sql is not None) != 1):
        raise SettingError("--csv takes one probe, and no --json")
    with stoppable():
        answers = {name: run_probe(db, name) for name in names}
        if sql is not None:
            answers["sql"] = run_sql(db, sql)
    if as_json:
        print_json({name: answer.records() for name, answer in answers.items()})
    elif as_csv:
        (answer,) = answers.values()
        sys.stdout.write(csv_text(answer.columns, answer.rows))
    else:
        for number, answer in enumerate(answers.values()):
            print(end="\n" if number else "")
            _print_answer(answer)


@testbed.command()
def report(
    db: Database,
    out: Annotated[
        Path | None, Option(metavar="FILE.html", help="[default: beside the database]")
    ] = None,
    force: options.Force = False,
) -> None:
    """Write one HTML page, with plots."""
    from evo.report.testbed.page import write_report

    out = out or db.parent / f"{db.stem}.html"
    write_report(db, out, force)
    print(out)


@testbed.command()
def export(
    db: Database,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="[default: NAME-csv, beside the database]")
    ] = None,
    force: options.Force = False,
) -> None:
    """Write each table as a CSV file."""
    from evo.testbed.export import export_tables

    counts = export_tables(db, out or db.parent / f"{db.stem}-csv", force)
    print_table(("file", "rows"), counts.items())


def _print_answer(answer: "Answer") -> None:
    from evo.report.untrusted import one_line

    def shown(cell: object) -> str:
        return "-" if cell is None else one_line(str(cell), MAX_CELL)

    print(shown(answer.question))
    if answer.rows:
        print_table(
            list(map(shown, answer.columns)), (list(map(shown, row)) for row in answer.rows)
        )
    else:
        print("No rows.")
