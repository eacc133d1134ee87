import json
import shutil
from pathlib import Path

import pytest

import evo
from evo.errors import RunError, SettingError
from evo.runs.recipes import read_recipe
from evo.training.hooks import Hooks
from evo.training.plan import plan_run
from evo.training.runner import train_with
from evo.workers.base import InProcess
from tests.runs import TINY

LONG = read_recipe(Path("long"))


def settled(*layers, **hooks):
    return plan_run(Path("no such run"), layers, Hooks(**hooks)).settings


def test_a_start_hands_on_its_kind_of_genome_its_board_and_its_rule(tmp_path):
    game = {"genome": "network", "rule": "renju", "size": 9}
    run = evo.train(tmp_path / "source", generations=0, workers=1, **TINY | game)
    for start in (run.folder, f"{run.folder}:centre", run.folder / "champions/0000000.json"):
        assert settled({"start": str(start)}).model_dump(include=set(game)) == game
    heir = settled({"start": str(run.folder), "size": 11})
    assert (heir.size, heir.rule) == (11, "renju")


@pytest.mark.parametrize(
    ("named", "survivors"),
    [
        ({"genome": "network", "population": 500}, 10),
        ({"genome": "network", "population": 20}, 5),
        ({"genome": "network", "population": 500, "survival": 0.25}, 125),
        ({"population": 500}, 125),
    ],
)
def test_few_layers_survive_unless_more_are_asked_for(named, survivors):
    settings = settled(named)
    assert round(settings.survival * settings.population) == survivors


@pytest.mark.parametrize(
    ("named", "nodes", "rate"),
    [
        ({"start": "champion"}, 6000, 0.0014),
        ({"start": "champion", "head_start": 0, "learning_rate": 0.002}, 500, 0.002),
        ({"start": "champion", "nodes": 100}, 100, 0.007),
        ({"start": "champion", "genome": "table"}, 500, 0.007),
        ({"start": "champion1"}, 500, 0.007),
    ],
)
def test_only_a_trained_learner_skips_the_shallow_games_of_youth(named, nodes, rate):
    settings = settled(*LONG, named)
    assert (settings.budget_at(0).nodes, settings.learning_rate) == (nodes, rate)


def test_a_learner_hands_on_its_age(tmp_path):
    young = {"genome": "learner", "head_start": 70, "generations": 1}
    run = evo.train(tmp_path, workers=1, **TINY | young)
    heir = settled(*LONG, {"start": f"{run.folder}:centre"})
    assert (heir.head_start, heir.learning_rate) == (71, 0.007)


def test_a_start_from_the_champion_keeps_its_network():
    plan = plan_run(Path("no such run"), [{"start": "champion", "rule": "renju"}])
    assert plan.settings.genome == "learner"
    ours, theirs = plan.founders.network, evo.player("champion", "renju").genome.network
    assert ours.shape == theirs.shape._replace(has_gates=True)
    for kept, old in zip(*(n.shape.layers(n.weights) for n in (ours, theirs)), strict=True):
        assert (kept[tuple(map(slice, old.shape))] == old).all()


@pytest.mark.parametrize(
    ("layers", "complaint"),
    [
        ([{"genome": "network", "units": 16}], "units has no effect when genome is network"),
        ([{"learning_rate": 0.1}], "learning_rate has no effect when genome is table"),
        ([{"hidden": 4}], "hidden has no effect when genome is table"),
        ([*LONG, {"survival": 0.5}], "survival has no effect when strategy is averaging"),
        ([*LONG, {"hall_of_fame": 2}], "hall_of_fame has no effect when guest_games is 0"),
        ([{"growth_generations": 9}], "growth_generations has no effect when final_nodes is none"),
    ],
)
def test_a_setting_without_effect_is_refused(layers, complaint):
    with pytest.raises(SettingError, match=complaint):
        settled(*layers)


def test_a_mutation_function_takes_the_place_of_the_aberrance():
    with pytest.raises(SettingError, match="aberrance has no effect when mutation is a function"):
        settled({"aberrance": 0.3}, mutation=lambda genes, rng: genes)


@pytest.mark.parametrize("flags", [{"strategy": "cma"}, {"depth": 2}, {"nodes": 9000}])
def test_a_flag_may_take_away_the_effect_of_a_recipes_setting(flags):
    settings = settled(*LONG, flags)
    assert settings.model_dump(include=set(flags)) == flags
    assert settings.budget_at(10**6).likely_nodes >= settings.budget_at(0).likely_nodes


def test_a_stored_setting_without_effect_still_resumes(fixtures, tmp_path):
    folder = Path(shutil.copytree(fixtures / "run-v1", tmp_path / "old"))
    manifest = json.loads((folder / "run.json").read_text())
    manifest["settings"]["reuse"] = 4.0
    (folder / "run.json").write_text(json.dumps(manifest))
    assert evo.train(folder, generations=3, reuse=4.0, workers=1).generation == 3


def test_an_old_learner_keeps_the_defaults_of_its_day(fixtures):
    old, new = evo.Run(fixtures / "run-v2").settings, settled({"genome": "learner"})
    assert (old.batch, old.learning_rate) == (512, 0.003)
    assert (new.batch, new.learning_rate) == (1024, 0.007)


def test_a_recipe_extends_those_beside_it_and_those_that_ship(tmp_path):
    (tmp_path / "base.toml").write_text('extends = "long"\npopulation = 32\nnodes = 50')
    (tmp_path / "mine.toml").write_text('extends = "base.toml"\nnodes = 70\ngenerations = 3')
    settings = settled(*read_recipe(tmp_path / "mine.toml"))
    assert (settings.genome, settings.population, settings.nodes) == ("learner", 32, 70)
    assert (settings.generations, settings.minutes) == (3, None)


@pytest.mark.parametrize(
    ("parent", "complaint"),
    [
        ('"mine.toml"', "a circle"),
        ("3", "needs the name"),
        ('""', "needs the name"),
        ('"strategies"', "describes a sweep"),
    ],
)
def test_a_bad_extends_is_named(tmp_path, parent, complaint):
    (tmp_path / "mine.toml").write_text(f"extends = {parent}")
    with pytest.raises(SettingError, match=complaint):
        read_recipe(tmp_path / "mine.toml")


def test_a_plan_that_another_trainer_has_outdated_is_refused(tmp_path):
    plan = plan_run(tmp_path, [TINY | {"generations": 1}])
    evo.train(tmp_path, generations=0, seed=5, workers=1, **TINY)
    with pytest.raises(RunError, match="another trainer has just changed"):
        train_with(InProcess(), plan)
