from collections import Counter

import numpy as np
import pytest

from evo.arena.games import play_game
from evo.board.board import Board
from evo.board.patterns import Threat
from evo.board.points import MAX_POINTS, NO_POINT, parse_points
from evo.board.rules import Colour
from evo.board.threats import find_threat
from evo.compiling.simd import paged_record
from evo.genome.layout import unevolved
from evo.genome.weights import express
from evo.network.layout import VALUE_SCALE
from evo.players.agent import Agent
from evo.roster import genome_named
from evo.runs.settings import Settings
from evo.search.budget import Budget
from evo.search.moves import list_candidates
from evo.search.state import PROVEN, SEARCH
from evo.search.table_evaluation import SUMS, evaluate, sum_afresh
from evo.search.tactics import settled_score, win_by_fours
from evo.training.foresight import AHEAD, ALONE, BESIDE_NETWORK, Examiner
from evo.training.pairings import LEAGUE, draw, split_into_leagues
from evo.training.targets import CERTAIN
from tests.learning.slow_network import judge, table_value

OPENINGS = ("h8h9j10", "c3d5e3f6", "h8i7")


@pytest.mark.parametrize("members", [2, 3, 8, 33])
@pytest.mark.parametrize(("games", "guest_games"), [(5, 1), (5, 0), (1, 0), (4, 1), (6, 3), (5, 5)])
def test_every_genome_gets_its_games_with_fair_colours(members, games, guest_games):
    settings = Settings(games=games, guest_games=guest_games)
    pairings = draw(members, 3, settings, [(n,) for n in range(99)], np.random.default_rng(0))
    as_black, as_white = (Counter(pairing[side] for pairing in pairings) for side in (0, 1))
    for member in range(members):
        assert as_black[member] + as_white[member] == games
        assert abs(as_black[member] - as_white[member]) <= 1
    assert all(pairing.black != pairing.white for pairing in pairings)


@pytest.mark.parametrize("population", [2, 128, 129, 255, 257, 1000])
def test_leagues_cover_the_population_and_keep_mirrored_pairs(population):
    leagues = [range(population)[rows] for rows in split_into_leagues(population, Settings())]
    assert [row for league in leagues for row in league] == list(range(population))
    assert all(league.start % 2 == 0 and 2 <= len(league) <= LEAGUE + 1 for league in leagues)


def is_plain(board):
    """Whether a leaf sees the result without a value."""
    position = board.position
    return settled_score(position, 0) or win_by_fours(
        paged_record(SEARCH), position, 0, NO_POINT, 8
    )


def slow_errors(genes, game, asks_proven, judged=None):
    def chance(value):
        return CERTAIN / (1 + np.exp(-np.clip(value / VALUE_SCALE, -8, 8)))

    searcher = Agent(genes).searcher
    board = Board(moves=game.moves)
    later = CERTAIN * game.outcome.score_for(board.to_move.other)
    outcome_error = move_error = 0
    sums, room = np.zeros(1, SUMS)[0], np.zeros(MAX_POINTS, np.int32)
    for score in reversed(game.scores):
        move = board.undo()
        target = (later + chance(score)) / 2
        later = CERTAIN - target
        priorities, waiter = searcher.priorities(board), int(board.to_move.other)
        is_proven = abs(score) >= PROVEN
        is_left_out = is_proven and (not asks_proven or is_plain(board))
        if find_threat(board.position, waiter, Threat.FIVE) or is_left_out:
            continue
        sum_afresh(sums, board.position, searcher.weights)
        value = evaluate(sums, board.position, searcher.weights)
        value, priorities = judged(board) if judged else (value, priorities)
        outcome_error += (chance(value) - target) ** 2
        is_free = not find_threat(board.position, waiter, Threat.OPEN_FOUR)
        if target >= AHEAD and is_free and not is_proven:
            others = set(room[: list_candidates(board.position, room)].tolist()) - {move}
            above = sum(np.sign(priorities[p] - priorities[move]) / 2 + 0.5 for p in others)
            move_error += 256 * np.log(1 + above)
    return outcome_error, move_error


@pytest.mark.parametrize(("name", "asks_proven"), [("champion1", False), ("evolved", True)])
def test_foresight_matches_its_slow_twin(name, asks_proven):
    genes = genome_named(name).genes
    genomes = np.array([genes, np.full_like(genes, 0.5)])
    examiner, expected = Examiner(express(genomes), Board()), np.zeros((2, 2))
    for opening in OPENINGS:
        players = [Agent(genomes[0], Budget(nodes=3000 + colour)) for colour in Colour]
        game = play_game(Board(), *players, tuple(parse_points(opening)))
        examiner.examine(game)
        expected += [slow_errors(genes, game, asks_proven) for genes in genomes]
    errors = examiner.examination.errors[:, ALONE]
    assert errors == pytest.approx(expected, rel=0.01)
    assert (errors[0] < errors[1]).all()


def test_a_learners_table_is_judged_alone_and_beside_its_network():
    genome = genome_named("champion")
    table, (weights,) = genome.genes[: len(unevolved())], express(genome.genes[None])
    beside = Examiner(express(genome.genes[None]), Board(), genome.network)

    def judged(board):
        odds, chances = judge(board, genome.network.shape, genome.network.as_floats(), weights)
        value = table_value(board, weights)
        return value + (odds * VALUE_SCALE - value) * weights["tuning"]["trust"] / 64, chances

    expected = np.zeros((2, 2))
    for opening in OPENINGS:
        game = play_game(Board(), *[Agent(genome, nodes=100)] * 2, tuple(parse_points(opening)))
        beside.examine(game)
        expected += [slow_errors(table, game, True, source) for source in (None, judged)]
    own, added = beside.examination.errors[0, [ALONE, BESIDE_NETWORK]]
    assert own == pytest.approx(expected[0], rel=0.01)
    assert added == pytest.approx(expected[1], rel=0.1)  # integers may swap two near moves
    assert (added < own).all()
