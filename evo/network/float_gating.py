"""Gated lines in floats, and their gradients."""

from typing import Any

import numpy as np

from evo.board.position import DIRECTIONS
from evo.compiling.jit import inlined, integer, kernel, unsigned
from evo.compiling.simd import Vector, add_to, clip, load, store, zeros
from evo.network.float_planes import Trunk, row_of, slot_of, through_clip
from evo.network.gating import heard_at
from evo.network.layout import FEATURE_CEILING, GATE, MESSAGE_CEILING, OFFSET, SOURCE


@inlined
def _rows_at(trunk: Trunk, place: int, side: int) -> tuple[int, int, int, int]:
    rows = trunk.rows_at[slot_of(trunk, integer(trunk.busy.points[unsigned(place)]))]
    return (
        row_of(rows[0], side),
        row_of(rows[1], side),
        row_of(rows[2], side),
        row_of(rows[3], side),
    )


@kernel
def gate(trunk: Trunk, own: Any, side: int) -> None:
    """Fill in the contexts of the points that `trunk.busy` lists."""
    busy, lines = trunk.busy, trunk.gated_lines[side]
    for number in range(1, busy.end):
        place, rows, source = unsigned(number), _rows_at(trunk, number, side), zeros(np.float32)
        for row in rows:
            source += load(trunk.gates[row, SOURCE])
        for direction in range(DIRECTIONS):
            message = clip(source + load(trunk.gates[rows[direction], OFFSET]), MESSAGE_CEILING)
            store(lines.messages[direction, place], message)
        store(lines.sources[place], clip(source, FEATURE_CEILING))
    for number in range(1, busy.end):
        place, rows = unsigned(number), _rows_at(trunk, number, side)
        context = load(lines.sources[place]) * load(own)
        for direction in range(DIRECTIONS):
            heard = heard_at(lines.messages, busy, integer(busy.points[place]), direction)
            store(lines.heard[direction, place], heard)
            context += heard * load(trunk.gates[rows[direction], GATE])
        store(lines.contexts[place], clip(context, FEATURE_CEILING))


@inlined
def _context_gradient(trunk: Trunk, policy: Any, side: int, place: int) -> Vector:
    of_logit = trunk.logit_gradients[slot_of(trunk, integer(trunk.busy.points[place]))]
    context = load(trunk.gated_lines[side].contexts[place])
    return through_clip(load(policy) * of_logit, context, FEATURE_CEILING)


@kernel
def ungate(trunk: Trunk, own: Any, own_gradient: Any, policy: Any, side: int) -> None:
    """From the logits' gradients to the rows'. These travel along the lines as messages do."""
    busy, lines, gradients = trunk.busy, trunk.gated_lines[side], trunk.gate_gradients
    for number in range(1, busy.end):
        place, rows = unsigned(number), _rows_at(trunk, number, side)
        of_context = _context_gradient(trunk, policy, side, place)
        add_to(own_gradient, of_context * load(lines.sources[place]))
        for direction in range(DIRECTIONS):
            heard, row = lines.heard[direction, place], rows[direction]
            add_to(gradients[row, GATE], of_context * load(heard))
            store(heard, of_context * load(trunk.gates[row, GATE]))  # its gradient takes its room
    for number in range(1, busy.end):
        place, rows = unsigned(number), _rows_at(trunk, number, side)
        of_source = _context_gradient(trunk, policy, side, place) * load(own)
        of_source = through_clip(of_source, load(lines.sources[place]), FEATURE_CEILING)
        for direction in range(DIRECTIONS):
            message = load(lines.messages[direction, place])
            of_message = heard_at(lines.heard, busy, integer(busy.points[place]), direction)
            of_message = through_clip(of_message, message, MESSAGE_CEILING)
            add_to(gradients[rows[direction], OFFSET], of_message)
            of_source += of_message
        for row in rows:
            add_to(gradients[row, SOURCE], of_source)
