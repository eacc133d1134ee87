"""How strong a run's players are. Every place that shows such a figure takes it from here."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from evo.arena.ratings import Z_95
from evo.errors import EvoError
from evo.genome.storage import read_genes
from evo.runs.curve import Rating
from evo.runs.exams import BotScore, newest_scores
from evo.runs.layout import CENTRES, CHAMPIONS, path_of
from evo.runs.ratings import ANCHOR
from evo.runs.run import Run

COURSES = {True: "rising", False: "level", None: "undecided"}
# Players are not quite transitive, so two chains of ratings drift apart by about this share.
DRIFT = 0.1


class Champion(NamedTuple):
    """A figure that was not measured for this very player is absent."""

    generation: int  # that crowned it
    rating: Rating | None
    scores: list[BotScore]


def champion_of(run: Run, generation: int | None = None) -> Champion:
    """The one that held the title after `generation`, or that holds it now."""
    generation = run.generation if generation is None else generation
    crowned = max(each for each in run.promotions if each <= generation)
    deposed = min((each for each in run.promotions if each > crowned), default=run.generation + 1)
    is_centre = False
    with suppress(EvoError):
        own, centre = (read_genes(path_of(run.files, at, crowned)) for at in (CHAMPIONS, CENTRES))
        is_centre = np.array_equal(own, centre)
    rating = run.curve.rating_of_champion(crowned, is_centre) if run.curve.is_rated else None
    return Champion(crowned, rating, newest_scores(run.history, range(crowned, deposed)))


def elo_text(rating: Rating) -> str:
    return lead_text(rating.elo, rating.elo_low, rating.elo_high)


def lead_text(elo: float, low: float, high: float) -> str:
    return f"{elo:+z.0f} Elo (95% interval {low:+z.0f} to {high:+z.0f})"


def comparison(runs: Mapping[str, Run]) -> list[str]:
    """Which of several runs, given by name, is the strongest, as far as their ratings tell."""
    groups: dict[tuple[int, str, int | None], list[str]] = {}
    for name, run in runs.items():
        if run.curve.is_rated:
            conditions = run.settings.size, run.settings.rule, run.curve.nodes
            groups.setdefault(conditions, []).append(name)
    sentences = [_best_two(names, runs) for names in groups.values() if len(names) > 1]
    if len(groups) > 1:
        sides = "; ".join(
            f"{', '.join(names)} at {nodes:,} nodes on {size}×{size} {rule}"
            for (size, rule, nodes), names in groups.items()
        )
        sentences.append(f"Ratings under different conditions do not compare: {sides}.")
    unrated = [name for name, run in runs.items() if not run.curve.is_rated and len(runs) > 1]
    return sentences + [f"Nothing shows yet how {name} compares." for name in unrated]


def _best_two(names: list[str], runs: Mapping[str, Run]) -> str:
    def shortfall(name: str) -> float:
        return max(_lead(runs[other], runs[name])[0] for other in names if other != name)

    best, second = sorted(names, key=shortfall)[:2]
    lead, error = _lead(runs[best], runs[second])
    figures = (
        f"rated {lead_text(lead, lead - Z_95 * error, lead + Z_95 * error)} above that of "
        f"{second}, at {runs[best].curve.nodes:,} nodes a move"
    )
    rank = "strongest" if len(names) > 2 else "stronger"
    if lead > Z_95 * error:
        return f"{best} is the {rank}: its centre is {figures}."
    return f"Nothing shows yet which is the {rank}: the centre of {best} is {figures}."


def _lead(run: Run, other: Run) -> tuple[float, float]:
    """Between the newest centres, with its standard error. Relatives count from their parting."""
    shared = run.curve.shared_dates(other.curve)
    origin = run.curve.dates[shared - 1].centre if shared else ANCHOR
    ((ours,), (our_error,)), ((theirs,), (their_error,)) = (
        curve.scale.leads([curve.dates[-1].centre], origin) for curve in (run.curve, other.curve)
    )
    return float(ours - theirs), math.hypot(our_error, their_error, DRIFT * ours, DRIFT * theirs)
