"""`history.csv`: one row for each generation."""

import csv
import math
import mmap
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from evo.errors import RunError
from evo.players.tg import LEVELS
from evo.runs.population import Numbers

TG_COLUMNS = tuple(f"tg{level}{part}" for level in LEVELS for part in ("", "_low", "_high"))
COLUMNS = (
    *("generation", "games", "seconds", "nodes"),
    *("best", "mean", "spread", "diversity", "champion"),
    *TG_COLUMNS,
)
HEADER = ",".join(COLUMNS) + "\n"

Row = Mapping[str, float | None]
History = dict[str, Numbers]  # by column, with NaN for an empty cell


def append_row(path: Path, row: Row) -> None:
    cells = (row.get(column) for column in COLUMNS)
    line = ",".join("" if cell is None else str(round(cell, 4)) for cell in cells) + "\n"
    with path.open("a", encoding="utf-8", newline="") as file:
        file.write(line if file.tell() else HEADER + line)
        file.flush()
        os.fsync(file.fileno())


def drop_rows_after(path: Path, generation: int) -> None:
    """Cut off later rows and any half-written one. Reads only the end, however long the file."""
    if not path.exists() or not path.stat().st_size:
        return
    with path.open("r+b") as file:
        with mmap.mmap(file.fileno(), 0) as text:
            end = len(text) if generation >= 0 else 0
            while end:
                start = text.rfind(b"\n", 0, end - 1) + 1
                line = text[start:end].decode(errors="replace")
                first_cell = line.partition(",")[0].strip('" ')
                if _is_whole(line) and first_cell.isdecimal() and int(first_cell) <= generation:
                    break
                if start == 0:
                    raise RunError(f"{path} has no rows as they were written; restore or delete it")
                end = start
        file.truncate(end)
        if end and not line.endswith("\n"):
            file.seek(end)
            file.write(b"\n")


def _is_whole(line: str) -> bool:
    return line.count(",") == len(COLUMNS) - 1


def read_history(path: Path, last_generation: int) -> History:
    """The whole rows up to `last_generation`. A trainer may be writing the next one."""
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        reader = csv.reader(line for line in file if line.endswith("\n") or _is_whole(line))
        try:
            if tuple(next(reader, ())) != COLUMNS:
                raise ValueError("these are not the columns of a run's history")
            rows = ([float(cell or math.nan) for cell in row] for row in reader if any(row))
            table: Any = np.fromiter(rows, np.dtype((np.float64, len(COLUMNS))))
        except (ValueError, csv.Error) as error:
            raise RunError(f"{path}, line {reader.line_num}: {error}") from error
    return dict(zip(COLUMNS, table[table[:, 0] <= last_generation].T, strict=True))
