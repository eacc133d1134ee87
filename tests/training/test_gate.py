import numpy as np
import pytest

import evo
from evo.arena.matches import Arena
from evo.arena.ratings import Evidence, score_of
from evo.genome.genome import Genome
from evo.genome.layout import unevolved
from evo.roster import genome_named
from evo.runs.curve import Curve
from evo.runs.settings import Settings
from evo.training.gate import FALSE_CROWNINGS, MISSED_GAINS, Gate
from evo.training.playoff import Playoff
from evo.training.rating import Rater
from evo.workers import start_workers
from tests.runs import TINY

GAMES = Settings().playoff_games


def simulate(elo, rng, most_playoffs=60):
    """A test's verdict and its length in play-offs, for a challenger that leads by `elo`."""
    carried = Evidence()
    for playoffs in range(1, most_playoffs + 1):
        gate, own = Gate(carried, GAMES), Evidence()
        for pairs in rng.binomial(2, score_of(elo), (GAMES // 20, 10)) / 2:
            own += Evidence(len(pairs), float(pairs.sum()), float(pairs @ pairs))
            if (verdict := gate.verdict(own)) is not None:
                return verdict, playoffs
        carried += own
    return None, most_playoffs


def test_an_equal_challenger_is_seldom_crowned():
    rng = np.random.default_rng(0)
    assert np.mean([simulate(0, rng)[0] is True for _ in range(200)]) <= FALSE_CROWNINGS


@pytest.mark.parametrize(("elo", "most_playoffs"), [(20, 12), (60, 2), (150, 1)])
def test_a_stronger_challenger_is_crowned(elo, most_playoffs):
    rng = np.random.default_rng(0)
    verdicts, lengths = zip(*(simulate(elo, rng) for _ in range(100)), strict=True)
    assert verdicts.count(True) >= 100 * (1 - MISSED_GAINS)
    assert np.median(lengths) <= most_playoffs


def test_a_loser_is_not_crowned_on_earlier_challengers_merits():
    gate = Gate(Evidence(1000, 700, 600), GAMES)
    assert gate.verdict(Evidence(1, 1, 1)) is None
    assert gate.verdict(Evidence(25, 10, 7)) is None
    assert gate.verdict(Evidence(25, 15, 12)) is True


def test_a_final_crowns_the_strong_and_carries_an_open_test_on(tmp_path):
    settings = Settings(playoff_games=40, playoff_nodes=100)
    rater = Rater(settings, tmp_path, Curve([]))
    playoff = Playoff(settings, 0, rater, np.random.default_rng(0), start_workers(1))
    strong, weak = genome_named("champion"), Genome(unevolved())
    assert playoff.final(strong, weak, Evidence()) == (True, Evidence())
    assert playoff.final(strong, strong, Evidence(2, 1, 1)) == (False, Evidence(22, 11, 6))


@pytest.mark.parametrize(("genome", "finals"), [("learner", [30, 40, 80]), ("table", [30] * 3)])
def test_search_genes_contend_at_the_budget_that_tunes_them(tmp_path, monkeypatch, genome, finals):
    played, match = [], Arena.match

    def noted(arena, challenger, champion, *rest):
        played.append((challenger.budget.nodes, champion.budget.nodes))
        return match(arena, challenger, champion, *rest)

    monkeypatch.setattr(Arena, "match", noted)
    growing = {"nodes": 10, "final_nodes": 80, "growth_generations": 3, "generations": 3}
    evo.train(tmp_path, genome=genome, workers=1, **TINY | growing)
    assert played == [(nodes, nodes) for nodes in finals]
