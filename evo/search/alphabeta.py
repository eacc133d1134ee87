"""Principal-variation search, and the iterative deepening that drives it."""

import numpy as np

from evo.board.patterns import Threat
from evo.board.points import NO_POINT
from evo.board.position import Position, is_full, recent_move
from evo.board.threats import (
    find_threat,
    has_threat,
    is_allowed,
    play,
    refresh,
    threat_at,
    undo,
)
from evo.genome.weights import Weights
from evo.jit import inlined, integer, kernel
from evo.search.evaluation import evaluate, sum_afresh, sum_after_move
from evo.search.moves import (
    ABOVE_ALL,
    POINT_BITS,
    POINT_MASK,
    list_candidates,
    list_defences,
    next_move,
    rank_moves,
    update_history,
)
from evo.search.state import INFINITE, MAX_PLY, PROVEN, WIN, Search, clock, is_out_of_budget
from evo.search.table import AT_LEAST, AT_MOST, Table, entry_for, holds, recalled_score, store
from evo.search.tactics import MAX_FOURS, can_make_open_four, settled_score, win_by_fours

PLY = 4  # depth is counted in quarter plies, so that a threat can extend by less than one
DEFENCE_COST = 2  # the depth spent on parrying an open three; blocking a four is free
PARRY_HORIZON = -3  # an open three is still parried this far past the leaves
SHALLOW = 6 * PLY  # below this, a value far outside the window is trusted
AHEAD_MARGIN = 3  # how far, for each quarter ply left
BEHIND_MARGIN = 20
DELAY_DEPTH = 4 * PLY  # below this, a four that only puts off a parry is skipped
DELAY_REDUCTION = 6
THREAT_RELIEF = 6  # a move that makes a three is reduced by this much less
FAINT_DEPTH = 4 * PLY  # below this, a move with a small share of the top priority is dropped
FAINT_RATIO = 4
ASPIRATION_DEPTH = 5  # from this many plies, a score is first sought near the last one
ASPIRATION_WIDTH = 25

# Sixteen times the natural logarithm, for reductions that grow with depth and with lateness.
LOGS = np.rint(16 * np.log(np.arange(1024).clip(1))).astype(np.int64)


