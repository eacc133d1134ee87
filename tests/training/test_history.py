import csv
import shutil
from pathlib import Path

import numpy as np
import pytest

from evo.errors import RunError
from evo.runs.history import COLUMNS, append_row, read_history, text_up_to, waiting_rows


def row(generation, best=0.5):
    return {"generation": generation, "best": best, "fitness_mean": generation / 10}


def table(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def history(tmp_path):
    for generation in range(3):
        append_row(tmp_path / "history.csv", row(generation))
    return tmp_path / "history.csv"


@pytest.mark.parametrize("release", ["run-v1", "run-v2", "run-v3"])
def test_a_released_history_gains_the_new_columns_and_keeps_its_cells(fixtures, tmp_path, release):
    path = Path(shutil.copy(fixtures / release / "history.csv", tmp_path))
    before = table(path)
    append_row(path, row(len(before)))
    assert table(path)[:-1] == [dict.fromkeys(COLUMNS, "") | cells for cells in before]
    means = read_history(path, len(before))["fitness_mean"]
    np.testing.assert_equal(means, [*[np.nan] * len(before), len(before) / 10])


def test_columns_may_be_moved_and_added(history):
    rows = [{"Note": 'good, "so far"'} | dict(reversed(cells.items())) for cells in table(history)]
    with history.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    append_row(history, row(3))
    assert read_history(history, 3)["fitness_mean"].tolist() == [0, 0.1, 0.2, 0.3]
    assert [cells["note"] for cells in table(history)] == [*['good, "so far"'] * 3, ""]


def test_a_row_replaces_its_generations_earlier_one(history):
    append_row(history, row(2, best=0.9))
    assert [cells["best"] for cells in table(history)] == ["0.5", "0.5", "0.9"]


def test_rows_wait_while_the_file_is_busy(history, monkeypatch, caplog):
    def open_unless_writing(path, mode="r", *arguments, open=Path.open, **options):
        if path == history and "r" not in mode:
            raise PermissionError
        return open(path, mode, *arguments, **options)

    with monkeypatch.context() as busy:
        busy.setattr(Path, "open", open_unless_writing)
        for waiting in (row(3), row(4), row(4, best=0.9)):
            append_row(history, waiting)
    assert len(table(history)) == 3
    assert read_history(history, 4)["best"].tolist() == [0.5, 0.5, 0.5, 0.5, 0.9]
    assert text_up_to(history, 4)[0].count("\n") == 6
    assert caplog.text.count("cannot be written") == 1
    append_row(history, row(5))
    assert [cells["generation"] for cells in table(history)] == list("012345")
    assert not waiting_rows(history).exists()


def test_a_file_saved_another_way_during_training_is_left_alone(history, caplog):
    history.write_text(saved := history.read_text().replace(",", ";"))
    append_row(history, row(3))
    assert history.read_text() == saved
    assert "semicolons" in caplog.text
    history.write_text(saved.replace(";", ","))
    assert read_history(history, 3)["generation"].tolist() == [0, 1, 2, 3]


def test_a_cell_that_is_no_number_is_named(history):
    history.write_text(history.read_text().replace("0.2", "high"))
    with pytest.raises(RunError, match=r"generation 2: .*'high'"):
        read_history(history, 2)
