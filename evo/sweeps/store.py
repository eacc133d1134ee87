"""A sweep's folder.

Runs and measurements are filed under a fingerprint of all that decides them. So an edited sweep
file finds again whatever still applies, and cannot reach what does not.
"""

import csv
import hashlib
import io
import json
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, fields
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from evo.arena.ratings import Evidence
from evo.errors import RunError
from evo.runs.lock import is_vacant, locked
from evo.runs.settings import FIRST_LEARNING_DEFAULTS, Settings
from evo.sweeps.results import Difference, Result, Summary
from evo.system.files import write_atomically

MANIFEST = "sweep.json"
RUNS = "runs"
MEASUREMENTS = "measurements"
RESULTS = "results.csv"
SUMMARY = "summary.csv"
DIFFERENCES = "differences.csv"
PLOT = "sweep.png"
VECTOR_PLOT = "sweep.svg"
VERSION = 1  # of the whole folder

Row = TypeVar("Row", Result, Summary, Difference)
_TABLES = {Result: RESULTS, Summary: SUMMARY, Difference: DIFFERENCES}

# A fingerprint always covers these, and a later setting only where it is not at its default.
_FIRST_SETTINGS = {
    *("size", "rule", "genome", "start", "seed", "strategy", "population", "aberrance", "mutation"),
    *("step", "survival", "games", "max_moves", "guest_games", "opponents", "hall_of_fame"),
    *("foresight", "depth", "nodes", "final_nodes", "growth_generations", "playoff_every"),
    *("playoff_games", "playoff_nodes", "generations", "minutes", "keep"),
}

log = logging.getLogger(__name__)


class _Manifest(BaseModel):
    format: Literal["evo-gomoku sweep"]
    version: int


class Measurement(BaseModel):
    """What is kept of a match."""

    score: float
    evidence: Evidence
    forfeits: int


def fingerprint(*facts: object) -> str:
    """`facts` are anything that JSON can hold."""
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:12]


def facts_of(settings: Settings) -> dict[str, object]:
    """Settings for a fingerprint, which stays the same when the product gains a new one."""
    first = settings.model_dump(mode="json", include=_FIRST_SETTINGS)
    later = settings.model_dump(mode="json", exclude_defaults=True)
    for name, default in FIRST_LEARNING_DEFAULTS.items():
        later[name] = getattr(settings, name)
        if later[name] == default or name in settings.ignored():
            del later[name]
    return first | later


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._damaged: set[str] = set()

    def run_folder(self, cell: str, seed: int, key: str) -> Path:
        """The cell's name is only for people: a renamed cell keeps its runs."""
        label = re.sub(r"[^\w.]+", "-", cell, flags=re.ASCII)[:80].strip("-.") or "cell"
        fresh = self.folder / RUNS / f"{label}-seed{seed}-{key}"
        return next(self.folder.glob(f"{RUNS}/*-{key}"), fresh)

    def recall(self, key: str) -> Measurement | None:
        path = self._measurement_path(key)
        try:
            return Measurement.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            return None
        except ValidationError:
            if key not in self._damaged:
                log.warning("Warning: %s is damaged; playing its match again.", path)
            self._damaged.add(key)
            return None

    def keep(self, key: str, measurement: Measurement) -> None:
        _write_model(self._measurement_path(key), measurement)

    def write_table(self, kind: type[Row], rows: Sequence[Row]) -> None:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(column.name for column in fields(kind))
        writer.writerows(map(_for_spreadsheet, astuple(row)) for row in rows)
        write_atomically(self.folder / _TABLES[kind], text.getvalue().encode())

    def _measurement_path(self, key: str) -> Path:
        return self.folder / MEASUREMENTS / f"{key}.json"


@contextmanager
def open_store(folder: Path) -> Iterator[Store]:
    """Create or resume a sweep's folder, and keep other sweeps out of it."""
    _check_is_ours(folder)
    with locked(folder, "sweep"):
        _write_model(folder / MANIFEST, _Manifest(format="evo-gomoku sweep", version=VERSION))
        (folder / MEASUREMENTS).mkdir(exist_ok=True)
        for report in (*_TABLES.values(), PLOT, VECTOR_PLOT):  # they may answer an older sweep file
            (folder / report).unlink(missing_ok=True)
        yield Store(folder)


def _check_is_ours(folder: Path) -> None:
    refusal = RunError(f"{folder} holds something other than a sweep; choose another --out")
    if (folder / MANIFEST).is_file():
        try:
            version = _Manifest.model_validate_json((folder / MANIFEST).read_bytes()).version
        except ValidationError:
            raise refusal from None
        if version > VERSION:
            raise RunError(f"{folder / MANIFEST}: version {version} needs a newer evo-gomoku")
    elif not is_vacant(folder):
        raise refusal


def _write_model(path: Path, model: BaseModel) -> None:
    write_atomically(path, f"{model.model_dump_json(indent=1)}\n".encode())


def _for_spreadsheet(cell: object) -> object:
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return f"./{cell}"  # only a path can begin like a formula
    if isinstance(cell, float):
        return round(cell, 4) or float(f"{cell:.1g}")  # a small p is not 0
    return cell
