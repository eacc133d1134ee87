"""Evolve Gomoku agents, then play them against bots, engines and people.

The names in `__all__` are the public interface. Each is imported when first used, which keeps the
commands quick to start.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evo.api.benchmark import bench
    from evo.api.environment import env
    from evo.api.evaluation import evaluate, gene_names
    from evo.api.matches import match, player
    from evo.api.reviews import review
    from evo.api.sweeps import sweep
    from evo.api.tournaments import tournament
    from evo.api.training import plot, plot_ancestry, train
    from evo.arena.matches import Match
    from evo.arena.ratings import Sprt
    from evo.arena.tournaments import Tournament
    from evo.board.board import Board
    from evo.board.points import Point, parse_points, point_name
    from evo.errors import EvoError
    from evo.players.agent import Agent
    from evo.players.player import Player, Thought
    from evo.reviews.results import Review
    from evo.runs.run import Run
    from evo.sweeps.results import Sweep
    from evo.training.fitness import Standings
    from evo.training.hooks import Generation
    from evo.training.strategies.base import Strategy

__all__ = [
    "Agent",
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
    "Strategy",
    "Sweep",
    "Thought",
    "Tournament",
    "bench",
    "env",
    "evaluate",
    "gene_names",
    "match",
    "parse_points",
    "player",
    "plot",
    "plot_ancestry",
    "point_name",
    "review",
    "sweep",
    "tournament",
    "train",
]

_HOMES = {
    "api.benchmark": ("bench",),
    "api.environment": ("env",),
    "api.evaluation": ("evaluate", "gene_names"),
    "api.matches": ("match", "player"),
    "api.reviews": ("review",),
    "api.sweeps": ("sweep",),
    "api.tournaments": ("tournament",),
    "api.training": ("plot", "plot_ancestry", "train"),
    "arena.matches": ("Match",),
    "arena.ratings": ("Sprt",),
    "arena.tournaments": ("Tournament",),
    "board.board": ("Board",),
    "board.points": ("Point", "parse_points", "point_name"),
    "errors": ("EvoError",),
    "players.agent": ("Agent",),
    "players.player": ("Player", "Thought"),
    "training.fitness": ("Standings",),
    "reviews.results": ("Review",),
    "runs.run": ("Run",),
    "sweeps.results": ("Sweep",),
    "training.hooks": ("Generation",),
    "training.strategies.base": ("Strategy",),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"evo.{home}"), name)
    raise AttributeError(f"module 'evo' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
