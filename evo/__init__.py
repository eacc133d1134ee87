"""Evolve Gomoku agents, then play them against bots, engines and people.

The names in `__all__` are the public interface. Each is imported when first used, which keeps the
commands quick to start.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evo.api.benchmark import bench
    from evo.api.matches import match, player
    from evo.api.reviews import review
    from evo.api.sweeps import sweep
    from evo.api.tournaments import tournament
    from evo.api.training import plot, train
    from evo.arena.matches import Match
    from evo.arena.ratings import Sprt
    from evo.arena.tournaments import Tournament
    from evo.board.board import Board
    from evo.board.points import Point, parse_points, point_name
    from evo.errors import EvoError
    from evo.players.player import Player, Thought
    from evo.reviews.results import Review
    from evo.runs.run import Run
    from evo.sweeps.results import Sweep
    from evo.training.fitness import Standings
    from evo.training.trainer import Generation

__all__ = [
    "Board",
    "EvoError",
    "Generation",
    "Match",
    "Player",
    "Point",
    "Review",
    "Run",
    "Sprt",
    "Standings",
    "Sweep",
    "Thought",
    "Tournament",
    "bench",
    "match",
    "parse_points",
    "player",
    "plot",
    "point_name",
    "review",
    "sweep",
    "tournament",
    "train",
]

_HOMES = {
    "api.benchmark": ("bench",),
    "api.matches": ("match", "player"),
    "api.reviews": ("review",),
    "api.sweeps": ("sweep",),
    "api.tournaments": ("tournament",),
    "api.training": ("plot", "train"),
    "arena.matches": ("Match",),
    "arena.ratings": ("Sprt",),
    "arena.tournaments": ("Tournament",),
    "board.board": ("Board",),
    "board.points": ("Point", "parse_points", "point_name"),
    "errors": ("EvoError",),
    "players.player": ("Player", "Thought"),
    "training.fitness": ("Standings",),
    "reviews.results": ("Review",),
    "runs.run": ("Run",),
    "sweeps.results": ("Sweep",),
    "training.trainer": ("Generation",),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"evo.{home}"), name)
    raise AttributeError(f"module 'evo' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
