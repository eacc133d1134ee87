"""One player has one figure, wherever it is shown."""

import evo
from evo.report.status import summary
from evo.report.strength import champion_of
from tests.runs import TINY, write_recipe


def test_train_status_and_the_plot_agree_on_the_champion(cli, tmp_path):
    recipe, folder = write_recipe(tmp_path / "tiny.toml", generations=4), tmp_path / "run"
    ending = cli("train", recipe, "--out", folder, "--workers", 1)
    run, status = evo.Run(folder), cli("status", folder)
    assert all(sentence in ending and sentence in status for sentence in summary(run))
    facts = cli.json("status", folder)
    assert [each["bot"] for each in facts["champion_scores"]] == ["tg1", "tg2", "tg3"]
    for each in facts["champion_scores"]:
        assert facts[each["bot"]] == each["score"]
        words = "{score:.3f} against {bot} (95% interval {low:.3f} to {high:.3f}; 2 games at depth"
        assert words.format(**each) in ending
    _, mark = evo.plot(run, panels="elo").axes[0].lines
    assert mark.get_ydata().tolist() == [facts["champion_rating"]["elo"]]


def test_a_champion_that_is_not_the_centre_has_a_rating_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr("evo.training.gate.Gate.verdict", lambda *_: True)
    monkeypatch.setattr("evo.training.playoff._favourite", lambda c, rivals, _: [*rivals, c][0])
    run = evo.train(tmp_path, generations=1, workers=1, **TINY)
    meeting, rating = run.curve.dates[-1].champion, champion_of(run).rating
    lead, _ = meeting.evidence.elo(meeting.total / meeting.count)
    centre = run.curve.ratings[-1]
    assert (meeting.second, rating.generation, rating.elo) == (1, 1, centre.elo + lead)
    assert rating.elo_high - rating.elo_low > centre.elo_high - centre.elo_low


def test_an_early_champion_sits_a_full_exam_when_training_ends(tmp_path, monkeypatch):
    monkeypatch.setattr("evo.training.gate.Gate.verdict", lambda *_: False)
    run = evo.train(tmp_path, generations=1, workers=1, **TINY | {"playoff_games": 32})
    assert run.history["tg_games"].tolist() == [12, 16]
    crowned, _, scores = champion_of(run)
    assert (crowned, [each.games for each in scores]) == (0, [16] * 3)


def test_an_older_runs_champion_has_its_scores_and_no_borrowed_rating(fixtures):
    _, rating, scores = champion_of(evo.Run(fixtures / "run-v1"), 0)
    assert rating is None
    assert str(scores[-1]) == "0.750 against tg3 (95% interval 0.149 to 0.981; at depth 4)"
