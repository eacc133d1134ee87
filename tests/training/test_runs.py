import errno
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import evo
from evo.errors import RunError, SettingError
from evo.genome.layout import Kind, layout_of
from evo.roster import BUILT_IN, genome_named
from evo.runs.history import HEADER, line_of
from evo.runs.layout import CHECKPOINTS, path_of
from evo.training.fitness import Round
from tests.commands import python_engine
from tests.runs import TINY, contents, write_recipe

FIXTURES = Path(__file__).parents[1] / "fixtures"


def train(folder, generations, **settings):
    return evo.train(folder, generations=generations, **{"workers": 1} | TINY | settings)


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return train(tmp_path_factory.mktemp("runs") / "reference", 8)


@pytest.fixture
def folder(reference, tmp_path):
    return Path(shutil.copytree(reference.folder, tmp_path / "copy"))


def test_the_digest_does_not_depend_on_the_workers(reference, tmp_path):
    run = train(tmp_path, 8, workers=3)
    assert (run.digest, run.promotions) == (reference.digest, reference.promotions)
    assert [each.elo for each in run.curve.ratings] == [
        each.elo for each in reference.curve.ratings
    ]


def test_the_digest_depends_on_the_seed(reference, tmp_path):
    assert train(tmp_path, 8, seed=1).digest != reference.digest


def test_founders_are_all_one_half_and_children_know_their_parents(reference):
    assert (reference.checkpoint(0).population.genes == 0.5).all()
    before, after = (reference.checkpoint(generation).population for generation in (7, 8))
    is_child = after.births == 8
    assert len(set(after.ids)) == 8
    assert set(after.parents[is_child]) == set(after.ids[~is_child]) <= set(before.ids)
    assert (after.games == 5 * (9 - after.births)).all()
    assert (after.wins <= after.games).all()
    assert after.wins.any()


def test_evolution_beats_the_unevolved_genome(tmp_path):
    run = evo.train(
        tmp_path,
        generations=25,
        population=24,
        step=0.2,
        playoff_nodes=200,
        playoff_games=40,
        workers=1,
    )
    assert evo.match(f"{run.folder},nodes=500", "unevolved,nodes=500", 60, workers=1).score > 0.75
    assert (run.champion(0).genes == 0.5).all()
    assert run.curve.ratings[-1].elo_low > 0


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:500], lambda data: b"", lambda data: data[:900] + b"??" + data[902:]],
)
def test_a_damaged_checkpoint_falls_back_and_is_made_again(reference, folder, caplog, damage):
    path = path_of(folder, CHECKPOINTS, 8)
    path.write_bytes(damage(path.read_bytes()))
    assert evo.Run(folder).generation == 7
    assert "is damaged" in caplog.text
    run = train(folder, 8)
    assert run.digest == reference.digest
    assert run.history["generation"].tolist() == list(range(9))


def test_a_run_with_no_readable_checkpoint_is_left_alone(folder):
    for path in folder.glob("generations/*"):
        path.write_bytes(b"")
    before = contents(folder)
    with pytest.raises(RunError, match="every checkpoint is damaged"):
        train(folder, 9)
    assert contents(folder) == before


@pytest.mark.parametrize("leftover", [b"9,99", b"9,1,1,1\n", b"\0\0\0\0", b"\r\n"])
def test_an_uncommitted_row_is_dropped(folder, leftover):
    with (folder / "history.csv").open("ab") as history:
        history.write(leftover)
    assert train(folder, 10).history["generation"].tolist() == list(range(11))


def test_a_history_saved_by_a_spreadsheet_still_resumes(folder):
    history = folder / "history.csv"
    history.write_bytes(b"\xef\xbb\xbf" + history.read_bytes().replace(b"\n", b"\r\n").rstrip())
    assert evo.Run(folder).history["generation"].tolist() == list(range(9))
    assert train(folder, 10).history["generation"].tolist() == list(range(11))