@inlined
def _reduction(depth: int, tried: int) -> int:
    return integer(LOGS[depth // PLY + 1] * LOGS[tried + 1] * 11 >> 10)


@inlined
def _moves_worth_trying(depth: int, is_improving: bool) -> int:
    return 5 + depth * depth * 10 // 256 + 4 * is_improving


@kernel
def _list_moves(search: Search, position: Position, ply: int) -> int:
    moves, waiter = search.moves[ply], 1 - position.mover
    if has_threat(position, waiter, Threat.FIVE):
        moves[0] = find_threat(position, waiter, Threat.FIVE)
        return integer(is_allowed(position, moves[0], position.mover))
    if can_make_open_four(position, waiter):
        return list_defences(position, moves)
    return list_candidates(position, moves)


@kernel
def alpha_beta(
    search: Search,
    position: Position,
    weights: Weights,
    table: Table,
    depth: int,
    alpha: int,
    beta: int,
    ply: int,
) -> int:
    """The mover's score: exact between `alpha` and `beta`, and a bound outside them."""
    mover = position.mover
    is_root = ply == 0
    is_principal = beta - alpha > 1

    # 1. Stop where the game is decided, or the budget is spent.
    if not is_root:
        settled = settled_score(position, ply)
        if settled:
            return settled
        if is_full(position) or is_out_of_budget(search):
            return 0
        if alpha >= WIN - ply - 1:
            return alpha
        sum_after_move(search.sums[ply], search.sums[ply - 1], position, weights)
    value = search.values[ply] = evaluate(search.sums[ply], mover, weights)
    if ply >= MAX_PLY - 1:
        return value
    faces_four = has_threat(position, 1 - mover, Threat.FIVE)
    faces_three = not faces_four and can_make_open_four(position, 1 - mover)
    is_quiet = not faces_four and not faces_three

    # 2. At a leaf, or too far behind for anything else to help, only a run of fours counts.
    is_hopeless = is_quiet and not is_principal and value + BEHIND_MARGIN * depth <= alpha
    is_leaf = not faces_four and depth <= PARRY_HORIZON * faces_three
    if is_leaf or (is_hopeless and depth < SHALLOW):
        if value >= beta:
            return value
        win = win_by_fours(search, position, integer(ply), integer(NO_POINT), integer(MAX_FOURS))
        return win if win else value

    # 3. Ask the transposition table.
    key = position.key
    entry = entry_for(table, key)
    favourite = NO_POINT
    if holds(entry, key):
        favourite = entry.move
        score = recalled_score(entry, ply)
        is_cut = entry.bound & (AT_LEAST if score >= beta else AT_MOST)
        if is_cut and not is_principal and (entry.depth >= depth or abs(score) >= PROVEN):
            return score
    if is_root and search.depth > 0:
        favourite = search.best_move

    # 4. Far enough ahead, the mover needs no search of its moves.
    is_comfortable = value - AHEAD_MARGIN * depth >= beta > -PROVEN
    if is_quiet and not is_principal and depth < SHALLOW and is_comfortable:
        return value

    # 5. Try the moves, most promising first. A position with no favourite yet gets less depth.
    if is_quiet and not is_root and favourite == NO_POINT and depth >= 3 * PLY:
        depth -= PLY
    moves, history = search.moves[ply, : _list_moves(search, position, ply)], search.history[mover]
    counters, last_move = search.counters[mover], recent_move(position, 1)
    rank_moves(position, weights, history, moves, favourite, integer(counters[last_move]))
    enough = _moves_worth_trying(depth, ply > 1 and value > search.values[ply - 2])
    best, best_move, bound = ply + 4 - WIN, favourite, AT_MOST
    ranked, top_priority = ABOVE_ALL, 0
    for tried in range(len(moves)):
        # 6. Drop unlikely moves near the leaves, but never before one has been found that holds.
        may_drop = best > -PROVEN and not is_root
        if may_drop and is_quiet and tried >= enough:
            break
        ranked = next_move(moves, ranked)
        point, priority = ranked & POINT_MASK, ranked >> POINT_BITS
        if point != favourite:
            top_priority = max(top_priority, priority)
        if may_drop and is_quiet and depth < FAINT_DEPTH and priority * FAINT_RATIO < top_priority:
            break
        threat = threat_at(position, point, mover)
        is_delay = faces_three and threat >= Threat.FOUR
        if (may_drop and is_delay and depth < DELAY_DEPTH) or (
            is_root and search.is_excluded[point]
        ):
            continue

        # 7. Forced replies cost little depth, and late moves cost more.
        rest, reduction = depth - PLY, 0
        if faces_four:
            rest = depth
        elif faces_three and not is_delay:
            rest = depth - DEFENCE_COST
        elif tried > 0 and rest > 0 and is_delay:
            reduction = DELAY_REDUCTION
        elif tried > 0 and rest > 0:
            is_sharp = threat >= Threat.THREE and threat != Threat.FOUR
            reduction = _reduction(depth, tried) - THREAT_RELIEF * is_sharp

        # 8. Expect a later move to fail, and search it in full only if it does not.
        search.nodes += 1
        play(position, point)
        score, floor = alpha + 1, -alpha - 1
        if reduction > 0:
            less = rest - reduction
            score = -alpha_beta(search, position, weights, table, less, floor, -alpha, ply + 1)
        if score > alpha and (tried > 0 or not is_principal):
            score = -alpha_beta(search, position, weights, table, rest, floor, -alpha, ply + 1)
        if is_principal and (tried == 0 or score > alpha):
            score = -alpha_beta(search, position, weights, table, rest, -beta, -alpha, ply + 1)
        undo(position)
        if search.stopped:
            return 0

        best = max(best, score)
        if not faces_four and (score <= alpha or score >= beta):
            update_history(history, point, depth, score >= beta)
        if score > alpha:
            alpha, best_move, bound = score, point, AT_LEAST | AT_MOST
            if is_root:
                search.best_move, search.best_score = point, score
            if score >= beta:
                bound = AT_LEAST
                if not faces_four:
                    counters[last_move] = point
                break

    # 9. Remember the result.
    if not is_root:
        store(entry, key, depth, best, bound, best_move, ply)
    return best


@kernel
def _search_root(
    search: Search, position: Position, weights: Weights, table: Table, plies: int
) -> None:
    """One iteration, in a window around the last score that widens until the new one fits."""
    score, width = search.best_score, ASPIRATION_WIDTH
    while not search.stopped:
        alpha, beta = integer(score - width), integer(score + width)
        if plies < ASPIRATION_DEPTH or abs(score) + width >= PROVEN:
            alpha, beta = integer(-INFINITE), integer(INFINITE)
        score = alpha_beta(search, position, weights, table, plies * PLY, alpha, beta, integer(0))
        if alpha < score < beta:
            return
        width *= 3


@kernel
def deepen(search: Search, position: Position, weights: Weights, table: Table) -> None:
    """Search one ply deeper at a time, leaving the result in `search`.

    The best move stays NO_POINT if every move that the search would consider loses at once.
    """
    refresh(position)
    search.history[:] = 0
    search.counters[:] = NO_POINT
    sum_afresh(search.sums[0], position, weights)
    mover = position.mover
    settled = settled_score(position, 0)
    if settled >= WIN - 3:
        threat = Threat.FIVE if settled == WIN - 1 else Threat.OPEN_FOUR
        search.best_move, search.best_score = find_threat(position, mover, threat), settled
        if not search.is_excluded[search.best_move]:
            return
    search.best_move, search.best_score = NO_POINT, 2 - WIN
    has_choice = _list_moves(search, position, 0) > 1
    for depth in range(1, search.max_depth + 1):
        earlier_move = search.best_move
        _search_root(search, position, weights, table, depth)
        if search.stopped:
            return
        search.depth = depth
        is_proven = abs(search.best_score) >= PROVEN
        is_steady = search.best_move == earlier_move and search.soft_deadline < search.deadline
        if is_proven or not has_choice or (is_steady and clock() >= search.soft_deadline):
            return
