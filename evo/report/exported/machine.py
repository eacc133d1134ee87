"""The kernels that the page calls, and the one record in which they keep everything."""

from typing import Any, TypeAlias

import numpy as np

from evo.board.board import Board
from evo.board.points import MAX_POINTS, NO_POINT, ORIGIN
from evo.board.position import BLACK, EMPTY, POSITION, latest_five
from evo.board.referee import is_forbidden, judge_game
from evo.board.threats import board_end
from evo.compiling.clock import clock
from evo.compiling.jit import integer, kernel
from evo.compiling.simd import CACHE_LINE, LANES, paged_record
from evo.genome.genome import Genome
from evo.genome.weights import WEIGHTS
from evo.network.folding import FOLDED, fold, fold_blocks, parts_of
from evo.network.layout import MAX_BLOCKS
from evo.network.windows import MAX_ROWS, PARTS, PARTS_IN_ROW, SLANTS, windows_of
from evo.players.tg import RANKING, TgBot, choose, read_board
from evo.search.root import choose_move
from evo.search.searcher import USUAL_TABLE_BITS
from evo.search.state import SEARCH
from evo.search.transpositions import BUCKET

# What machine.js writes and reads, as 64-bit integers. A list begins with its length.
LISTS = ("moves", "forbidden", "line")
NUMBERS = ("max_depth", "max_nodes", "max_ms", "table_length", "level")
ANSWERS = ("verdict", "move", "score", "depth", "nodes")


def _on_cache_lines(**fields: Any) -> np.dtype[np.void]:
    sizes = [-(-np.dtype(kind).itemsize // CACHE_LINE) * CACHE_LINE for kind in fields.values()]
    *offsets, end = np.cumsum([0, *sizes]).tolist()
    layout = {"names": [*fields], "formats": [*fields.values()], "offsets": offsets}
    return np.dtype(layout | {"itemsize": end}, align=True)  # type: ignore[call-overload,no-any-return]


MACHINE = _on_cache_lines(
    **dict.fromkeys(LISTS, ("i8", 1 + MAX_POINTS)),
    **dict.fromkeys(NUMBERS + ANSWERS, "i8"),
    position=POSITION,
    ranking=RANKING,
    weights=WEIGHTS,
    search=SEARCH,
    tt=(BUCKET, 1 << USUAL_TABLE_BITS),
    network=FOLDED,
    # The network's rows are folded in the page, since they would make it several times as large.
    row_count="i8",
    parts=("i2", (MAX_BLOCKS, PARTS, 2, LANES)),
    gates=("i2", (1, PARTS, 3, LANES)),
    parts_by_row=("u2", (MAX_ROWS, SLANTS, PARTS_IN_ROW)),
    opposites=("u2", MAX_ROWS),
)
Machine: TypeAlias = Any  # a MACHINE record


def new_machine(genome: Genome, board: Board) -> Machine:
    machine = paged_record(MACHINE)
    machine["position"], machine["weights"] = board.position, genome.weights()
    machine["ranking"] = TgBot(1).ranking_for(board.size)
    if network := genome.network:
        machine["network"] = fold(network, board.rule)
        machine["network"]["blocks"]["rows"] = machine["network"]["gates"] = 0
        windows = windows_of(board.rule)
        machine["row_count"] = rows = len(windows.parts)
        for name, parts in zip(("parts", "gates"), parts_of(network), strict=True):
            machine[name][: len(parts)] = parts
        machine["parts_by_row"][:rows], machine["opposites"][:rows] = windows[1:]
    return machine


@kernel
def fold_network(machine: Machine) -> None:
    opposites = machine.opposites[: machine.row_count]
    fold_blocks(machine.network, machine.parts, machine.gates, machine.parts_by_row, opposites)


@kernel
def _append(points: Any, point: int) -> None:
    points[0] += 1
    points[points[0]] = point


@kernel
def judge(machine: Machine) -> None:
    """Play the `moves`, and give the `verdict`, the `forbidden` points and the winning `line`."""
    position = machine.position
    _, machine.verdict = judge_game(position, machine.moves[1 : 1 + machine.moves[0]])
    machine.forbidden[0] = machine.line[0] = 0
    for point in range(ORIGIN, board_end(position)):
        if position.stones[point] == EMPTY and is_forbidden(position, point, BLACK):
            _append(machine.forbidden, point)
    first, last, step = latest_five(position)
    if first != NO_POINT:
        for point in range(first, last + 1, step):
            _append(machine.line, point)


@kernel
def think(machine: Machine) -> None:
    """The agent's `move` in the position last judged, as a new `Searcher` would choose it."""
    tt, deadline = machine.tt[: machine.table_length], clock() + machine.max_ms / 1000
    for bucket in tt:
        bucket.words[:] = bucket.checks[:] = bucket.corrections[:] = bucket.shortlist[:] = 0
    state = machine.search, machine.position, machine.weights, machine.network, tt
    answer = choose_move(*state, machine.max_depth, machine.max_nodes, deadline)
    machine.move, machine.score, machine.depth, machine.nodes = answer


@kernel
def ask_bot(machine: Machine) -> None:
    """The TG bot's `move` in the position last judged."""
    read_board(machine.ranking, machine.position)
    machine.move = choose(machine.ranking, machine.position, integer(machine.level))


KERNELS = fold_network, judge, think, ask_bot
