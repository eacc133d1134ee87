import json
from itertools import islice

import numpy as np
import pytest

from evo.board.board import Board
from evo.board.points import coordinates, point_at
from evo.board.rules import Rule
from evo.compiling.jit import kernel
from evo.compiling.simd import paged_record, store
from evo.errors import NotationError
from evo.genome.genome import Genome
from evo.genome.layout import Kind, Layout, as_kind, unevolved
from evo.genome.storage import read_genome, write_genome
from evo.genome.tuning import USUAL
from evo.genome.weights import express
from evo.network.accumulator import update
from evo.network.folding import fold
from evo.network.gating import context_at, send
from evo.network.heads import WORKSPACE, correction, policy_head, softmax, value_head
from evo.network.layout import GATE, LIMITS, VALUE_SCALE, Network, NetworkShape
from evo.network.windows import NO_PART
from evo.roster import genome_named
from evo.search.moves import list_priorities
from evo.training.learning.growth import grown
from tests.boards import crowded_game
from tests.learning.slow_network import (
    contexts_of,
    features_of,
    judge,
    listed_moves,
    random_network,
    table_value,
)

NETWORK = random_network(0, NetworkShape())
(TABLE,) = express(as_kind(genome_named("champion1").genes[None], Kind.LEARNER))


def corrected(board, network=NETWORK, workspace=None, value=0):
    board.refresh()
    workspace = paged_record(WORKSPACE) if workspace is None else workspace
    folded = fold(network, board.rule)
    return correction(folded, value_head(workspace, board.position, folded), value)


@pytest.mark.parametrize(
    ("rule", "size", "shape"),
    [(rule, size, NetworkShape()) for rule in Rule for size in (5, 15, 26)]
    + [
        (Rule.FREESTYLE, 15, NetworkShape(*widths))
        for widths in (
            (16, 16, 0),
            (32, 32, 0, True, False),
            (64, 48, 16, True, True),
            (128, 128, 128),
        )
    ],
)
def test_the_integers_follow_the_float_twin(rule, size, shape):
    workspace, values, network = paged_record(WORKSPACE), [], random_network(2, shape)
    for board in islice(crowded_game(3, size, rule), 1, 40, 3):
        odds, chances = judge(board, shape, network.as_floats(), TABLE)
        value = table_value(board, TABLE)
        values.append(value + corrected(board, network, workspace, value))
        assert values[-1] == pytest.approx(odds * VALUE_SCALE, abs=12)
        moves = listed_moves(board)
        priorities, mass = np.zeros_like(moves), USUAL["policy_mass"]
        list_priorities(board.position, TABLE, moves, priorities)
        logits = np.zeros_like(moves)
        policy_head(workspace, board.position, fold(network, rule), moves, logits)
        softmax(fold(network, rule), logits, priorities, mass)
        assert priorities / mass == pytest.approx([chances[move] for move in moves], abs=0.015)
    assert np.ptp(values) > (24 if size > 5 else 12)


@pytest.mark.parametrize("mixes", [False, True])
@pytest.mark.parametrize("sign", [1, -1])
def test_weights_at_their_limits_overflow_nothing(sign, mixes):
    shape = NetworkShape(mixes=mixes)
    weights = shape.layers(numbers := shape.for_each_weight(LIMITS))
    weights.parts[:, NO_PART] = weights.gates[:, NO_PART] = 0
    for layer in weights.mix, weights.gates[:, :, GATE], weights.own:
        layer *= sign
    *_, board = crowded_game(2, 26, "renju")
    board.refresh()
    workspace, folded = paged_record(WORKSPACE), fold(Network.rounded(numbers, shape), Rule.RENJU)
    update(workspace["accumulator"], board.position, folded)
    expected = features_of(board, weights, 0, 0).sum(axis=(0, 1))
    sums = workspace["accumulator"]["blocks"][0]["sums"].sum(axis=0)
    assert sums[:, :16].ravel() / 128 == pytest.approx(expected, rel=0.01, abs=1)

    busy, contexts = workspace["gating"]["busy"], np.zeros((26, 26, 32), np.int16)
    send(workspace["gating"], board.position, folded)
    for point in busy["points"][1 : busy["end"]].tolist():
        keep_context(contexts[coordinates(point)[::-1]], workspace["gating"], folded, point)
    assert busy["end"] > 20
    assert contexts[..., :16] / 128 == pytest.approx(contexts_of(board, weights, 0), abs=0.01)


