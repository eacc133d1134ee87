import numpy as np
import pytest

import evo
from evo.board.patterns import PATTERNS
from evo.genome.features import features_of
from evo.search.table_evaluation import SUMS, evaluate, sum_afresh
from evo.training.strategies import STRATEGIES
from tests.runs import TINY, contents

TABLE = len(evo.gene_names())
MEANS, SPREADS = evo.feature_scales()


def value(genes, mine, theirs, board):
    total = 100 * (genes[0] - 0.5) * board[1, 2]
    for feature in range(1, len(mine)):
        total += 100 * (genes[feature] - 0.5) * (mine[feature] - theirs[feature]) / SPREADS[feature]
    return total + 1 / (genes[0] < 1.4) - 1


@pytest.fixture(scope="module")
def model():
    """It has as many genes as a learner's search has, so a length alone would mislead."""
    return evo.Model(value, genes=len(evo.feature_names()))


def train(folder, generations, **keywords):
    return evo.train(folder, generations=generations, **{"workers": 1} | TINY | keywords)


@pytest.fixture(scope="module")
def run(model, tmp_path_factory):
    return train(tmp_path_factory.mktemp("runs") / "mine", 4, model=model)


@pytest.mark.parametrize("moves", ["c2 e5 d4 f4", "c2 e5 d4"])
def test_its_result_is_added_to_the_tables_value(model, moves):
    def value_of(genome):
        sum_afresh(sums := np.zeros(1, SUMS)[0], board.position, weights := genome.weights())
        return evaluate(sums, board.position, weights)

    board = evo.Board(size=9, moves=moves)
    board.refresh()
    genes = np.random.default_rng(0).uniform(0.3, 0.6, len(evo.gene_names(model)))
    mine, theirs = (
        np.bincount([f for n in patterns for f in features_of(PATTERNS[n])], minlength=48)
        for patterns in board.position["patterns"][[board.to_move, board.to_move.other]]
    )
    stones = np.choose(board.array(), [0, 1, -1]) * (-1) ** int(board.to_move)
    added = value_of(evo.Genome(genes, model=model)) - value_of(evo.Genome(genes[:TABLE]))
    assert added == pytest.approx(value(genes[TABLE:], mine, theirs, stones), abs=1.1)


def test_its_genes_follow_the_tables_from_one_half_and_evolve(run):
    assert run.checkpoint(0).population.genes.tolist() == [[0.5] * (TABLE + 48)] * 8
    assert (run.latest.centre[TABLE:] != 0.5).any()
    assert (run.settings.genome, run.hooks) == ("model", {"model": "value"})
    assert len(run.curve.ratings) > 2


@pytest.mark.slow
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_it_resumes_exactly_under_each_strategy(model, tmp_path, strategy):
    train(tmp_path / "broken", 1, model=model, strategy=strategy)
    ends = (
        train(tmp_path / name, 2, model=model, strategy=strategy) for name in ("broken", "whole")
    )
    assert len({end.digest for end in ends}) == 1


@pytest.mark.slow
def test_it_is_the_same_in_a_fork_and_on_workers(run, model, tmp_path):
    assert evo.train(tmp_path, fork=f"{run.folder}@2", model=model, workers=2).digest == run.digest


def test_it_plays_wherever_it_is_given(run, model):
    genes = run.champion().genes
    players = (
        run,
        evo.Run(run.folder, model=model),
        evo.Agent(evo.Run(run.folder), model=model),
        evo.Agent(genes, model=model),
    )
    matches = [evo.match(each, "tg1", 2, size=9).games for each in players]
    assert matches == matches[:1] * len(players)
    rows = run.latest.population.genes
    assert len(set(evo.evaluate(rows, model=model, size=9, nodes=20, workers=1).fitness)) > 2


def test_nothing_plays_without_it(run, cli, tmp_path):
    before = contents(run.folder)
    for name in (run.folder, f"{run.folder}:centre", run.folder / "champions/0000000.json"):
        assert "without its model value" in cli.error("match", name, "tg1")
    assert "model" in cli.error("train", "--out", run.folder)
    assert "model" in cli.error("train", "--start", run.folder, "--out", tmp_path / "heir")
    with pytest.raises(evo.EvoError, match="model"):
        evo.Agent(run.champion().genes)
    with pytest.raises(evo.EvoError, match="without its model"):
        evo.evaluate([evo.Run(run.folder).champion()] * 2, workers=1)
    assert "value" in cli("status", run.folder)
    assert contents(run.folder) == before


@pytest.mark.slow
def test_another_model_is_refused(run):
    with pytest.raises(evo.EvoError, match="value"):
        train(run.folder, 5, model=evo.Model(lambda g, m, t, b: 0.0, 48, name="other"))
    with pytest.raises(evo.EvoError, match="has 3 genes"):
        train(run.folder, 5, model=evo.Model(lambda g, m, t, b: 0.0, 3, name="value"))


def test_a_failure_in_a_game_loses_nothing(model, tmp_path):
    train(tmp_path, 1, model=model)
    with pytest.raises(evo.EvoError, match="the model raised an error, or returned NaN"):
        train(tmp_path, 2, model=model, mutation=lambda genes, rng: genes + 1)
    assert train(tmp_path, 2, model=model).history["generation"].tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda genes, mine, theirs, board: open("x"), "cannot compile the model <lambda>"),  # noqa: SIM115, PTH123
        (lambda genes: 0.0, "cannot compile"),
        (lambda genes, mine, theirs, board: genes[9], "raised IndexError"),
        (lambda genes, mine, theirs, board: np.nan, "returned nan"),
        ("value", "needs a function"),
    ],
)
def test_a_bad_function_gets_one_line(function, cause):
    with pytest.raises(evo.EvoError, match=cause) as refusal:
        evo.Model(function, genes=2)
    assert "\n" not in str(refusal.value)
