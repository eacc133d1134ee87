import numpy as np
import pytest

from evo.errors import SettingError
from evo.genome.layout import unevolved
from evo.runs.recipes import shipped
from evo.runs.settings import Settings
from evo.sweeps.plan import read_plan
from evo.sweeps.runner import Sweeper
from evo.training.hooks import NO_HOOKS
from evo.training.strategies import STRATEGIES
from evo.training.strategies.breeder import Breeder

BUDGET = "training_games = 10_000\n"


@pytest.fixture
def cells_of(tmp_path):
    def cells_of(text):
        (tmp_path / "sweep.toml").write_bytes(text.encode())
        return read_plan(tmp_path / "sweep.toml").cells()

    return cells_of


def test_every_variant_meets_every_point_of_the_grid(cells_of):
    cells = cells_of(
        f"\ufeff{BUDGET}[settings]\r\nstep = 0.2\r\n[grid]\r\npopulation = [8, 16]\r\n"
        "[variants.plain]\r\n[variants.bold]\r\nstep = 0.4\r\n"
    )
    assert [(cell.name, cell.settings.step, cell.settings.population) for cell in cells] == [
        ("plain population=8", 0.2, 8),
        ("plain population=16", 0.2, 16),
        ("bold population=8", 0.4, 8),
        ("bold population=16", 0.4, 16),
    ]


def test_stages_end_at_the_last_generation_within_their_games(cells_of):
    (cell,) = cells_of(
        f"{BUDGET}stages = 2\n[settings]\npopulation = 10\ngames = 5\nguest_games = 1"
    )
    assert (cell.name, cell.generation_games, cell.stops) == ("base", 30, [0, 165, 332])


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("mutation", ["per-gene", "hutia"])
@pytest.mark.parametrize("aberrance", [0, 0.005, 0.0051])
def test_a_cell_is_warned_of_just_if_it_never_mutates(
    cells_of, caplog, strategy, mutation, aberrance
):
    named = {"strategy": strategy, "mutation": mutation, "aberrance": aberrance, "population": 32}
    ignored = Settings(strategy=strategy).ignored()
    settings = "\n".join(f"{name} = {named[name]!r}" for name in named.keys() - ignored)
    (cell,) = cells_of(f"{BUDGET}[settings]\n{settings}")
    founders = np.tile(unevolved(), (32, 1))
    breeder = Breeder(cell.settings, NO_HOOKS)
    breeder.begin(founders, np.zeros(32))
    is_frozen = (breeder.ask(np.random.default_rng(0)).genes == founders).all()
    assert ("cell 'base' can never mutate" in caplog.text) == is_frozen


def test_the_shipped_sweeps_need_no_other_file(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    sweeps = shipped("sweeps").values()
    assert "hutia-rates" in [path.stem for path in sweeps]
    for path in sweeps:
        Sweeper(read_plan(path), None)
    assert not caplog.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "training_games is needed"),
        ("training_game = 5", "unknown key 'training_game'; choose from training_games"),
        ("training_games = 5", "4 stages need training_games of"),
        ("training_games = '5'", "'training_games' should be a valid integer, not '5'"),
        (f"{BUDGET}seeds = 3", "'seeds' should be a valid list, not 3"),
        (f"{BUDGET}seeds = []", "'seeds' has too few values"),
        (f"{BUDGET}seeds = [1, 1]", "a seed twice"),
        (f"{BUDGET}grid = 3", "'grid' should be a [section]"),
        (f"{BUDGET}[grid]\nstep = 0.1", "'grid.step' should be a valid list"),
        (f"{BUDGET}[grid]\nstep = [0.1, 0.10]", "have the same settings"),
        (f"{BUDGET}[grid]\nstep = [0.1, 7]", "cell 'step=7': step should be less"),
        (f"{BUDGET}[grid]\naberance = [0.1]", "did you mean 'aberrance'?"),
        (f"{BUDGET}[grid]\nlearning_rate = [0.1, 0.2]", "learning_rate has no effect when genome"),
        (f"{BUDGET}[settings]\nunits = 16", "units has no effect when genome is table"),
        (f"{BUDGET}extends = 'nowhere'", "no recipe of that name"),
        (f"{BUDGET}[grid]\nseed = [1]", "use seeds and not seed"),
        (f"{BUDGET}[grid]\nseeds = [1]", "seeds belongs above"),
        (f"{BUDGET}[grid]\nnodes = {[*range(1, 202)]}", "at most 200 cells, not 201"),
        (f"{BUDGET}[settings]\nminutes = 1", "use training_games and not minutes"),
        (f"{BUDGET}[grid]\nstep = [0.1]\n[variants.a]\nstep = 0.2", "both by the grid and by"),
        (f"{BUDGET}[variants.'=1+1']", "variant '=1+1' needs a name"),
        (f"{BUDGET}[measure]\nnode = 5", "unknown key 'measure.node'; choose from player"),
        (f"{BUDGET}[measure]\nplayer = 'best'", "should be 'champion' or 'centre', not 'best'"),
        (f"{BUDGET}[measure]\nopponent = 3", "'measure.opponent' should be a valid string"),
        (f"{BUDGET}[measure]\nopponent = []", "'measure.opponent' has too few values"),
        (f"{BUDGET}[measure]\nopponent = {[*'abcdefghijk']}", "has too many values"),
        (f"{BUDGET}[measure]\nopponent = ['tg1', 'tg1']", "has a name twice"),
    ],
)
def test_mistakes_are_named(cells_of, text, cause):
    with pytest.raises(SettingError) as refusal:
        cells_of(text)
    assert cause in str(refusal.value)


def test_a_sweep_extends_a_recipe_but_for_its_goal(cells_of):
    text = "training_games = 9000\nextends = 'long'\n[grid]\nreuse = [1.0, 2.0]"
    settings = [cell.settings for cell in cells_of(text)]
    assert [(each.reuse, each.population, each.minutes) for each in settings] == [
        (1, 128, None),
        (2, 128, None),
    ]


def test_a_shared_setting_needs_an_effect_in_one_cell_only(cells_of):
    variants = "[variants.plain]\n[variants.cma]\nstrategy = 'cma'"
    assert len(cells_of(f"{BUDGET}[settings]\naberrance = 0.3\n{variants}")) == 2