@kernel
def keep_context(out, gating, folded, point):
    store(out, context_at(gating, folded, point))


@pytest.mark.parametrize("network", [NETWORK, random_network(0)], ids=["products", "mixing"])
@pytest.mark.parametrize("size", [7, 26])
@pytest.mark.parametrize("rule", Rule)
def test_what_it_saw_before_leaves_no_trace(rule, size, network):
    games = [crowded_game(seed, size, rule) for seed in range(4)]
    boards = [board.copy() for game in games for board in islice(game, 1, 30)]
    workspace = paged_record(WORKSPACE)
    for number in [*range(20), *np.random.default_rng(0).permutation(len(boards))[:40]]:
        fresh = paged_record(WORKSPACE)
        assert corrected(boards[number], network, workspace) == corrected(
            boards[number], network, fresh
        )
        assert (workspace["accumulator"]["blocks"] == fresh["accumulator"]["blocks"]).all()


@pytest.mark.parametrize("rule", Rule)
def test_a_mirrored_position_has_the_same_value_and_only_renju_tells_colours_apart(rule):
    is_colour_blind = True
    for board in islice(crowded_game(5, 11, rule), 8, 14):
        places, value = [coordinates(point) for point in board.moves], corrected(board)
        for images in ([(y, x) for x, y in places], [(10 - x, y) for x, y in places]):
            assert corrected(Board(11, rule, [point_at(*at) for at in images])) == value
        stones = [(point, colour.other) for point, colour in board.stones()]
        swapped = Board.from_stones(stones, board.to_move.other, 11, rule)
        is_colour_blind &= corrected(swapped) == value
    assert is_colour_blind == (rule is not Rule.RENJU)


def test_an_older_shape_grows_gated_lines_and_judges_as_it_did():
    old = random_network(1, NetworkShape(48, 32, 16, mixes=True, has_gates=False))
    new = grown(old, np.random.default_rng(0))
    assert new.shape == old.shape._replace(has_gates=True)
    assert new.shape.layers(new.weights).gates.any()
    assert grown(new, np.random.default_rng(0)) is new
    for board in islice(crowded_game(3), 1, 40, 8):
        assert corrected(board, new) == corrected(board, old)
        before, after = (judge(board, each.shape, each.as_floats(), TABLE) for each in (old, new))
        assert after[1] == pytest.approx(before[1])


def test_a_network_of_zeros_corrects_nothing():
    *_, board = crowded_game(1)
    assert corrected(board, Network.silent(), value=300) == 0


def test_search_genes_start_at_the_usual_numbers_and_scale_them():
    genes = np.array([unevolved(Kind.LEARNER)] * 3)
    for name in ("search.policy_mass", "search.cut_reduction"):
        genes[1:, Layout.usual(Kind.LEARNER).names.index(name)] = 0.55, 1.5
    tunings = express(genes)["tuning"]
    assert tunings[0].tolist() == express(unevolved()[None])["tuning"][0].tolist()
    assert tunings["policy_mass"].tolist() == [16384, 23988, 65536]
    assert tunings["cut_reduction"].tolist() == [0, 40, 800]


def test_a_genome_file_keeps_its_network_and_notices_damage(tmp_path):
    path = tmp_path / "learner.json"
    write_genome(path, Genome(unevolved(Kind.LEARNER), NETWORK))
    assert read_genome(path).network == NETWORK
    content = json.loads(path.read_text())
    packed = content["network"]["weights"]
    for damaged in (packed[:1000], packed[:5000] + packed[5004:], 7):
        content["network"]["weights"] = damaged
        path.write_text(json.dumps(content))
        with pytest.raises(NotationError, match="its network is damaged"):
            read_genome(path)
