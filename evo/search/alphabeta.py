"""Principal-variation search, and the iterative deepening that drives it."""

from evo.board.patterns import Threat
from evo.board.points import NO_POINT
from evo.board.position import EMPTY, Position, is_full, recent_move
from evo.board.threats import (
    find_threat,
    has_threat,
    is_allowed,
    key_after,
    play,
    refresh,
    threat_at,
    undo,
)
from evo.genome.tuning import PLY
from evo.genome.weights import Weights
from evo.jit import integer, kernel
from evo.network.folding import Folded
from evo.search.lazy_evaluation import evaluate_lazily, list_ranked_moves
from evo.search.moves import ABOVE_ALL, POINT_BITS, POINT_MASK, next_move, update_history
from evo.search.pruning import (
    is_pruned_by_policy,
    late_reduction,
    moves_worth_trying,
    pruning_margins,
)
from evo.search.state import INFINITE, MAX_PLY, PROVEN, WIN, Search, clock, is_out_of_budget
from evo.search.table_evaluation import sum_afresh, sum_after_move
from evo.search.tactics import can_make_open_four, list_moves, settled_score, win_by_fours
from evo.search.transpositions import (
    AT_LEAST,
    AT_MOST,
    Transpositions,
    entry_for,
    holds,
    recalled_score,
    store,
)
from evo.simd import prefetch


@kernel
def alpha_beta(
    search: Search,
    position: Position,
    weights: Weights,
    network: Folded,
    tt: Transpositions,
    depth: int,
    alpha: int,
    beta: int,
    ply: int,
) -> int:
    """The mover's score: exact between `alpha` and `beta`, and a bound outside them."""
    mover, tuning = position.mover, weights.tuning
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

    # 2. Value the position, with care only where the value can matter.
    faces_four = has_threat(position, 1 - mover, Threat.FIVE)
    faces_three = not faces_four and can_make_open_four(position, 1 - mover)
    is_quiet = not faces_four and not faces_three
    is_leaf = not faces_four and depth <= -tuning.parry_horizon * faces_three
    key = position.key
    entry = entry_for(tt, key)
    low, high = (alpha, beta) if is_leaf else pruning_margins(tuning, depth, alpha, beta, is_quiet)
    value = search.values[ply] = evaluate_lazily(
        search, position, weights, network, entry, ply, low, high
    )
    if ply >= MAX_PLY - 1:
        return value

    # 3. At a leaf, or too far behind for anything else to help, only a run of fours counts.
    trusts_value = is_quiet and not is_principal
    if is_leaf or (trusts_value and value <= low):
        if value >= beta:
            return value
        fours = integer(tuning.leaf_fours)
        win = win_by_fours(search, position, integer(ply), integer(NO_POINT), fours)
        return win if win else value

    # 4. Ask the transposition table.
    recalled = NO_POINT  # the transposition move
    if holds(entry, key):
        recalled, score = integer(entry.move), recalled_score(entry, ply)
        is_cut = entry.bound & (AT_LEAST if score >= beta else AT_MOST)
        if is_cut and not is_principal and (entry.depth >= depth or abs(score) >= PROVEN):
            return score
    if is_root and search.depth > 0:
        recalled = search.best_move

    # 5. Far enough ahead, the mover needs no search of its moves.
    if trusts_value and value >= high and beta > -PROVEN:
        return value

    # 6. A position with no transposition move gets less depth.
    if is_quiet and not is_root and recalled == NO_POINT and depth >= tuning.unknown_depth:
        depth -= tuning.unknown_reduction
    # Two positions can share an entry's check, so its move may not be playable here.
    if (
        faces_four
        or position.stones[recalled] != EMPTY
        or not is_allowed(position, recalled, mover)
    ):
        recalled = NO_POINT

    moves, history = search.moves[ply, :0], search.history[mover]
    enough = moves_worth_trying(tuning, depth, ply > 1 and value > search.values[ply - 2])
    best, best_move, bound = ply + 4 - WIN, recalled, AT_MOST
    ranked, top_priority, tried = ABOVE_ALL, 0, -1
    while True:
        # 7. Take the next move. The transposition move often spares the listing of the others.
        # Unlikely moves are dropped, but never before one has been found that holds.
        may_drop = best > -PROVEN and not is_root
        if may_drop and is_quiet and tried + 1 >= enough:
            break
        if tried < 0 and recalled != NO_POINT:
            point = recalled
        else:
            if ranked == ABOVE_ALL:
                count = list_ranked_moves(search, position, weights, network, depth, ply)
                moves = search.moves[ply, :count]
            ranked = next_move(moves, ranked)
            if ranked == 0:
                break
            point, priority = ranked & POINT_MASK, ranked >> POINT_BITS
            if point == recalled:
                continue
            top_priority = max(top_priority, priority)
            if may_drop and is_quiet and is_pruned_by_policy(tuning, depth, priority, top_priority):
                break
        tried += 1
        threat = threat_at(position, point, mover)
        is_delay = faces_three and threat >= Threat.FOUR
        if may_drop and is_delay and depth < tuning.delay_depth:
            continue
        if is_root and search.is_excluded[point]:
            continue

        # 8. Forced replies cost little depth, and late moves cost more.
        rest, reduction = depth - PLY, 0
        if faces_four:
            rest = depth
        elif faces_three and not is_delay:
            rest = depth - tuning.defence_cost
        elif tried > 0 and rest > 0 and is_delay:
            reduction = integer(tuning.delay_reduction)
        elif tried > 0 and rest > 0:
            reduction = late_reduction(tuning, depth, tried, threat)

        # 9. Expect a later move to fail, and search it in full only if it does not.
        search.nodes += 1
        prefetch(entry_for(tt, key_after(position, point)))
        play(position, point)
        score, floor, after = alpha + 1, -alpha - 1, ply + 1
        if reduction > 0:
            less = rest - reduction
            score = -alpha_beta(search, position, weights, network, tt, less, floor, -alpha, after)
        if score > alpha and (tried > 0 or not is_principal):
            score = -alpha_beta(search, position, weights, network, tt, rest, floor, -alpha, after)
        if is_principal and (tried == 0 or score > alpha):
            score = -alpha_beta(search, position, weights, network, tt, rest, -beta, -alpha, after)
        undo(position)
        if search.stopped:
            return 0

        best = max(best, score)
        if not faces_four and (score <= alpha or score >= beta):
            update_history(tuning, history, point, depth, score >= beta)
        if score > alpha:
            alpha, best_move, bound = score, point, AT_LEAST | AT_MOST
            if is_root:
                search.best_move, search.best_score = point, score
            if score >= beta:
                bound = AT_LEAST
                if not faces_four:
                    search.counters[mover, recent_move(position, 1)] = point
                break

    # 10. Remember the result.
    if not is_root:
        store(entry, key, depth, best, bound, best_move, ply)
    return best


