"""Foresight: how well each genome of a league predicts all the league's games.

Five results say little about a genome, but the same games hold thousands of positions. At each
quiet one, every genome is asked who will win and which move the search will choose. The errors
are integers, so their sums do not depend on how the games were split into batches.

A learner's table plays both beside its network and, where the search spares that, alone. So it is
asked twice.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evo.arena.games import Game
from evo.board.board import Board
from evo.board.patterns import Threat
from evo.board.points import MAX_POINTS
from evo.board.position import Position, clear
from evo.board.rules import Colour
from evo.board.threats import has_threat, play, refresh
from evo.compiling.jit import integer, kernel
from evo.compiling.simd import LANES, add_to, clip, load, paged_record
from evo.genome.layout import MOST_UNITS
from evo.network.folding import Folded, fold
from evo.network.heads import FALLING, WORKSPACE, Workspace, policy_head, table_power, value_head
from evo.network.layout import WEIGHT_BITS, Network
from evo.search.lazy_evaluation import trusted_correction
from evo.search.moves import list_candidates, priority_entries, turn_of
from evo.search.state import PROVEN, SEARCH, Search
from evo.search.table_evaluation import SUMS, count_afresh, count_after_move, evaluate, weigh_counts
from evo.search.tactics import can_make_open_four, settled_score
from evo.training.targets import CERTAIN, LAMBDA_ONE, chance_of, leaf_finds_win, td_target

Numbers = NDArray[np.int32]
Floats = NDArray[np.float32]

ALONE, BESIDE_NETWORK = 0, 1
OUTCOME_ERROR, MOVE_ERROR = 0, 1

LEAST_POWER = 1 << WEIGHT_BITS - 3  # where a network all but ignores the table's priorities

# Only the moves of a side that is ahead are examples. Copying all of them entrenches any habit,
# and an unevolved population's habit is to block until the board is full.
AHEAD = CERTAIN * 9 // 16

# The error for a chosen move that so many halves of a move outrank; a tie is one half.
SURPRISE = np.rint(256 * np.log(1 + np.arange(2 * MAX_POINTS + 1) / 2)).astype(np.int32)


class Examination(NamedTuple):
    """Sums over some games, with a row for each genome."""

    errors: NDArray[np.int64]  # ALONE and BESIDE_NETWORK, each with its two kinds of error
    awake: Numbers  # by hidden unit: the positions in which it was active
    positions: NDArray[np.int64]  # their count, as the only number

    @classmethod
    def blank(cls, genomes: int) -> "Examination":
        errors, awake = np.zeros((genomes, 2, 2), np.int64), np.zeros((genomes, MOST_UNITS), "i4")
        return cls(errors, awake, np.zeros(1, np.int64))

    def add(self, other: "Examination") -> None:
        self.errors[:] += other.errors
        self.awake[:] += other.awake
        self.positions[:] += other.positions


class Examiner:
    """Replays games between agents on `board`, and adds up each genome's errors."""

    def __init__(
        self,
        weights: NDArray[np.void],
        board: Board,
        network: Network | None = None,
        td_lambda: float = 0.5,
    ) -> None:
        self.examination = Examination.blank(len(weights))
        self._board, self._network = board, fold(network, board.rule)
        self._td_lambda = round(td_lambda * LAMBDA_ONE)
        self._workspace, self._search = paged_record(WORKSPACE), paged_record(SEARCH)
        self._league = _League(
            weights,
            np.ascontiguousarray(weights["priorities"].T),
            np.zeros(1, SUMS),
            *self.examination,
            chosen=np.zeros(len(weights), np.float32),
            halves=np.zeros(len(weights), np.int32),
            candidates=np.zeros(MAX_POINTS, np.int32),
            logits=np.zeros(MAX_POINTS, np.int32),
            factors=np.zeros(MAX_POINTS, np.float32),
        )

    def examine(self, game: Game) -> None:
        moves, scores = np.array(game.moves, np.int32), np.array(game.scores, np.int32)
        targets = np.empty_like(scores)
        result = int(CERTAIN * game.outcome.score_for(Colour((len(moves) - 1) % 2)))
        _fill_targets(targets, scores, result, self._td_lambda)
        position, network = self._board.position, (self._workspace, self._network)
        _replay(self._league, self._search, position, *network, moves, scores, targets)


class _League(NamedTuple):
    """One row for each genome, but one column in `priorities`, so that loops vectorise."""

    weights: NDArray[np.void]
    priorities: Numbers
    sums: NDArray[np.void]  # one for all, since the counts are the position's
    errors: NDArray[np.int64]
    awake: Numbers
    positions: NDArray[np.int64]
    chosen: Floats  # the priority of the move that was played
    halves: Numbers
    candidates: Numbers
    logits: Numbers
    factors: Floats  # what the network makes of each candidate's priority


