import csv
import shutil
from pathlib import Path

import pytest

from evo.errors import RunError
from evo.sweeps.results import Difference
from evo.sweeps.store import open_store

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "sweep-v1"
KEY = "0123456789ab"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(VERSION_1, tmp_path / "sweep")


def test_version_1_still_loads(folder):
    with open_store(folder) as store:
        measured = store.recall(KEY)
    assert (measured.score, measured.evidence.count, measured.forfeits) == (0.625, 10, 0)


def test_a_newer_version_is_refused(folder):
    (folder / "sweep.json").write_text('{"format": "evo-gomoku sweep", "version": 2}')
    with pytest.raises(RunError, match="needs a newer"), open_store(folder):
        pass


def test_a_damaged_measurement_counts_as_missing(folder, caplog):
    (folder / "measurements" / f"{KEY}.json").write_bytes(b'{"score": \xff')
    with open_store(folder) as store:
        assert store.recall(KEY) is store.recall(KEY) is None
    assert caplog.text.count("is damaged") == 1


def test_a_table_holds_no_formula_and_keeps_a_small_p(folder):
    with open_store(folder) as store:
        store.write_table(Difference, [Difference(1, 9, "=1.json", "a", "b", 1 / 3, 2.1e-7, True)])
    _, row = csv.reader((folder / "differences.csv").read_text().splitlines())
    assert row == ["1", "9", "./=1.json", "a", "b", "0.3333", "2e-07", "True"]


def test_a_second_sweep_is_kept_out(folder):
    with open_store(folder), pytest.raises(RunError, match="in use"), open_store(folder):
        pass


def test_a_renamed_cell_finds_its_run(folder):
    with open_store(folder) as store:
        first = store.run_folder("start=../other", 1, KEY)
        first.mkdir(parents=True)
        assert first.parent == folder / "runs"
        assert store.run_folder("renamed", 1, KEY) == first
