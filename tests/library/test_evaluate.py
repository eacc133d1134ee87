import multiprocessing

import numpy as np
import pytest

import evo
from evo.workers.kept import close_kept_workers
from tests.runs import TINY

QUICK = {"size": 9, "nodes": 30, "max_moves": 30}


@pytest.fixture
def genes():
    yield np.random.default_rng(0).uniform(0.4, 0.6, (8, len(evo.gene_names())))
    close_kept_workers()


def test_it_is_the_tournament_that_training_holds(tmp_path):
    seen = []

    def note(standings):
        seen.append(standings)
        return standings.fitness

    first = evo.train(tmp_path / "a", generations=2, workers=1, **TINY)
    evo.train(tmp_path / "b", generations=0, start=first, seed=7, fitness=note, workers=1, **TINY)
    (trained,) = seen
    standings = evo.evaluate(trained.genes, seed=np.int64(7), workers=1, **TINY)
    assert len(set(trained.fitness)) > 2
    for field in ("genes", "wins", "score", "foresight", "fitness"):
        assert np.array_equal(getattr(standings, field), getattr(trained, field))
    assert not np.array_equal(
        evo.evaluate(trained.genes, 8, workers=1, **TINY).fitness, trained.fitness
    )


def test_repeated_calls_start_no_new_workers(genes):
    def workers():
        return {process.pid for process in multiprocessing.active_children()}

    others = workers()
    first = evo.evaluate(genes, workers=2, **QUICK)
    started = workers() - others
    evo.evaluate(genes[:5], seed=1, workers=2, rule="renju", **QUICK)
    assert len(started) == 2
    assert workers() - others == started
    assert evo.evaluate(genes, workers=1, **QUICK).fitness.tolist() == first.fitness.tolist()
    assert not workers() & started


def test_opponents_take_all_the_guest_games(genes):
    class Loser(evo.Player):
        def move(self, board):
            return board.moves[0]

    standings = evo.evaluate(genes * 10, opponents=[Loser()], guest_games=5, workers=1, **QUICK)
    assert standings.wins.tolist() == [5] * 8
    assert (standings.genes == 1.5).all()


def test_learners_play_with_the_network_of_their_start(fixtures):
    genes = np.random.default_rng(0).uniform(0.4, 0.6, (6, len(evo.gene_names("learner"))))
    with pytest.raises(evo.EvoError, match="more than its genes"):
        evo.evaluate(genes, workers=1, **QUICK)
    started = evo.evaluate(genes, start=fixtures / "run-v2", workers=1, **QUICK)
    network = evo.Run(fixtures / "run-v2").champion().network
    whole = evo.evaluate([evo.Genome(row, network) for row in genes], workers=1, **QUICK)
    champions = evo.evaluate(genes, start="champion", workers=1, **QUICK)
    assert whole.fitness.tolist() == started.fitness.tolist() != champions.fitness.tolist()


def test_each_genome_sees_its_own_games(genes):
    standings = evo.evaluate(genes, workers=1, **QUICK)
    for row, games in enumerate(standings.games):
        assert np.mean([game.score for game in games]) == standings.score[row]
        assert [game.opponent for game in games].count(None) == 1
        for game in (game for game in games if game.opponent is not None):
            mirrored = game.moves, game.colour.other, 1 - game.score, row
            assert mirrored in standings.games[game.opponent]


@pytest.mark.parametrize(
    ("rows", "settings", "cause"),
    [
        (0, {}, "genes must be an array of genomes × "),
        (slice(1), {}, "two genomes or more"),
        (slice(4), {"genome": "network"}, "make a table genome"),
        (slice(4), {"node": 5}, "did you mean 'nodes'"),
        (slice(4), {"opponents": "tg1"}, "a list of players"),
    ],
)
def test_mistakes_are_named(genes, rows, settings, cause):
    with pytest.raises(evo.EvoError, match=cause):
        evo.evaluate(genes[rows], workers=1, **settings)