@kernel
def _search_root(
    search: Search,
    position: Position,
    weights: Weights,
    network: Folded,
    tt: Transpositions,
    plies: int,
) -> None:
    """One iteration, in a window around the last score that widens until the new one fits."""
    score, width = search.best_score, integer(weights.tuning.aspiration_width)
    while not search.stopped:
        alpha, beta = integer(score - width), integer(score + width)
        if plies * PLY < weights.tuning.aspiration_depth or abs(score) + width >= PROVEN:
            alpha, beta = integer(-INFINITE), integer(INFINITE)
        score = alpha_beta(
            search, position, weights, network, tt, plies * PLY, alpha, beta, integer(0)
        )
        if alpha < score < beta:
            return
        width *= 3


@kernel
def deepen(
    search: Search, position: Position, weights: Weights, network: Folded, tt: Transpositions
) -> None:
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
    has_choice = list_moves(position, search.moves[0]) > 1
    for depth in range(1, search.max_depth + 1):
        earlier_move = search.best_move
        _search_root(search, position, weights, network, tt, depth)
        if search.stopped:
            return
        search.depth = depth
        is_proven = abs(search.best_score) >= PROVEN
        is_steady = search.best_move == earlier_move and search.soft_deadline < search.deadline
        if is_proven or not has_choice or (is_steady and clock() >= search.soft_deadline):
            return
