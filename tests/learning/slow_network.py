"""The network in plain NumPy, from scratch and in doubles."""

import numpy as np

from evo.board.points import MAX_POINTS, all_points, coordinates
from evo.board.position import EMPTY
from evo.network.heads import LOG_ONE, logarithm
from evo.network.layout import LIMITS, UNSTATED_SHAPE, VALUE_SCALE, Layers, Network
from evo.network.windows import NO_PART, windows_of
from evo.search.moves import priority_of, turn_of
from evo.search.table_evaluation import SUMS, evaluate, sum_afresh
from evo.search.tactics import list_moves


def random_network(seed, shape=UNSTATED_SHAPE):
    spread = 0.15 * (32 / max(shape)) ** 0.5
    spreads = Layers(*[spread] * len(Layers._fields))._replace(parts=0.1, mix=0.3)
    weights = np.random.default_rng(seed).normal(0, shape.for_each_weight(spreads))
    shape.layers(weights).parts[:, NO_PART] = 0
    limits = shape.for_each_weight(LIMITS)
    return Network.rounded(weights.clip(-limits, limits), shape)


def table_value(board, table):
    sums = np.zeros(1, SUMS)[0]
    sum_afresh(sums, board.position, table)
    return evaluate(sums, board.position, table)


def listed_moves(board):
    moves = np.zeros(MAX_POINTS, np.int32)
    return moves[: list_moves(board.position, moves)]


def features_of(board, parts, mix, colour):
    """One block's, by row, column and channel."""
    windows, position, size = windows_of(board.rule), board.position, board.size
    points = np.array(all_points(size))
    numbers = windows.row_numbers[position["lines"][:, points], colour]
    sums = sum(parts[windows.parts[numbers[n], n // 2]].sum(axis=1) for n in range(4))
    sums[position["stones"][points] != EMPTY] = 0
    direct, unmixed = sums.clip(0, 8).reshape(size, size, 2, -1).transpose(2, 0, 1, 3)
    padded = np.pad(unmixed, ((1, 1), (1, 1), (0, 0)))
    mixed = sum(
        padded[y : y + size, x : x + size] * mix[(y != 1) + (x != 1)]
        for y in range(3)
        for x in range(3)
    )
    return np.concatenate([direct, mixed.clip(0, 8)], axis=-1)


def judge(board, shape, numbers, table):
    """The mover's log odds of winning, and each listed move's chance of being chosen."""
    board.refresh()
    weights, mover = shape.layers(numbers.astype(np.float64)), int(board.to_move)
    blocks = zip(weights.parts, weights.mix, strict=True)
    sides = [features_of(board, *block, c) for block in blocks for c in (mover, 1 - mover)]
    features = np.concatenate(sides, -1)

    def layer(name, inputs, leak):
        sums = np.append(inputs, 1) @ getattr(weights, name)
        return np.maximum(sums, leak * sums)

    third = (board.size + 1) // 3
    bands = slice(third), slice(third, -third), slice(-third, None)
    regions = [features[rows, columns].sum(axis=(0, 1)) for rows in bands for columns in bands]
    regional = sum(layer("regional", each / 4, 1 / 8) for each in regions) / 4
    first = layer("first", np.append(features.sum(axis=(0, 1)) / 16, regional), 1 / 8)
    bias, value_factor, priority_power = weights.singles[:3]
    odds = layer("second", first, 1 / 8) @ weights.value + bias
    odds += (1 + value_factor) * table_value(board, table) / VALUE_SCALE

    policy, turn, logits = layer("policy", first, 1), turn_of(board.position), {}
    for point in listed_moves(board).tolist():
        column, row = coordinates(point)
        prior = logarithm(priority_of(board.position, table, point, turn)) / LOG_ONE
        logits[point] = features[row, column] @ policy + (1 + priority_power) * prior
    whole = sum(2**logit for logit in logits.values())
    return odds, {point: 2**logit / whole for point, logit in logits.items()}
