"""The network in plain NumPy, from scratch and in doubles."""

import numpy as np

from evo.board.patterns import PATTERNS, is_busy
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
    spreads = Layers(*[spread] * len(Layers._fields))._replace(parts=0.1, mix=0.3, gates=0.08)
    weights = np.random.default_rng(seed).normal(0, shape.for_each_weight(spreads))
    shape.layers(weights).parts[:, NO_PART] = shape.layers(weights).gates[:, NO_PART] = 0
    limits = shape.for_each_weight(LIMITS)
    return Network.rounded(weights.clip(-limits, limits), shape)


def table_value(board, table):
    sums = np.zeros(1, SUMS)[0]
    sum_afresh(sums, board.position, table)
    return evaluate(sums, board.position, table)


def listed_moves(board):
    moves = np.zeros(MAX_POINTS, np.int32)
    return moves[: list_moves(board.position, moves)]


def rows_of(board, parts, colour):
    """By share of the row, direction, row, column and channel."""
    windows, points = windows_of(board.rule), np.array(all_points(board.size))
    numbers = windows.row_numbers[board.position["lines"][:, points], colour]
    rows = np.array([parts[windows.parts[numbers[n], n // 2]].sum(axis=1) for n in range(4)])
    rows[:, board.position["stones"][points] != EMPTY] = 0
    return np.moveaxis(rows.reshape(4, board.size, board.size, *parts.shape[1:]), 3, 0)


def moved(plane, across, down):
    """Each point gets what lies so far from it, or zeros."""
    padded, size = np.pad(plane, ((3, 3), (3, 3), (0, 0))), len(plane)
    return padded[3 + down :, 3 + across :][:size, :size]


def features_of(board, weights, block, colour):
    """One block's, by row, column and channel."""
    direct, other = rows_of(board, weights.parts[block], colour).sum(axis=1)
    if len(weights.mix):
        steps, mix = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)], weights.mix[block]
        combined = sum(moved(other.clip(0, 8), x, y) * mix[abs(x) + abs(y)] for x, y in steps)
    else:
        combined = other.clip(0, 8) * (direct + 1).clip(0, 8)
    return np.concatenate([direct, combined], axis=-1).clip(0, 8)


def contexts_of(board, weights, colour):
    patterns = board.position["patterns"][:, all_points(board.size)].T
    busy = np.array([any(is_busy(PATTERNS[each]) for each in both) for both in patterns])
    busy = busy.reshape(board.size, board.size, 1)
    sources, offsets, gates = rows_of(board, weights.gates[0], colour)
    context = sources.sum(axis=0).clip(0, 8) * weights.own[0]
    for (x, y), offset, gate in zip([(1, 0), (0, 1), (1, 1), (-1, 1)], offsets, gates, strict=True):
        message = (sources.sum(axis=0) + offset).clip(0, 4) * busy
        context += gate * sum(moved(message, n * x, n * y) for n in (-3, -2, -1, 1, 2, 3))
    return context.clip(0, 8) * busy


def judge(board, shape, numbers, table):
    """The mover's log odds of winning, and each listed move's chance of being chosen."""
    board.refresh()
    weights, mover = shape.layers(numbers.astype(np.float64)), int(board.to_move)
    colours = mover, 1 - mover
    sides = [features_of(board, weights, n, c) for n in range(shape.blocks) for c in colours]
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

    if shape.has_gates:
        features = np.concatenate(
            [features, *(contexts_of(board, weights, c) for c in colours)], -1
        )
    policy, turn, logits = layer("policy", first, 1), turn_of(board.position), {}
    for point in listed_moves(board).tolist():
        column, row = coordinates(point)
        prior = logarithm(priority_of(board.position, table, point, turn)) / LOG_ONE
        logits[point] = features[row, column] @ policy + (1 + priority_power) * prior
    whole = sum(2**logit for logit in logits.values())
    return odds, {point: 2**logit / whole for point, logit in logits.items()}
