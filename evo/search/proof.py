"""Wins by fours and threes, by depth-first proof-number search.

A position has two numbers: the work left to show that its mover succeeds (`to_win`), and to show
that it fails (`to_lose`). The attacker needs a five; the defender only needs the threats to run
out. The search follows the cheapest proof, and stays below a move until another looks cheaper.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evo.board.points import MAX_POINTS
from evo.board.position import Position
from evo.board.threats import STONE_KEYS, TURN_KEY, undo
from evo.compiling.jit import inlined, integer, kernel
from evo.search.fours import Attempt, Bounds, must_stop, place
from evo.search.proof_moves import CHOICES, Choices, list_choices

IMPOSSIBLE = 1 << 30
WAYS = 4  # places in the table that a position may take

PROOF = np.dtype(
    [
        ("attacker", "i8"),
        ("root_count", "i8"),  # the stones on the board at the start
        ("choices", CHOICES, MAX_POINTS + 1),  # by the count of stones
    ],
    align=True,
)
Proof: TypeAlias = Any  # a PROOF record

PROOF_ENTRY = np.dtype([("key", "i8"), ("to_win", "i4"), ("to_lose", "i4"), ("nodes", "i8")])
ProofEntry: TypeAlias = Any  # a PROOF_ENTRY record
ProofTable = NDArray[np.void]  # its length is a power of two


@kernel
def prove(
    proof: Proof,
    attempt: Attempt,
    position: Position,
    bounds: Bounds,
    table: ProofTable,
    win_limit: int,
    lose_limit: int,
) -> tuple[int, int]:
    """Search until `to_win` or `to_lose` reaches its limit, and give both.

    They mean nothing once the attempt has stopped.
    """
    nodes_before = attempt.nodes
    choices = proof.choices[position.count]
    is_attacker = position.mover == proof.attacker
    plies = position.count - proof.root_count
    to_win, to_lose = 0, IMPOSSIBLE
    if list_choices(attempt, position, bounds, choices, is_attacker, plies):
        _recall(position, table, choices)
        while True:
            best, to_win, runner_up, to_lose = _weigh(choices)
            if to_win >= win_limit or to_lose >= lose_limit or must_stop(attempt):
                break
            move = choices.moves[best]
            # A quarter's leeway saves hopping between two moves that cost about the same.
            patience = integer(min(win_limit, runner_up + runner_up // 4 + 1))
            room = integer(lose_limit - to_lose + move.to_lose)
            place(attempt, position, move.point)
            nodes_so_far = attempt.nodes
            move.to_lose, move.to_win = prove(
                proof, attempt, position, bounds, table, room, patience
            )
            move.nodes += attempt.nodes - nodes_so_far
            undo(position)

    entry = _entry_for(table, position.key)
    if entry.key != position.key:
        entry.key, entry.nodes = position.key, 0
    entry.to_win, entry.to_lose = to_win, to_lose
    entry.nodes += attempt.nodes - nodes_before + 1
    return to_win, to_lose


@inlined
def _entry_for(table: ProofTable, key: int) -> ProofEntry:
    """The position's entry, or else the one that is least work to lose."""
    first = cheapest = key & len(table) - WAYS
    for index in range(first, first + WAYS):
        if table[index]["key"] == key:
            return table[index]
        if table[index]["nodes"] < table[cheapest]["nodes"]:
            cheapest = index
    return table[cheapest]


@inlined
def _recall(position: Position, table: ProofTable, choices: Choices) -> None:
    """Replace first guesses with what earlier visits found."""
    for index in range(choices.count):
        move = choices.moves[index]
        key = position.key ^ STONE_KEYS[position.mover, move.point] ^ TURN_KEY
        entry = _entry_for(table, key)
        if entry.key == key:
            move.to_win, move.to_lose, move.nodes = entry.to_lose, entry.to_win, entry.nodes


@inlined
def _weigh(choices: Choices) -> tuple[int, int, int, int]:
    """The cheapest move's index and cost, the next cheapest's cost, and that of refuting all."""
    best, to_win, runner_up, to_lose = 0, IMPOSSIBLE, IMPOSSIBLE, 0
    for index in range(choices.count):
        move = choices.moves[index]
        to_lose += move.to_lose
        if move.to_win < to_win:
            best, to_win, runner_up = index, move.to_win, to_win
        else:
            runner_up = min(runner_up, move.to_win)
    return best, to_win, runner_up, IMPOSSIBLE if to_win == 0 else min(to_lose, IMPOSSIBLE - 1)