@kernel
def _fill_targets(targets: Numbers, scores: Numbers, result: int, td_lambda: int) -> None:
    later = CERTAIN - result
    for turn in range(len(scores) - 1, -1, -1):
        later = targets[turn] = td_target(chance_of(scores[turn]), later, td_lambda)


@kernel
def _replay(
    league: _League,
    search: Search,
    position: Position,
    workspace: Workspace,
    network: Folded,
    moves: Numbers,
    scores: Numbers,
    targets: Numbers,
) -> None:
    sums, opening = league.sums[0], len(moves) - len(scores)
    # A leaf must judge many positions whose result a deep search proves. Without them, a hidden
    # layer loses 55 Elo on games of 2,000 nodes. With them, the default run's plain table loses 75.
    asks_proven = league.weights[0].reads_counts or network.block_count > 0
    clear(position)
    refresh(position)
    for move in moves[:opening]:
        play(position, integer(move))
    count_afresh(sums, position)

    for turn, move in enumerate(moves[opening:]):
        mover, is_proven = position.mover, abs(scores[turn]) >= PROVEN
        is_forced = has_threat(position, 1 - mover, Threat.FIVE)
        is_asked = not is_forced and (asks_proven or not is_proven)
        if is_asked and (not is_proven or _leaf_would_judge(search, position)):
            _add_misses(league, position, workspace, network, targets[turn])
            is_example = targets[turn] >= AHEAD and not is_proven
            if is_example and not can_make_open_four(position, 1 - mover):
                candidates = league.candidates[: list_candidates(position, league.candidates)]
                league.factors[: len(candidates)] = 1
                _add_surprise(league, position, candidates, move, integer(ALONE))
                if network.block_count:
                    policy_head(workspace, position, network, candidates, league.logits)
                    _fill_factors(league, network, candidates, move)
                    _add_surprise(league, position, candidates, move, integer(BESIDE_NETWORK))
        play(position, integer(move))
        count_after_move(sums, sums, position)


@kernel
def _leaf_would_judge(search: Search, position: Position) -> bool:
    return not settled_score(position, integer(0)) and not leaf_finds_win(search, position)


@kernel
def _add_misses(
    league: _League, position: Position, workspace: Workspace, network: Folded, target: int
) -> None:
    own_part = value_head(workspace, position, network) if network.block_count else 0
    sums = league.sums[0]
    league.positions[0] += 1
    for genome, weights in enumerate(league.weights):
        weigh_counts(sums, weights)
        value = evaluate(sums, position, weights)
        league.errors[genome, ALONE, OUTCOME_ERROR] += (chance_of(value) - target) ** 2
        if network.block_count:
            value += trusted_correction(weights.tuning, network, own_part, value)
            league.errors[genome, BESIDE_NETWORK, OUTCOME_ERROR] += (chance_of(value) - target) ** 2
        for block in range(weights.block_count):
            add_to(league.awake[genome, block * LANES :], clip(load(sums.activities[block]), 1))


@kernel
def _fill_factors(league: _League, network: Folded, candidates: Numbers, move: int) -> None:
    """Turn the network's logits into factors on the table's priorities, with 1 for `move`."""
    power, own = max(table_power(network), LEAST_POWER), 0
    for index, point in enumerate(candidates):
        own = league.logits[index] if point == move else own
    for index in range(len(candidates)):
        lead = (league.logits[index] - own << WEIGHT_BITS) // power
        odds = FALLING[min(abs(lead), len(FALLING) - 1)] / FALLING[0]
        league.factors[index] = 1 / odds if lead > 0 else odds


@kernel
def _add_surprise(
    league: _League, position: Position, candidates: Numbers, move: int, company: int
) -> None:
    table, chosen, halves = league.priorities, league.chosen, league.halves
    turn = turn_of(position)
    attack, defence, near_last, near_own = priority_entries(position, move, turn)
    for genome in range(len(chosen)):
        pattern_part = table[attack, genome] + table[defence, genome]
        chosen[genome] = pattern_part + table[near_last, genome] + table[near_own, genome]
        halves[genome] = 0
    for index, point in enumerate(candidates):
        attack, defence, near_last, near_own = priority_entries(position, point, turn)
        factor = league.factors[index]
        for genome in range(len(chosen) if point != move else 0):
            pattern_part = table[attack, genome] + table[defence, genome]
            plain = np.int32(pattern_part + table[near_last, genome] + table[near_own, genome])
            priority = np.float32(plain) * factor
            halves[genome] += (priority > chosen[genome]) + (priority >= chosen[genome])
    for genome in range(len(chosen)):
        league.errors[genome, company, MOVE_ERROR] += SURPRISE[halves[genome]]
