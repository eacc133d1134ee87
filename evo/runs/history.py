"""`history.csv`: one row for each generation."""

import csv
import logging
import math
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from evo.errors import RunError
from evo.players.tg import LEVELS
from evo.runs.population import Numbers

TG_COLUMNS = tuple(f"tg{level}{part}" for level in LEVELS for part in ("", "_low", "_high"))
LOSS_COLUMNS = tuple(
    f"{where}{who}{head}_loss"
    for who in ("", "table_")
    for where in ("", "train_")
    for head in ("value", "policy")
)
FIRST_COLUMNS = (  # all that an older file has; it gains the rest when its run resumes
    *("generation", "games", "seconds", "nodes"),
    *("best", "mean", "spread", "diversity", "champion"),
    *TG_COLUMNS,
)
COLUMNS = (*FIRST_COLUMNS, *LOSS_COLUMNS, "window")
HEADER = ",".join(COLUMNS) + "\n"
LONGEST_ROW = 1024  # bytes

Row = Mapping[str, float | None]
History = dict[str, Numbers]  # by column, with NaN for an empty cell

log = logging.getLogger(__name__)


def line_of(row: Row) -> str:
    cells = (row.get(column) for column in COLUMNS)
    return ",".join("" if cell is None else str(round(cell, 4)) for cell in cells) + "\n"


def append_row(path: Path, row: Row) -> None:
    with path.open("a", encoding="utf-8", newline="") as file:
        file.write(line_of(row) if file.tell() else HEADER + line_of(row))
        file.flush()
        os.fsync(file.fileno())


def ends_with(path: Path, generation: int) -> bool:
    """Whether the next generation's row can be appended. Reads only the two ends of the file."""
    with path.open("rb") as file:
        has_header = file.readline(LONGEST_ROW) == HEADER.encode()
        file.seek(max(path.stat().st_size - LONGEST_ROW, 0))
        end = file.read().decode(errors="replace")
    last_line = end.removesuffix("\n").rpartition("\n")[2]
    return has_header and end.endswith("\n") and _generation_in(last_line) == generation


def text_up_to(path: Path, generation: int) -> tuple[str, bool]:
    """The header and the whole rows up to `generation`, and whether anything is left out."""
    lines = [line.rstrip("\n") + "\n" for line in _lines(path)]
    kept = [line for line in lines if _generation_in(line) <= generation]
    return HEADER + "".join(kept), len(kept) < len(lines)


def goes_beyond(path: Path, generation: int) -> bool:
    """Whether a later generation has a row, or the start of one."""
    return any(generation < _first_number(line) < math.inf for line in _lines(path))


def read_history(path: Path, last_generation: int) -> History:
    """The rows up to `last_generation`, in order. A trainer may be writing the next one."""
    lines = (line for line in _lines(path) if line.endswith("\n") or _is_whole(line))
    reader = csv.reader(lines)
    try:
        table: Any = np.fromiter(map(_numbers, reader), np.dtype((np.float64, len(COLUMNS))))
    except (ValueError, csv.Error) as error:
        raise _unreadable(path, f"row {reader.line_num + 1}: {error}") from error
    # A spreadsheet may have sorted the rows. Of two for one generation, the later counts.
    generations, from_end = np.unique(table[::-1, 0], return_index=True)
    rows = len(table) - 1 - from_end[generations <= last_generation]
    for column in table.T:  # one at a time, since a million rows take 200 MB
        column[: len(rows)] = column[rows]
    if (missing := last_generation + 1 - len(rows)) > 0:
        log.warning("Warning: %s lacks %d of the run's generations.", path, missing)
    return dict(zip(COLUMNS, table[: len(rows)].T, strict=True))


def _lines(path: Path) -> Iterator[str]:
    """Those below the header that hold something, padded to today's columns."""
    if not path.exists():
        return
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        padding = "," * (len(COLUMNS) - _width(path, file.readline(LONGEST_ROW)))
        for line in (line for line in file if line.strip(", \t\n")):
            is_short = padding and line.count(",") == len(FIRST_COLUMNS) - 1
            yield line.rstrip("\n") + padding + "\n" if is_short else line


def _width(path: Path, header: str) -> int:
    names = tuple(name.strip('" \n').lower() for name in header.split(","))
    if names == FIRST_COLUMNS:
        return len(names)
    if names == COLUMNS or HEADER.startswith(header):
        return len(COLUMNS)
    expected = FIRST_COLUMNS if {*names} <= {*FIRST_COLUMNS} else COLUMNS
    missing = [column for column in expected if column not in names]
    if "\0" in header:
        cause = "it is not UTF-8 text"
    elif len(names) == 1 and (";" in header or "\t" in header):
        cause = f"its cells are parted by {'semicolons' if ';' in header else 'tabs'}, not commas"
    elif missing:
        cause = f"its first line lacks the column {missing[0]}"
    else:
        cause = "columns have been added or moved"
    raise _unreadable(path, cause)


def _unreadable(path: Path, cause: str) -> RunError:
    return RunError(f"{path}: {cause}. Restore the file, or move it away: the run works without it")


def _numbers(cells: list[str]) -> list[float]:
    if len(cells) != len(COLUMNS):
        raise ValueError(f"{len(cells)} cells, not {len(COLUMNS)}")
    return [float(cell.strip() or math.nan) for cell in cells]


def _is_whole(line: str) -> bool:
    return line.count(",") == len(COLUMNS) - 1


def _generation_in(line: str) -> float:
    """Infinite for a line that is no whole row."""
    return _first_number(line) if _is_whole(line) else math.inf


def _first_number(line: str) -> float:
    cell = line.partition(",")[0].strip('" \n').removesuffix(".0")
    return float(cell) if cell.isdecimal() else math.inf
