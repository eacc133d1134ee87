"""The page as one file: its scripts and styles, the machine, and what it says of the agent."""

import base64
import json
import re
import zlib
from collections.abc import Iterable
from dataclasses import replace
from itertools import permutations, product
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from evo.arena.books import book
from evo.arena.openings import Purpose
from evo.board.board import OUTCOMES, Board
from evo.board.points import all_points, point_name, point_names
from evo.board.rules import Rule
from evo.compiling.jit import PACKAGE
from evo.compiling.simd import CACHE_LINE
from evo.compiling.webassembly import STACK_TOP, as_webassembly
from evo.errors import SettingError
from evo.genome.genome import Genome
from evo.players.tg import LEVELS
from evo.records.record import Record
from evo.records.sgf import sgf_text
from evo.report.exported.machine import KERNELS, MACHINE, new_machine
from evo.report.exported.story import story_of
from evo.roster import genome_named
from evo.search.budget import LIMITS, Budget
from evo.search.searcher import first_table_length
from evo.search.state import PROVEN

STRENGTHS = {
    "Gentle: one move ahead": Budget(depth=1),
    "Fair: four moves ahead": Budget(depth=4),
    "Strong: 20,000 positions": Budget(nodes=20_000),
    "Strongest: a million positions": Budget(nodes=1_000_000, ms=5000),
}
USUAL_STRENGTH = list(STRENGTHS)[1]
OPENINGS = 50  # for games against the TG bot
BLOCK_BYTES = 64 * CACHE_LINE  # of the machine's record. Blocks of zeros are left out

_HERE, _STATIC = Path(__file__).parent, PACKAGE / "web" / "static"
_STYLES = ("page.css", "board.css", "runs.css")
_IMPORT = re.compile(r'(?<=from ")\./([\w.]+)(?=";)')


def page_of(player: str, size: int, rule: Rule) -> str:
    """`player` is the name of a genome, as `genome_named` takes it."""
    genome, board = genome_named(player, rule), Board(size, rule)
    if model := genome.model:
        raise SettingError(f"{player} needs the model {model.name}, which cannot run in a page")
    story = story_of(player, genome, board)
    bots = {f"tg{level}": {"level": level} for level in LEVELS}
    agent = {
        "size": size,
        "story": story,
        "strengths": {name: limits_of(budget) for name, budget in STRENGTHS.items()},
        "usualStrength": USUAL_STRENGTH,
        "bots": bots,
        "openings": list(map(point_names, book(size, rule, Purpose.EVALUATION)[:OPENINGS])),
        "outcomes": OUTCOMES,
        "proven": PROVEN,
        "sgfHeads": _sgf_heads(board, story["name"], bots),
        "machine": _packed_machine(genome, board),
    }
    return Template(_text(_HERE / "page.html")).substitute(
        icon=_data_url("image/svg+xml", _text(_STATIC / "icon.svg")),
        styles="".join(_text(_STATIC / "css" / name) for name in _STYLES),
        modules=json.dumps({"imports": _modules("game.js")}),
        # With no "<", nothing in a name can end the script or open a comment.
        agent=json.dumps(agent, allow_nan=False).replace("<", r"\u003c"),
    )


def limits_of(budget: Budget) -> dict[str, int]:
    """The fields of the machine that make it search as an agent with this budget does."""
    names = "depth", "nodes", "ms"
    limits = {f"max_{name}": getattr(budget, name) or LIMITS[name] for name in names}
    return limits | {"table_length": first_table_length(budget)}


def _packed_machine(genome: Genome, board: Board) -> dict[str, Any]:
    record = np.frombuffer(new_machine(genome, board).data, np.uint8)
    blocks = np.pad(record, (0, -len(record) % BLOCK_BYTES)).reshape(-1, BLOCK_BYTES)
    used = np.flatnonzero(blocks.any(axis=1))
    plan = {
        "start": STACK_TOP,
        "end": STACK_TOP + blocks.size,
        "blocks": (used * BLOCK_BYTES).tolist(),
        "offsets": {name: field[1] for name, field in (MACHINE.fields or {}).items()},
        "points": {point_name(point): point for point in all_points(board.size)},
    }
    contents = {"code": as_webassembly(KERNELS, MACHINE), "memory": blocks[used].tobytes()}
    packed = {name: base64.b64encode(zlib.compress(it)).decode() for name, it in contents.items()}
    return {"plan": plan, **packed}


def _sgf_heads(board: Board, name: str, bots: Iterable[str]) -> dict[str, str]:
    """A record up to its first move, for each two players and each verdict."""
    names = {"You": "human", "The agent": name} | {bot: bot for bot in bots}
    empty, heads = Record((), board.size, board.rule), {}
    for (black, white), verdict in product(permutations(names, 2), OUTCOMES):
        record = replace(empty, black=names[black], white=names[white], result=OUTCOMES[verdict])
        heads[f"{black},{white},{verdict:d}"] = sgf_text([record]).removesuffix(")\n")
    return heads


def _modules(name: str) -> dict[str, str]:
    """A script and all that it imports, for an import map, which takes no relative names."""
    source = _text(_HERE / name if (_HERE / name).exists() else _STATIC / "js" / name)
    found = {name: _data_url("text/javascript", _IMPORT.sub(r"\1", source))}
    for imported in _IMPORT.findall(source):
        found |= _modules(imported)
    return found


def _data_url(kind: str, text: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(text.encode()).decode()}"


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")
