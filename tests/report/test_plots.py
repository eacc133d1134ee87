import shutil
import warnings
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import evo
from evo.report.crosstable import plot_tournament
from evo.report.figures import plain, save_figure
from evo.runs.layout import RATINGS, path_of
from evo.runs.sampling import evenly
from tests.curves import curve_of

FIRST_RELEASE = Path(__file__).parents[1] / "fixtures" / "run-v1"


def rated_run(folder, elos, nodes):
    shutil.copytree(FIRST_RELEASE, folder)
    (folder / RATINGS).mkdir()
    for date in curve_of(elos).dates:
        date.model_copy(update={"nodes": nodes}).write(path_of(folder, RATINGS, date.generation))
    return evo.Run(folder)


def test_the_first_panel_overlays_the_elo_curves_on_log_time(tmp_path):
    runs = rated_run(tmp_path / "a", [0, 99, 200], 30), rated_run(tmp_path / "b", [0, 50], 90)
    (tmp_path / "b" / "history.csv").unlink()
    panel = evo.plot(*runs, FIRST_RELEASE).axes[0]
    lines, labels = panel.get_legend_handles_labels()
    assert panel.get_xscale() == "log"
    for line, label, run in zip(lines, labels, runs, strict=True):
        assert line.get_xydata().tolist() == [[at.seconds, at.elo] for at in run.curve.ratings]
        assert f"at {run.curve.nodes} nodes" in label
    assert lines[0].get_color() != lines[1].get_color()
    assert lines[0].get_linestyle() != lines[1].get_linestyle()


def test_a_lost_champion_is_left_out_with_a_warning(tmp_path, caplog):
    folder = shutil.copytree(FIRST_RELEASE, tmp_path / "run")
    (folder / "champions/0000000.json").rename(folder / "champions/0000002.json")
    assert list(evo.Run(folder).some_champions(9)) == [2]
    assert "0000000.json" in caplog.text


def test_a_name_is_drawn_with_any_font_that_has_it(tmp_path, caplog):
    # matplotlib's own STIX fonts have the first character, and no font has the second.
    figure = Figure(figsize=(2, 1))
    title = figure.suptitle(plain("の\U0010fffc"))
    figure.add_subplot().set_yticks([0], [plain("の")])
    with warnings.catch_warnings(action="error"):
        save_figure(figure, tmp_path / "name.png")
    assert title.get_text() == "の<10FFFC>"
    assert "no font here" in caplog.text


def test_a_tournaments_picture_numbers_the_players_as_its_table_does(tmp_path):
    result = evo.tournament("random", "tg3", games=2, size=9, workers=1)
    ratings, table = plot_tournament(result, tmp_path / "t.svg").axes
    assert [label.get_text() for label in ratings.get_yticklabels()] == ["tg3  (1)", "random  (2)"]
    assert table.images[0].get_array()[0, 1] == 1


@pytest.mark.parametrize(("most", "taken"), [(1, "e"), (2, "ae"), (3, "ace"), (9, "abcde")])
def test_champions_are_taken_evenly(most, taken):
    assert evenly("abcde", most) == list(taken)
