import math

import pytest

import evo
from evo.arena.books import book
from evo.arena.openings import Purpose
from evo.board.board import Board
from evo.board.rules import Rule
from evo.genome.tuning import PLY
from evo.search.budget import Budget
from evo.search.moves import POINT_MASK
from evo.search.ordering import list_ranked_moves
from evo.search.root import begin
from evo.search.searcher import Searcher
from evo.search.transpositions import SHORTLIST, new_table


@pytest.mark.parametrize("rule", Rule)
def test_a_shortlist_and_the_rest_are_all_the_moves_in_order(rule):
    genome = evo.player("champion", rule).genome
    searcher = Searcher(genome.weights(), Budget(nodes=100), genome.network)
    (bucket,), long_lists = new_table(1), 0  # each position finds the last one's shortlist there
    for opening in book(15, rule, Purpose.EVALUATION)[:20]:
        board = Board(rule=rule, moves=opening)
        search, weights, network = searcher.seat(board)[:3]
        state = search, board.position, weights
        count = begin(*state, 100, math.inf, False)
        candidates = search["moves"][0, :count].tolist()

        def listing(listed, state=state, network=network):
            count, has_more = list_ranked_moves(*state, network, bucket, 20 * PLY, 0, listed)
            return sorted(state[0]["moves"][0, :count].tolist(), reverse=True), has_more

        first, has_more = listing(0)
        cost = int(search["network_cost"])
        assert listing(0) == (first, has_more)
        assert search["network_cost"] == cost > 0
        moves = first + (listing(len(first))[0] if has_more else [])
        assert moves == sorted(moves, reverse=True)
        assert sorted(move & POINT_MASK for move in moves) == sorted(candidates)
        long_lists += len(moves) > SHORTLIST
    assert long_lists > 10
