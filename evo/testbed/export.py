"""The tables as CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from evo.system.destinations import FileKind, destination
from evo.system.files import write_atomically
from evo.testbed import store

SESSION_TABLES = ("session_games", "session_moves", "session_marks")
TABLES = ("games", "moves", "keys", "marks", "sides", "runs", *SESSION_TABLES)
FORMULA_STARTS = ("=", "+", "-", "@")


def export_tables(path: Path, folder: Path, force: bool = False) -> dict[Path, int]:
    """Write a file for each table, all from one moment, and count their rows."""
    counts = {}
    with store.reading(path) as db:
        folder.mkdir(parents=True, exist_ok=True)
        tables = {table: db.execute(f"SELECT * FROM {table}") for table in TABLES}
        columns = {table: [column[0] for column in tables[table].description] for table in TABLES}
        files = [
            destination(folder / f"{each}.csv", _kind(columns[each]), force) for each in TABLES
        ]
        for table, file in zip(TABLES, files, strict=True):
            text = csv_text(columns[table], tables[table])
            write_atomically(file, text.encode("utf-8-sig"))  # Excel needs the mark to see UTF-8
            counts[file] = db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
    return counts


def _kind(columns: Sequence[str]) -> FileKind:
    """An earlier export is known by its header. One to which a column was added is the user's."""
    header = csv_text(columns, []).encode("utf-8-sig")
    return FileKind("an exported table", (".csv",), rb"\A" + re.escape(header))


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
