import pickle
from dataclasses import dataclass

import numpy as np
import pytest

import evo
import evo.roster
from tests.runs import TINY

QUICK = {"size": 9, "workers": 1}


def test_an_array_plays_and_is_saved_as_a_genome(tmp_path):
    genes = evo.player("champion1").genes
    agent = evo.Agent(genes.tolist(), depth=np.int64(2), nodes=np.int32(500))
    agent.save(tmp_path / "mine.json")
    assert evo.player(tmp_path / "mine.json").genes.tolist() == genes.tolist()
    twin = "champion1,depth=2,nodes=500"
    assert evo.match(agent, "tg2", 6, **QUICK).games == evo.match(twin, "tg2", 6, **QUICK).games
    with pytest.raises(evo.EvoError, match=r"must end in \.json"):
        agent.save(tmp_path / "mine.npy")


@pytest.mark.parametrize("kind", ["table", "network"])
def test_an_agents_genes_are_its_own_and_within_bounds(kind):
    genes = np.linspace(-1, 2, len(evo.gene_names(kind)))
    agent = evo.Agent(genes, depth=1)
    genes[:] = 0.5
    assert (agent.genes.min(), agent.genes.max()) == (0.05, 1.5)
    board = evo.Board(moves="h8 h9")
    assert agent.move(board) in board.allowed_points()


def test_an_agent_that_has_searched_can_take_both_seats():
    fresh, used = (evo.player("champion1,nodes=300") for _ in range(2))
    board = evo.Board(moves="h8 h9")
    thought = used.think(board)
    assert evo.match(used, used, 4, **QUICK).games == evo.match(fresh, fresh, 4, **QUICK).games
    assert pickle.loads(pickle.dumps(used)).think(board) == thought


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda genes: evo.Agent(genes[1:]), r"gene_names.* genes, not 198$"),
        (lambda genes: evo.Agent([genes, genes]), "not 2 × "),
        (lambda genes: evo.Agent(genes * np.nan), "NaN"),
        (lambda genes: evo.Agent("champion1"), "array of numbers"),
        (lambda genes: evo.Agent(genes, 4), "depth=, nodes= or ms="),
        (lambda genes: evo.Agent(genes, nodes=2.5), "nodes must be a whole number"),
        (lambda genes: evo.Agent(genes, depth=0), "depth must be from 1"),
        (lambda genes: evo.match(genes, "tg1"), r"evo.Agent\(genes\), not ndarray"),
        (lambda genes: evo.match("tg1", "tg2", 2.5), "games must be a whole number"),
        (lambda genes: evo.gene_names("tree"), "'table', 'network', 'learner'"),
    ],
)
def test_mistakes_are_named(mistake, cause):
    with pytest.raises(evo.EvoError, match=cause):
        mistake(np.full(len(evo.gene_names()), 0.5))


def test_a_run_goes_wherever_its_folder_does(tmp_path):
    run = evo.train(tmp_path / "first", generations=2, workers=1, **TINY)
    assert (
        evo.match(run, "tg1", 4, **QUICK).games
        == evo.match(str(run.folder), "tg1", 4, **QUICK).games
    )
    assert evo.tournament(run, "tg1", games=2, **QUICK).ratings[0].name == str(run.folder)
    heir = evo.train(
        tmp_path / "heir", generations=0, start=run, opponents=[run], workers=1, **TINY
    )
    assert (heir.settings.start, *heir.settings.opponents) == (str(run.folder),) * 2


def test_numpys_numbers_are_numbers(tmp_path):
    plain = TINY | {"generations": 1, "seed": 3, "aberrance": 0.25, "lineage": True, "workers": 1}
    numpys = {name: np.array(value)[()] for name, value in plain.items()}
    assert evo.train(tmp_path / "a", **numpys).digest == evo.train(tmp_path / "b", **plain).digest
    plain = QUICK | {"games": 4, "seed": 5}
    numpys = {name: np.int64(value) for name, value in plain.items()}
    assert evo.match("random", "tg1", **numpys).games == evo.match("random", "tg1", **plain).games
    assert len(evo.tournament("random", "tg1", **numpys).matches[0].games) == 4


@pytest.mark.parametrize("swap2", [False, True])
@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (lambda: None, "Faulty: None is not a point"),
        (lambda: (4, 4), "Faulty: (4, 4) is not a point"),
        (lambda: 10**30, "is not a point"),
        (lambda: "z26", "Faulty: z26 is off the 9×9 board"),
        (lambda: 1 / 0, "Faulty: ZeroDivisionError: division by zero"),
    ],
)
def test_a_faulty_player_forfeits(answer, reason, swap2, monkeypatch):
    class Faulty(evo.Player):
        def move(self, board):
            return answer()

    monkeypatch.setitem(evo.roster.SHIPPED, "champion", "champion1-{rule}.json")  # a quick adviser
    match = evo.match(Faulty(), "tg1", 2, swap2=swap2, **QUICK)
    assert match.losses == len(match.forfeits) == 2
    assert reason in match.forfeits[0]


def test_a_fault_in_our_own_player_is_no_forfeit(monkeypatch):
    monkeypatch.setattr("evo.players.random_player.RandomPlayer.move", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        evo.match("random", "tg1", 2, **QUICK)


def test_a_player_may_be_a_dataclass_and_move_by_name():
    @dataclass
    class Nth(evo.Player):
        name: str
        place: int

        def move(self, board):
            return evo.point_name(board.allowed_points()[self.place])

    match = evo.match(Nth("last", -1), "tg1", 2, **QUICK)
    assert (match.names[0], match.forfeits) == ("last", [])