@pytest.mark.parametrize("writes_allowed", [0, 1, 2])
def test_a_full_disk_leaves_the_folder_as_it_was(folder, monkeypatch, writes_allowed):
    def fsync(_):
        if next(writes) >= writes_allowed:
            raise OSError(errno.ENOSPC, "No space left on device")

    writes, before = iter(range(99)), contents(folder)
    monkeypatch.setattr("os.fsync", fsync)
    with pytest.raises(RunError, match="the disk is full"):
        train(folder, 9)
    after = contents(folder)
    assert {path.name for path in after if after[path] != before.get(path)} <= {"run.json"}
    assert evo.Run(folder).generation == 8


def test_others_may_read_during_training_but_not_train(folder, cli):
    def look(generation):
        assert cli.json("status", folder)["generation"] == generation.number
        assert cli.json("match", folder, "tg1", "--games", 2, "--workers", 1)["moves"]
        assert "in use by another trainer" in cli.error("train", "--out", folder, "--workers", 1)
        return True

    assert train(folder, 20, on_generation=look).generation == 9


def test_old_populations_are_thinned_but_every_champion_plays(folder):
    run = train(folder, 33)
    assert run.kept_generations == [*range(11), 20, *range(24, 34)]
    assert len(run.history["generation"]) == 34
    assert (
        genome_named(f"{folder}@15").genes.tolist()
        == run.champion(int(run.history["champion"][15])).genes.tolist()
    )
    assert train(folder, 36, keep="all").kept_generations[12:] == list(range(24, 37))


@pytest.mark.slow
def test_a_learner_keeps_fewer_of_its_large_populations(tmp_path):
    run = train(tmp_path / "learner", 15, genome="learner")
    assert run.kept_generations == [*range(11), 13, 14, 15]


def test_a_change_on_resuming_is_recorded(reference, folder):
    run = evo.train(folder, generations=10, aberrance=0.5, nodes=40, workers=1)
    changes = [(change.generation, change.setting, change.new) for change in run.changes]
    assert changes == [(9, "aberrance", 0.5), (9, "nodes", 40)]
    assert run.history["nodes"][-3:].tolist() == [30, 40, 40]
    assert evo.train(folder, workers=1).changes == run.changes
    legend = evo.plot(run, panels="elo").axes[0].get_legend()
    assert legend.get_texts()[-1].get_text() == "from 9: aberrance → 0.5, nodes → 40"


@pytest.mark.parametrize(
    "change", [{"size": 11}, {"seed": 1}, {"population": 9}, {"rule": "renju"}, {"rating_nodes": 9}]
)
def test_a_change_that_cannot_apply_is_refused_by_name(folder, change):
    before = contents(folder)
    with pytest.raises(SettingError, match=f"{next(iter(change))} cannot change"):
        train(folder, 10, **change)
    assert contents(folder) == before


def test_a_run_starts_from_another_population_or_a_genome(reference, tmp_path):
    heir = train(tmp_path / "heir", 0, start=f"{reference.folder}@5").latest.population.genes
    assert sorted(heir.tolist()) == sorted(reference.checkpoint(5).population.genes.tolist())
    grown = train(tmp_path / "grown", 0, start="champion", genome="network").champion().genes
    assert layout_of(grown).kind is Kind.LAYERED
    assert grown[:100] == pytest.approx(genome_named("champion").genes[:100])


def test_the_centre_is_rated_at_play_offs_for_a_tenth_of_the_work(reference):
    curve = reference.curve
    assert [rating.generation for rating in curve.ratings] == [0, 1, 2, 4, 8]
    assert (curve.ratings[0].elo_low, curve.ratings[0].elo_high, curve.nodes) == (0, 0, 30)
    assert reference.games / 20 < sum(d.rating_games for d in curve.dates) <= reference.games / 10


