import pytest

import evo
from evo.arena.games import Batch, Pairing
from evo.board.rules import Colour, Rule
from evo.search.budget import Budget
from evo.search.searcher import Searcher
from evo.training.members import Member
from evo.training.quick_games import QuickBatch


@pytest.mark.parametrize("rule", Rule)
@pytest.mark.parametrize("max_moves", [11, 81])
def test_the_compiled_loop_plays_the_games_that_python_does(rule, max_moves):
    genome = evo.player("champion1").genome
    searchers = [Searcher(genome.weights(), Budget(nodes=40)) for _ in Colour]
    guests = [
        evo.player(name) for name in ("tg3", "unevolved,depth=2", "champion2,nodes=60", "random")
    ]
    players = dict(enumerate([Member(genome.weights(), searchers, 0.1), *guests]))
    openings = [tuple(evo.parse_points(text)) for text in ("", "e5 d4 c6")]
    pairings = [
        Pairing(black, white, opening, black + white)
        for black in players
        for white in players.keys() - {black}
        for opening in openings
    ]
    quick, slow = (
        list(kind(9, rule, players, pairings, max_moves).games()) for kind in (QuickBatch, Batch)
    )
    assert quick == slow
