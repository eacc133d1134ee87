"""Gated lines in integers: the policy learns of the threats that a move would connect to.

Only busy points take part, about a quarter of the board. Each sends a message along each of its
lines. A move adds up those that reach it, line by line, and multiplies each sum by a gate. That
gives its context. A value does without it, since values are asked for twice as often.
"""

from typing import Any, TypeAlias

import numpy as np

from evo.board.patterns import BUSY_FLOOR
from evo.board.points import CELLS, MAX_POINTS, ORIGIN
from evo.board.position import BLACK, DIRECTIONS, STEP_ARRAY, WHITE, Position
from evo.board.threats import board_end
from evo.compiling.jit import inlined, integer, kernel, unsigned, wide
from evo.compiling.simd import (
    BLOCK,
    LANES,
    Vector,
    at_least,
    clip,
    load_cache_line,
    load_double,
    multiply_high,
    store,
    trailing_zeros,
    zeros_double,
)
from evo.network.folding import TOP_FEATURE, TOP_SUM, Folded
from evo.network.layout import GATE, MESSAGE_CEILING, MESSAGE_REACH, OFFSET, SOURCE, WEIGHT_BITS

TOP_MESSAGE = (MESSAGE_CEILING << WEIGHT_BITS) - 1

# What belongs to busy points is kept by their places in a list, so that it lies close together.
# Place 0 stands for every other cell, and holds zeros.
PLACES = 1 + MAX_POINTS
BUSY = np.dtype([("places", "u2", CELLS), ("points", "u2", PLACES), ("end", "i8")], align=True)
Busy: TypeAlias = Any  # a BUSY record
GATING = np.dtype(
    [
        ("messages", "i2", (DIRECTIONS, PLACES, 2 * LANES)),
        ("sources", "i2", (PLACES, 2 * LANES)),
        ("rows", "u2", (PLACES, DIRECTIONS)),
        ("busy", BUSY),
    ],
    align=True,
)
Gating: TypeAlias = Any  # a GATING record


@kernel
def list_busy(busy: Busy, position: Position) -> None:
    for place in range(1, busy.end):
        busy.places[busy.points[unsigned(place)]] = 0
    end = 1
    for start in range(ORIGIN, board_end(position), BLOCK):
        mask = at_least(position.patterns[BLACK], start, BUSY_FLOOR)
        mask |= at_least(position.patterns[WHITE], start, BUSY_FLOOR)
        while mask:
            point = unsigned(start + trailing_zeros(mask))
            busy.points[unsigned(end)], busy.places[point] = point, end
            end += 1
            mask &= mask - 1
    busy.end = end


@inlined
def heard_at(messages: Any, busy: Busy, point: int, direction: int) -> Vector:
    """The sum of the messages within reach along one line."""
    step, by_place = STEP_ARRAY[direction], messages[direction]
    behind = load_cache_line(by_place[busy.places[wide(point - step)]])
    ahead = load_cache_line(by_place[busy.places[wide(point + step)]])
    for distance in range(2, MESSAGE_REACH + 1):
        behind += load_cache_line(by_place[busy.places[wide(point - distance * step)]])
        ahead += load_cache_line(by_place[busy.places[wide(point + distance * step)]])
    return behind + ahead


@kernel
def send(gating: Gating, position: Position, network: Folded) -> None:
    list_busy(gating.busy, position)
    for number in range(1, gating.busy.end):
        place, source = unsigned(number), zeros_double(np.int16)
        point, rows = gating.busy.points[place], gating.rows[place]
        for direction in range(DIRECTIONS):
            rows[direction] = network.row_numbers[position.lines[direction, point]]
            source += load_double(network.gates[direction >> 1, rows[direction], SOURCE])
        for direction in range(DIRECTIONS):
            offset = load_double(network.gates[direction >> 1, rows[direction], OFFSET])
            store(gating.messages[direction, place], clip(source + offset, TOP_MESSAGE))
        store(gating.sources[place], clip(source, TOP_SUM))


@inlined
def context_at(gating: Gating, network: Folded, point: int) -> Vector:
    """Of a busy point, once all have sent their messages."""
    place = gating.busy.places[unsigned(point)]
    context = multiply_high(load_double(gating.sources[place]), load_double(network.own))
    for direction in range(DIRECTIONS):
        gate = load_double(network.gates[direction >> 1, gating.rows[place, direction], GATE])
        heard = heard_at(gating.messages, gating.busy, integer(point), direction)
        context += multiply_high(heard, gate)
    return clip(context + 1, TOP_FEATURE)  # most of the products were rounded down