def test_every_champion_and_every_rated_centre_meets_all_three_levels(reference):
    crowned = reference.history["tg1"][reference.promotions]
    assert np.isfinite(crowned).all()
    assert list(reference.tg_scores) == ["tg1", "tg2", "tg3"]
    papers = [(depth, level, games) for depth, games in ((1, 4), (4, 2)) for level in (1, 2, 3)]
    for date in reference.curve.dates:
        assert [(each.depth, each.level, each.games) for each in date.tg] == papers


def test_a_champion_is_not_given_an_earlier_ones_score(folder):
    shutil.copy(folder / "champions/0000000.json", folder / "champions/0000008.json")
    rows = [{"generation": 0, "tg1": 0.8, "tg3": 0.4}, {"generation": 8, "tg3": 1.0}]
    (folder / "history.csv").write_text(HEADER + "".join(map(line_of, rows)))
    assert evo.Run(folder).tg_scores == {"tg3": 1.0}


def test_a_released_history_gains_the_losses_columns_and_keeps_its_cells(tmp_path, caplog):
    folder = Path(shutil.copytree(FIXTURES / "run-v1", tmp_path / "old"))
    before = (folder / "history.csv").read_text().splitlines()
    assert np.isnan(evo.Run(folder).history["value_loss"]).tolist() == [True] * 3
    evo.train(folder, generations=3, workers=1)
    header, *rows, _ = (folder / "history.csv").read_text().splitlines()
    assert header == before[0] + (
        ",value_loss,policy_loss,train_value_loss,train_policy_loss,table_value_loss"
        ",table_policy_loss,train_table_value_loss,train_table_policy_loss,window"
        ",fitness_best,fitness_mean,fitness_worst,active_units,tg_games"
    )
    assert rows == [row + "," * 14 for row in before[1:]]
    assert "Warning" not in caplog.text


def test_the_hall_of_fame_holds_the_centres_of_the_last_play_offs(reference, folder):
    def centres(*generations):
        return [genome_named(f"{folder}@{n}:centre").genes.tolist() for n in generations]

    assert reference.latest.hall_of_fame.tolist() == centres(0, 1, 2, 4, 8)
    assert train(folder, 13, hall_of_fame=2).latest.hall_of_fame.tolist() == centres(8, 12)


def test_guests_are_the_hall_of_fame_and_opponents_at_the_generations_budget(folder, monkeypatch):
    def watch(genes, guests, *rest):
        seen.append(guests)
        return Round(genes, guests, *rest)

    seen, hall = [], evo.Run(folder).latest.hall_of_fame
    monkeypatch.setattr("evo.training.evolution.Round", watch)
    opponents = ["unevolved", "unevolved,nodes=7"]
    train(folder, 9, opponents=opponents, final_nodes=50, growth_generations=9)
    (guests,) = seen
    assert [guest.genes.tolist() for guest in guests[:5]] == hall.tolist()
    assert [guest.budget.nodes for guest in guests] == [50] * 10 + [50, 7] * 5


def test_the_centre_and_the_fittest_are_players(reference):
    checkpoint = reference.checkpoint(5)
    ranked = checkpoint.population.genes[np.argsort(-checkpoint.fitness, kind="stable")]
    best, centre = (evo.player(f"{reference.folder}@5:{n},depth=1") for n in ("best", "centre"))
    assert best.genes.tolist() == ranked[0].tolist()
    assert centre.genes == pytest.approx(np.sqrt(ranked[0] * ranked[1]))
    with pytest.raises(RunError, match="keeps no centre of generation 40; try 8"):
        evo.player(f"{reference.folder}@40:centre")


@pytest.mark.parametrize("name", ["lr=0.1,seed=2", "a,depth=2", "x@3", "x:best", "champion", "tg3"])
def test_a_run_of_any_name_can_be_played(reference, folder, monkeypatch, caplog, name):
    monkeypatch.chdir(folder.parent)
    folder.rename(name)
    assert evo.player(Path(name)).genes.tolist() == reference.champion().genes.tolist()
    agent = evo.player(f"{name}@8:best,nodes=9")
    assert (agent.genes.tolist(), agent.budget.nodes) == (reference.best_genome().genes.tolist(), 9)
    evo.player(name)
    assert (f"For the run, say .{os.sep}{name}" in caplog.text) == (name in BUILT_IN)


