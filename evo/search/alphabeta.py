"""Principal-variation search."""

from evo.board.patterns import Threat
from evo.board.points import NO_POINT
from evo.board.position import Position, is_full, recent_move
from evo.board.threats import (
    has_threat,
    is_playable,
    key_after,
    pass_turn,
    play,
    threat_at,
    undo,
)
from evo.compiling.jit import integer, kernel
from evo.compiling.simd import prefetch
from evo.genome.tuning import PLY
from evo.genome.weights import Weights
from evo.network.folding import Folded
from evo.search.lazy_evaluation import evaluate_lazily
from evo.search.moves import ABOVE_ALL, POINT_BITS, POINT_MASK, next_move, update_history
from evo.search.ordering import list_ranked_moves
from evo.search.pruning import (
    cost_of,
    late_defence_reduction,
    late_move_reduction,
    least_share,
    may_be_singular,
    may_pass,
    moves_worth_trying,
    node_reduction,
    pruning_margins,
)
from evo.search.state import MAX_PLY, PROVEN, WIN, Search, extend_line, is_out_of_budget
from evo.search.table_evaluation import sum_afresh, sum_after_move
from evo.search.tactics import can_make_open_four, settled_score, win_by_fours
from evo.search.transpositions import (
    AT_LEAST,
    AT_MOST,
    Transpositions,
    bucket_for,
    recall,
    store,
)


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
    mover, tuning, after = position.mover, weights.tuning, ply + 1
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
        if ply != search.pass_ply:
            sum_after_move(search.sums[ply], search.sums[ply - 1], position, weights)

    # 2. Value the position, with care only where the value can matter.
    faces_four = has_threat(position, 1 - mover, Threat.FIVE)
    faces_three = not faces_four and can_make_open_four(position, 1 - mover)
    is_quiet = not faces_four and not faces_three
    is_leaf = not faces_four and depth <= -tuning.parry_horizon * faces_three
    key = position.key
    bucket = bucket_for(tt, key)
    low, high = (alpha, beta) if is_leaf else pruning_margins(tuning, depth, alpha, beta, is_quiet)
    value = evaluate_lazily(search, position, weights, network, bucket, ply, low, high)
    search.values[ply] = value
    if ply >= MAX_PLY - 1:
        return value

    # 3. Quiescence and razoring: at a leaf, or too far behind, only a run of fours counts.
    trusts_value = is_quiet and not is_principal
    if is_leaf or (trusts_value and value <= low):
        if value >= beta:
            return value
        fours = integer(tuning.leaf_fours)
        win = win_by_fours(search, position, integer(ply), integer(NO_POINT), fours)
        return win if win else value

    # 4. Ask the transposition table.
    left_out = integer(search.left_out[ply])
    is_whole = left_out == NO_POINT
    known = recall(bucket, key, ply)
    recalled = NO_POINT  # the transposition move
    if is_whole and known.bound:
        recalled, score = known.move, known.score
        is_cut = known.bound & (AT_LEAST if score >= beta else AT_MOST)
        if is_cut and not is_principal and (known.depth >= depth or abs(score) >= PROVEN):
            return score
    if is_root and search.depth > 0:
        recalled = search.best_move

    # 5. Futility and the null move: far enough ahead, the mover needs no search of its moves.
    if trusts_value and is_whole and beta > -PROVEN:
        if value >= high:
            return value
        if not search.pass_ply and may_pass(tuning, depth, value - beta):
            sum_afresh(search.sums[after], position, weights)
            pass_turn(position)
            search.pass_ply, search.is_cut_node[after] = after, False
            less = depth - PLY - tuning.null_reduction
            score = -alpha_beta(search, position, weights, network, tt, less, -beta, -alpha, after)
            search.pass_ply = 0
            pass_turn(position)
            if score >= beta or search.stopped:
                return beta

    # 6. Internal iterative reduction: with no transposition move, or a stale one, less depth.
    if is_quiet and is_whole and not is_root and depth >= tuning.iterative_depth:
        if recalled == NO_POINT:
            depth -= tuning.iterative_reduction
        elif is_principal and known.depth < depth - PLY:
            depth -= min(max(tuning.stale_reduction, 0), PLY)
    # Two positions can share an entry's check, so its move may not be playable here.
    if faces_four or not is_playable(position, recalled):
        recalled = NO_POINT

    # 7. Singular extension: the transposition move gets more depth if no rival comes near it.
    extension = 0
    if recalled != NO_POINT and not is_root and may_be_singular(tuning, depth, known):
        bar = integer(known.score - tuning.singular_margin)
        search.left_out[ply] = recalled
        score = alpha_beta(search, position, weights, network, tt, depth // 2, bar - 1, bar, ply)
        search.left_out[ply], search.values[ply] = NO_POINT, value
        extension = tuning.singular_extension if score < bar else 0

    moves, history = search.moves[ply, :0], search.history[mover]
    is_improving = ply > 1 and value > search.values[ply - 2]
    is_cut_node = search.is_cut_node[ply] != 0 and not is_principal
    enough = moves_worth_trying(tuning, depth, is_improving)
    share = least_share(tuning, depth, is_quiet)
    shared = node_reduction(tuning, alpha - value, is_principal, is_cut_node, is_improving)
    best, best_move, bound = ply + 4 - WIN, recalled, AT_MOST
    ranked, tried, has_more = 0, -1, True
    priority = top = top_rival = 0  # the last is the top among moves that were not recalled
    while True:
        # 8. Take the next move. The transposition move often spares the listing of the others.
        # Unlikely moves are dropped, but never before one has been found that holds.
        may_drop = best > -PROVEN and not is_root
        if may_drop and is_quiet and tried + 1 >= enough:
            break
        if tried < 0 and recalled != NO_POINT:
            point = recalled
        else:
            ranked = next_move(moves, ranked)
            while ranked == 0 and has_more:
                count, has_more = list_ranked_moves(
                    search, position, weights, network, bucket, depth, ply, len(moves)
                )
                moves = search.moves[ply, :count]
                ranked = next_move(moves, ABOVE_ALL)
            if ranked == 0:
                break
            point, priority = ranked & POINT_MASK, ranked >> POINT_BITS
            top = max(top, priority)
            if point in (recalled, left_out):
                continue
            top_rival = max(top_rival, priority)
            if may_drop and priority * 256 < top_rival * share:
                break
        tried += 1
        threat = threat_at(position, point, mover)
        is_delay = faces_three and threat >= Threat.FOUR
        if may_drop and is_delay and depth < tuning.delay_depth:
            continue
        if is_root and search.is_excluded[point]:
            continue

        # 9. Forced replies cost little depth, and late moves cost more.
        cost = tuning.defence_cost if faces_three and not is_delay else cost_of(tuning, threat)
        rest = depth if faces_four else depth - max(cost - extension * (tried == 0), 1)
        reduction = 0
        if tried > 0 and rest > 0:
            if is_delay:
                reduction = integer(tuning.delay_reduction)
            elif faces_three:
                reduction = late_defence_reduction(tuning, priority, top)
            else:
                reduction = late_move_reduction(tuning, depth, tried, threat, priority, top, shared)

        # 10. Expect a later move to fail, and search it in full only if it does not.
        search.nodes += 1
        prefetch(bucket_for(tt, key_after(position, point)))
        play(position, point)
        search.lines[after].length = 0
        search.is_cut_node[after] = tried > 0 or not is_cut_node
        score, floor = alpha + 1, -alpha - 1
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

        if is_principal and (score > alpha or (tried == 0 and not is_root)):
            extend_line(search, ply, point)
        best = max(best, score)
        if not faces_four and (score <= alpha or score >= beta):
            update_history(tuning, history, point, depth, score >= beta)
        if score > alpha:
            shared += tuning.raised_reduction * (bound == AT_MOST)
            alpha, best_move, bound = score, point, AT_LEAST | AT_MOST
            if is_root:
                search.best_move, search.best_score = point, score
            if score >= beta:
                bound = AT_LEAST
                if not faces_four:
                    search.counters[mover, recent_move(position, 1)] = point
                break

    # 11. Remember the result.
    if is_whole and not is_root:
        store(bucket, position, depth, best, bound, best_move, ply)
    return best
