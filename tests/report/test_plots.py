import shutil
import warnings
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure

import evo
from evo.report.crosstable import plot_tournament
from evo.report.figures import plain, save_figure
from evo.report.panels import Line
from evo.runs.history import HEADER, line_of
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


def test_elo_curves_share_a_panel_only_at_one_budget(tmp_path):
    a, b = rated_run(tmp_path / "a", [0, 150, 300], 30), rated_run(tmp_path / "b", [50, 50], 30)
    c = rated_run(tmp_path / "c", [0, 500], 90)
    (tmp_path / "b" / "history.csv").unlink()
    figure = evo.plot(a, b, c, FIRST_RELEASE, panels="elo")
    shared, _ = figure.axes
    assert shared.get_xscale() == "log"
    lines = [line for axes in figure.axes for line in axes.get_legend_handles_labels()[0]]
    for line, run in zip(lines, (a, b, c), strict=True):
        assert line.get_xydata().tolist() == [[at.seconds, at.elo] for at in run.curve.ratings]
        assert f"{run.curve.nodes} nodes" in line.axes.get_ylabel().replace("\n", " ")
    assert lines[0].get_linestyle() != lines[1].get_linestyle()
    verdict = figure.get_supxlabel().replace("\n", " ")
    assert "a is the stronger" in verdict
    assert "do not compare" in verdict


def test_ten_runs_stay_distinct_and_equals_are_not_ranked(tmp_path):
    runs = [rated_run(tmp_path / str(n), [n + 1, 100], 30) for n in range(10)]
    figure = evo.plot(*runs, panels="elo")
    assert len({line.get_color() for line in figure.axes[0].lines}) == 10
    assert figure.get_supxlabel().startswith("Nothing shows yet")


def test_the_first_panel_is_the_fitness_curve_and_an_old_run_shows_what_it_has(tmp_path):
    folder = shutil.copytree(FIRST_RELEASE, tmp_path / "new")
    rows = (
        {"generation": n, "fitness_best": n + 0.2, "fitness_mean": n, "fitness_worst": n - 0.2}
        for n in range(3)
    )
    (folder / "history.csv").write_text(HEADER + "".join(map(line_of, rows)))
    panel = evo.plot(folder).axes[0]
    assert {line.get_label(): line.get_ydata()[-1] for line in panel.lines[:3]} == pytest.approx(
        {"best": 2.2, "mean": 2, "worst": 1.8}
    )
    new, old = evo.plot(folder, FIRST_RELEASE, panels="fitness").axes
    assert "error removed" in new.get_ylabel()
    assert "relative" in old.get_ylabel()
    assert old.lines[0].get_ydata().tolist() == evo.Run(FIRST_RELEASE).history["mean"].tolist()


@pytest.fixture(scope="module")
def tg_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "tg"
    evo.train(folder, "tg", generations=4, workers=1, size=9, population=8, playoff_games=8)
    return evo.train(folder, generations=8, workers=1, aberrance=0.3)


def test_in_the_recipe_tg_fitness_is_the_score_against_the_bot(tg_run):
    assert tg_run.games == 9 * 8 * 5
    assert (tg_run.latest.fitness * 10 % 1 == 0).all()
    assert evo.plot(tg_run).axes[0].get_ylabel() == "score against tg3"


@pytest.mark.parametrize(
    ("x", "column"), [("time", "seconds"), ("games",) * 2, ("generations", "generation")]
)
def test_one_panel_holds_the_centres_three_scores_along_any_axis(tg_run, x, column):
    (axes,) = evo.plot(tg_run, x=x, panels="TG").axes
    for level, line in enumerate(axes.lines[:3], 1):
        assert line.get_xydata().tolist() == [
            [max(getattr(date, column), 0.01 * (x == "time")), each.score]
            for date in tg_run.curve.dates
            for each in date.tg
            if (each.depth, each.level) == (1, level)
        ]


def test_a_panel_alone_fits_a_column_and_no_legend_covers_a_curve(tg_run, tmp_path):
    assert evo.plot(tg_run, panels=["elo"], out=tmp_path / "elo.pdf").get_figwidth() <= 3.5
    assert b"/Type3" not in (tmp_path / "elo.pdf").read_bytes()
    for figure in (evo.plot(tg_run, FIRST_RELEASE), evo.plot(tg_run, panels="weights")):
        figure.draw_without_rendering()
        for legend in filter(None, (axes.get_legend() for axes in figure.axes)):
            box = legend.get_window_extent()
            assert not any(box.overlaps(axes.bbox) for axes in figure.axes)
            assert figure.bbox.contains(*box.min)
            assert figure.bbox.contains(*box.max)


def test_an_unknown_panel_or_axis_is_refused_with_the_choices(cli):
    assert "fitness, elo" in cli.error("plot", FIRST_RELEASE, "--panels", "elo,colour")
    assert "time, games, generations" in cli.error("plot", FIRST_RELEASE, "--x", "moves")


def test_one_runs_generations_stay_in_order_of_age(tg_run, tmp_path):
    names = [
        f"{tg_run.folder}@{age}:centre,depth={depth}" for age, depth in ((8, 2), (0, 1), (2, 4))
    ]
    result = evo.tournament("random", *names, games=2, size=9, workers=1)
    assert [rating.name for rating in result.listing] == [names[1], names[2], names[0], "random"]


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


def test_a_long_line_keeps_its_first_points_and_its_last():
    line = Line("", np.arange(20_000.0), np.arange(20_000.0)).thinned()
    assert len(line.values) <= 500
    assert [*line.values[:5], line.values[-1]] == [0, 1, 2, 3, 4, 19_999]