def test_a_hook_that_stops_training_ends_it_as_a_goal_does(tmp_path, monkeypatch):
    monkeypatch.setattr("evo.training.gate.Gate.verdict", lambda *_: True)
    stopped = train(tmp_path / "hook", 9, on_generation=lambda each: np.int64(each.number) == 3)
    planned = train(tmp_path / "goal", 3)
    assert (stopped.promotions, stopped.state) == ([0, 1, 2, 3], "finished")
    assert stopped.history["champion"].tolist() == [0, 1, 2, 3]
    assert stopped.tg_scores == planned.tg_scores
    assert stopped.curve.elo(3) == planned.curve.elo(3)


def test_patience_stops_a_run_that_is_level(folder, monkeypatch):
    monkeypatch.setattr("evo.runs.curve.MOST_WHEN_LEVEL", 10_000)
    monkeypatch.setattr("evo.runs.curve.LEAST_RISE", 10_000)
    monkeypatch.setattr("evo.runs.curve.FEWEST_WHEN_LEVEL", 0)
    run = train(folder, 99, patience=4)
    assert (run.generation, run.state, run.changes) == (16, "finished", [])


def test_a_change_that_trains_no_generation_is_not_recorded(folder):
    before = contents(folder)
    train(folder, 8, aberrance=0.5)
    assert contents(folder) == before


def test_a_later_limit_lifts_an_earlier_one(tmp_path):
    recipe = write_recipe(tmp_path / "r.toml", final_nodes=99)
    settings = evo.train(tmp_path / "run", recipe, depth=1, generations=0, workers=1).settings
    assert (settings.depth, settings.nodes, settings.final_nodes) == (1, None, None)


def test_the_budget_grows(tmp_path):
    run = train(tmp_path, 3, nodes=10, final_nodes=40, growth_generations=2)
    assert run.history["nodes"].tolist() == [10, 20, 40, 40]


def test_own_fitness_steers_the_run(tmp_path):
    run = train(tmp_path, 12, aberrance=1.0, fitness=lambda standings: standings.genes[:, 0])
    assert run.latest.population.genes[:, 0].min() > 0.6
    with pytest.raises(SettingError, match="one finite number for each genome"):
        train(tmp_path, 13, fitness=lambda standings: [np.nan] * 8)


def test_own_opponents_are_played(tmp_path):
    class Loser(evo.Player):
        name = "loser"
        games = []  # noqa: RUF012

        def move(self, board):
            self.games.append(len(board.moves))
            return board.moves[0]

    run = train(tmp_path, 2, opponents=[Loser(), "tg1"], guest_games=5)
    assert len(Loser.games) > 10
    assert run.settings.opponents == ("tg1",)


def test_an_outside_engine_is_a_training_opponent(tmp_path):
    mock = Path(__file__).parents[1] / "players/mock_engine.py"
    engine = python_engine(mock, tmp_path)
    run = train(tmp_path / "run", 0, population=4, opponents=[engine], guest_games=5)
    assert (tmp_path / "processes").exists()
    assert run.latest.population.wins.sum() > 5


def test_a_version_1_run_opens_and_resumes(tmp_path):
    folder = Path(shutil.copytree(FIXTURES / "run-v1", tmp_path / "old"))
    run = evo.Run(folder)
    assert (run.generation, run.games, run.digest[:16]) == (2, 36, "406741c73072e036")
    assert [change.setting for change in run.changes] == ["aberrance"]
    assert (run.champion(0).genes == 0.5).all()
    assert evo.train(folder, generations=3, workers=1).history["games"].tolist() == [12, 24, 36, 48]
    assert [rating.generation for rating in evo.Run(folder).curve.ratings] == [3]


