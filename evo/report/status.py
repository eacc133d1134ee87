"""How a run stands, in figures and in words, and what to type next."""

import math
from itertools import count
from pathlib import Path
from typing import Any

from evo.genome.layout import Kind
from evo.report.learning import learning_sentences
from evo.roster import name_of
from evo.runs.curve import Curve, Rating
from evo.runs.hooks import BREEDING_HOOKS
from evo.runs.manifest import game_flags
from evo.runs.run import Run
from evo.runs.settings import Settings
from evo.system.shell import command

FEWEST_MINUTES = 10  # that it is worth going on for
COURSES = {True: "rising", False: "level", None: "undecided"}

_STATES = {"training": "is training", "stopped": "was stopped", "finished": "has finished"}
_TRENDS = {
    True: "It is rising",
    False: "It has levelled off",
    None: "The games do not yet tell whether it is rising",
}


def strength_facts(curve: Curve) -> dict[str, Any]:
    """The figures are the newest rating's, or None if there is none."""
    ratings = [vars(rating) for rating in curve.ratings]
    newest = ratings[-1] if ratings else {}
    return {
        **{name: newest.get(name) for name in ("elo", "elo_low", "elo_high")},
        "rising": curve.is_rising,
        "rating_nodes": curve.nodes,
        "ratings": ratings,
    }


def time_text(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"


def elo_text(rating: Rating) -> str:
    return (
        f"{rating.elo:+z.0f} Elo (95% interval {rating.elo_low:+z.0f} to {rating.elo_high:+z.0f})"
    )


def state_sentence(run: Run) -> str:
    return (
        f"{run.folder} {_STATES[run.state]}: generation {run.generation:,}, after "
        f"{run.games:,} games and {time_text(run.latest.seconds)}."
    )


def summary(run: Run) -> list[str]:
    """How strong the run is, whether it still gains, and how its network learns."""
    return _strength_sentences(run.curve) + learning_sentences(run)


def _strength_sentences(curve: Curve) -> list[str]:
    if not curve.is_rated:
        return ["It has no rating yet. Further training gives it one."]
    newest, trend = curve.ratings[-1], curve.trend()
    strength = (
        f"Against unevolved at {curve.nodes:,} nodes a move, generation {newest.generation:,} "
        f"stands at {elo_text(newest)}."
    )
    if trend is None:
        return [strength, "It has too few ratings to tell whether it is rising."]
    low, high = trend.interval
    return [
        strength,
        f"{_TRENDS[trend.is_rising]}: {trend.gain:+z.0f} Elo ({low:+z.0f} to {high:+z.0f}) "
        f"since generation {trend.since:,}.",
    ]


def next_steps(run: Run) -> list[str]:
    """Commands, of which the first answers the run's state best."""
    name, settings, curve = name_of(run.folder), run.settings, run.curve
    conditions = game_flags(settings.size, settings.rule)
    games = [command("play", name, *conditions), command("match", name, "champion", *conditions)]
    if run.state == "training":
        return [command("plot", name), *games]
    if run.hooks.keys() & BREEDING_HOOKS:  # only Python can resume it
        return games
    # Gains come with each doubling of the training, so less would show nothing.
    minutes = max(math.ceil(run.latest.seconds / 60), FEWEST_MINUTES)
    goal = ("--minutes", minutes) if run.state == "finished" else ()
    resume = command("train", "--out", name, *goal)
    sequel = sequel_command(run.folder, settings) if curve.trend() else None
    if sequel and curve.is_rising is False:
        return [sequel, *games] if goal else [sequel, resume, *games]
    return [resume, sequel, *games] if sequel and goal else [resume, *games]


def sequel_command(folder: Path, settings: Settings) -> str | None:
    """What goes on from a run whose genome has little left to gain. None if it has a learner."""
    if settings.genome not in (Kind.TABLE, Kind.LAYERED):
        return None
    stem = folder.resolve() if folder.name in ("", "..") else folder
    names = (f"{stem}-long{number if number > 1 else ''}" for number in count(1))
    out = next(name for name in names if not Path(name).exists())
    conditions = game_flags(settings.size, settings.rule)
    return command("train", "long", "--start", name_of(folder), "--out", out, *conditions)
