"""How long `evo-gomoku testbed analyze` takes on a corpus, and on ten times as many games.

python experiments/measurements/testbed_speed.py GAMES [WORKERS]

GAMES holds a folder of records for each rule. The larger set is ten copies of each game under
other players' names, which the import does not take for repeats. Times include starting up.
"""

import json
import os
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from evo.board.rules import Rule
from evo.records.formats import read_records, write_records
from evo.testbed.sources import record_files


def timed_import(source: Path, db: Path, workers: str) -> str:
    command = ["testbed", "analyze", source, "--db", db, "--workers", workers, "--json"]
    began, spent = time.perf_counter(), sum(os.times()[2:4])
    printed = subprocess.check_output([sys.executable, "-m", "evo", *command])
    seconds, busy = time.perf_counter() - began, sum(os.times()[2:4]) - spent
    return f"{json.loads(printed)['added']:5} games  {seconds:6.1f} s  ({busy:.1f} s of CPU)"


def main(games: str, workers: str = "1") -> None:
    records = [
        record
        for rule in Rule
        for file in record_files(Path(games, rule))
        for record in read_records(file, rule)
    ]
    with TemporaryDirectory() as scratch:
        source = Path(scratch, "games.sgf")
        write_records(source, records[:1])
        timed_import(source, Path(scratch, "warm.db"), workers)
        for copies in (1, 10):
            renamed = [
                replace(each, black=f"{each.black} {n}") for n in range(copies) for each in records
            ]
            write_records(source, renamed)
            print(timed_import(source, Path(scratch, f"{copies}.db"), workers), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