def test_a_version_2_checkpoint_and_genome_open_play_and_resume(tmp_path):
    """To keep the files small, all but one in 211 of their network's weights are zero."""
    folder = Path(shutil.copytree(FIXTURES / "run-v2", tmp_path / "old"))
    run = evo.Run(folder)
    assert (run.generation, run.games, run.digest[:16]) == (1, 24, "7fc02795fae2aaa6")
    champion = evo.player(folder / "champions/0000000.json")
    assert champion.genome.network == run.latest.learner.network
    assert champion.genome.network.digest[:16] == "f5e599a766b39af9"
    assert evo.match(champion, "random", 2, size=9, workers=1).wins == 2
    resumed = evo.train(folder, generations=2, workers=1)
    assert resumed.history["games"].tolist() == [12, 24, 36]
    assert resumed.latest.learner.steps > run.latest.learner.steps


def test_a_version_3_checkpoint_and_genome_open_play_and_resume(tmp_path, caplog):
    """Two networks of a stated shape, thinned as above, under version 2 of `run.json`."""
    folder = Path(shutil.copytree(FIXTURES / "run-v3", tmp_path / "old"))
    run = evo.Run(folder)
    assert (run.generation, run.games, run.digest[:16]) == (1, 24, "73c1a6a6864b0d1c")
    assert run.history["window"].tolist() == [297, 598]
    centre = evo.player(folder / "centres/0000001.json")
    assert centre.genome.network == run.latest.learner.network
    assert (centre.genome.network.shape, centre.genome.network.digest[:16]) == (
        (16, 16, 16, True, False),
        "7cf1e2a4e7c14e7e",
    )
    resumed = evo.train(folder, generations=2, workers=1).latest
    assert (resumed.total_games, len(resumed.networks.states)) == (36, 2)
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


def test_a_version_4_checkpoint_and_genome_open_play_and_resume(tmp_path):
    """A network with gated lines, thinned as above, under version 3 of `run.json`."""
    folder = Path(shutil.copytree(FIXTURES / "run-v4", tmp_path / "old"))
    run = evo.Run(folder)
    assert (run.generation, run.games, run.digest[:16]) == (1, 24, "79ca2b671b965230")
    network = evo.player(folder / "centres/0000001.json").genome.network
    assert network == run.latest.learner.network
    assert (network.shape, network.digest[:16]) == ((16, 16, 16, False, True), "aac7ac0144ea5aa8")
    resumed = evo.train(folder, generations=2, workers=1).latest
    assert resumed.learner.steps > run.latest.learner.steps


def test_a_stored_hidden_layer_opens_and_resumes(tmp_path):
    folder = Path(shutil.copytree(FIXTURES / "run-hidden-layer", tmp_path / "old"))
    run = evo.Run(folder)
    assert (run.generation, run.games, run.digest[:16]) == (1, 12, "c4ae7b19f4ac5273")
    stored = evo.player(folder / "centres/0000001.json")
    assert (len(stored.genes), stored.genes[4]) == (437, pytest.approx(0.4966629))
    assert evo.match(stored, "random", 2, size=9, workers=1).wins == 2
    assert evo.train(folder, generations=2, workers=1).games == 18


def test_a_run_with_a_raw_layer_resumes_and_can_start_a_new_one(tmp_path):
    folder = Path(shutil.copytree(FIXTURES / "run-raw-layer", tmp_path / "old"))
    assert evo.Run(folder).digest[:16] == "303f322ba31fb0c0"
    centre = evo.train(folder, generations=2, workers=1).centre_genome()
    heir = evo.train(tmp_path / "heir", generations=0, start=f"{folder}:centre", workers=1, **TINY)
    assert (centre.layout.is_raw, heir.champion().layout.is_raw) == (True, False)
    assert heir.champion().genes[:199] == pytest.approx(centre.genes[:199])
    assert (heir.champion().genes[199:] == 0.5).all()


def test_a_later_version_is_refused_not_misread(folder):
    manifest = folder / "run.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": 99}))
    with pytest.raises(RunError, match="needs a newer evo-gomoku"):
        evo.Run(folder)
