"""The tables as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from evo.system.files import write_atomically
from evo.testbed import store

SESSION_TABLES = ("session_games", "session_moves", "session_marks")
TABLES = ("games", "moves", "keys", "marks", "sides", "runs", *SESSION_TABLES)
FORMULA_STARTS = ("=", "+", "-", "@")


def export_tables(path: Path, folder: Path) -> dict[Path, int]:
    """Write a file for each table, all from one moment, and count their rows."""
    counts = {}
    with store.reading(path) as db:
        folder.mkdir(parents=True, exist_ok=True)
        for table in TABLES:
            file = folder / f"{table}.csv"
            rows = db.execute(f"SELECT * FROM {table}")
            text = csv_text([column[0] for column in rows.description], rows)
            write_atomically(file, text.encode("utf-8-sig"))  # Excel needs the mark to see UTF-8
            counts[file] = db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
    return counts


def csv_text(columns: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_inert, columns))
    writer.writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from taking text for a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
