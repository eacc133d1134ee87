"""`history.csv`: one row for each generation, with its columns known by name.

While another program holds the file, as a spreadsheet does on Windows, new rows wait in a second
file beside it. Readers see both, and the first write that succeeds joins them.
"""

import csv
import io
import logging
import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from evo.errors import RunError
from evo.players.tg import LEVELS
from evo.runs.population import Numbers
from evo.system.files import write_atomically

TG_COLUMNS = tuple(f"tg{level}{part}" for level in LEVELS for part in ("", "_low", "_high"))
LOSS_COLUMNS = tuple(
    f"{where}{who}{head}_loss"
    for who in ("", "table_")
    for where in ("", "train_")
    for head in ("value", "policy")
)
FITNESS_COLUMNS = ("fitness_best", "fitness_mean", "fitness_worst")
FIRST_COLUMNS = (  # all that the oldest files have; they gain the rest when their runs resume
    *("generation", "games", "seconds", "nodes"),
    *("best", "mean", "spread", "diversity", "champion"),
    *TG_COLUMNS,
)
COLUMNS = (*FIRST_COLUMNS, *LOSS_COLUMNS, "window", *FITNESS_COLUMNS, "active_units", "tg_games")
HEADER = ",".join(COLUMNS) + "\n"
LONGEST_ROW = 1024  # bytes

Row = Mapping[str, float | None]
History = dict[str, Numbers]  # by column, with NaN for an empty cell
Cells = dict[Any, Any]  # a row as `csv.DictReader` gives it, with None where its length is wrong

log = logging.getLogger(__name__)


def waiting_rows(path: Path) -> Path:
    return path.with_suffix(".waiting.csv")


def line_of(row: Row, columns: Sequence[str] = COLUMNS) -> str:
    return _line(None if cell is None else round(cell, 4) for cell in map(row.get, columns))


def append_row(path: Path, row: Row) -> None:
    """Make `row` the last. It replaces any row of its own generation or a later one."""
    previous, waiting = int(row["generation"] or 0) - 1, waiting_rows(path)
    try:
        path.open("a").close()  # fails at once if the file is busy, where replacing it would wait
        if ends_with(path, previous):
            _append(path, line_of(row))
        else:
            text = text_up_to(path, previous)[0] + line_of(row, _columns_of(path))
            write_atomically(path, text.encode())
            waiting.unlink(missing_ok=True)
    except (PermissionError, RunError) as error:
        if not waiting.exists():
            cause = error if isinstance(error, RunError) else f"{path} cannot be written just now"
            log.warning("Warning: %s. Meanwhile, new rows wait in %s.", cause, waiting)
        _append(waiting, line_of(row))


def ends_with(path: Path, generation: int) -> bool:
    """Whether the next generation's row can be appended. Reads only the two ends of the file."""
    with path.open("rb") as file:
        has_header = file.readline(LONGEST_ROW) == HEADER.encode()
        file.seek(max(path.stat().st_size - LONGEST_ROW, 0))
        end = file.read().decode(errors="replace")
    if not has_header or not end.endswith("\n") or waiting_rows(path).exists():
        return False
    last: Cells = next(csv.DictReader(end.splitlines()[-1:], COLUMNS), {})
    return _is_whole(last) and _generation_of(last) == generation


def text_up_to(path: Path, generation: int) -> tuple[str, bool]:
    """The header and the whole rows up to `generation`, and whether anything is left out."""
    columns, lines, is_cut = _columns_of(path), {}, False
    for cells in _rows(path):
        if _is_whole(cells) and (number := _generation_of(cells)) <= generation:
            lines[number] = _line(map(cells.get, columns))
        else:
            is_cut = True
    return _line(columns) + "".join(lines[number] for number in sorted(lines)), is_cut


def goes_beyond(path: Path, generation: int) -> bool:
    """Whether a later generation has a row, or the start of one."""
    return any(generation < _generation_of(cells) < math.inf for cells in _rows(path))


def read_history(path: Path, last_generation: int) -> History:
    """The rows up to `last_generation`, in order. A trainer may be writing the next one."""
    whole = (_numbers(path, cells) for cells in _rows(path) if _is_whole(cells))
    table: Any = np.fromiter(whole, np.dtype((np.float64, len(COLUMNS))))
    # A spreadsheet may have sorted the rows. Of two for one generation, the later counts.
    generations, from_end = np.unique(table[::-1, 0], return_index=True)
    rows = len(table) - 1 - from_end[generations <= last_generation]
    for column in table.T:  # one at a time, since a million rows take 250 MB
        column[: len(rows)] = column[rows]
    if (missing := last_generation + 1 - len(rows)) > 0:
        log.warning("Warning: %s lacks %d of the run's generations.", path, missing)
    return dict(zip(COLUMNS, table[: len(rows)].T, strict=True))


def _append(path: Path, line: str) -> None:
    with path.open("a", encoding="utf-8", newline="") as file:
        file.write(line if file.tell() else HEADER + line)
        file.flush()
        os.fsync(file.fileno())


def _line(cells: Iterable[object]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(cells)
    return text.getvalue()


def _rows(path: Path) -> Iterator[Cells]:
    """Those that hold something, and after them those that wait."""
    for source in filter(Path.exists, (path, waiting_rows(path))):
        try:
            with source.open(encoding="utf-8-sig", newline="") as file:
                header = next(filter(any, csv.reader(file)), [])
                names = [name.strip().lower() for name in header]
                missing = [column for column in FIRST_COLUMNS if column not in names]
                for cells in csv.DictReader(file, names):
                    if missing:
                        raise _unreadable(source, _lack(names, missing[0]))
                    if any(str(cell or "").strip() for cell in cells.values()):
                        yield cells
        except UnicodeDecodeError as error:
            raise _unreadable(source, "it is not UTF-8 text") from error
        except csv.Error as error:
            raise _unreadable(source, str(error)) from error


def _columns_of(path: Path) -> list[str]:
    """Ours, and after them any that the user has added."""
    return list(dict.fromkeys([*COLUMNS, *filter(None, next(_rows(path), {}))]))


def _is_whole(cells: Cells) -> bool:
    return None not in cells and None not in cells.values()


def _generation_of(cells: Cells) -> float:
    """Infinite for a row that names none."""
    cell = (cells.get("generation") or "").strip().removesuffix(".0")
    return float(cell) if cell.isdecimal() else math.inf


def _numbers(path: Path, cells: Cells) -> list[float]:
    try:
        return [float(cells.get(column, "").strip() or math.nan) for column in COLUMNS]
    except ValueError as error:
        raise _unreadable(path, f"generation {cells['generation']}: {error}") from error


def _lack(names: list[str], column: str) -> str:
    if len(names) == 1 and column in names[0]:
        return "its cells are parted by something other than commas, such as semicolons"
    return f"its first line lacks the column {column}"


def _unreadable(path: Path, cause: str) -> RunError:
    return RunError(f"{path}: {cause}. Restore the file, or move it away: the run works without it")
