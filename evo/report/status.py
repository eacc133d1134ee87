"""How a run stands, in figures and in words."""

from collections.abc import Sequence
from typing import Any

from evo.report.learning import collapse_of, learning_facts, learning_sentences
from evo.report.strength import champion_of, elo_text, lead_text
from evo.runs.run import Run

MOST_FORECAST_ERROR = 25  # Elo

_STATES = {"training": "is training", "stopped": "was stopped", "finished": "has finished"}
_TRENDS = {
    True: "The run is rising",
    False: "The run has levelled off",
    None: "The games do not yet tell whether the run is rising",
}


def names_of(runs: Sequence[Run]) -> list[str]:
    """Each run's name, or its whole path where another has that name too."""
    names = [run.name for run in runs]
    return [run.name if names.count(run.name) == 1 else run.location for run in runs]


def facts_of(run: Run) -> dict[str, Any]:
    """What `status --json` and the Runs route share. `elo` is the newest centre's."""
    curve, champion, trend = run.curve, champion_of(run), run.curve.trend()
    ratings = [vars(rating) for rating in curve.ratings]
    newest = ratings[-1] if ratings else {}
    return {
        "state": run.state,
        "generation": run.generation,
        "games": run.games,
        "seconds": round(run.latest.seconds, 1),
        "champion": champion.generation,
        **{each.bot: each.score for each in champion.scores},
        "champion_scores": [each._asdict() for each in champion.scores],
        "champion_rating": champion.rating and vars(champion.rating),
        **{name: newest.get(name) for name in ("elo", "elo_low", "elo_high")},
        "rating_nodes": curve.nodes,
        "rating_games": curve.games,
        "rising": curve.is_rising,
        "trend": trend
        and {name: getattr(trend, name) for name in ("gain", "nodes", "games", "next_gain")}
        | trend.interval._asdict(),
        "ratings": ratings,
        **learning_facts(run),
        "settings": run.settings.model_dump(mode="json"),
        "changes": [change.model_dump() for change in run.changes],
    }


def time_text(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"


def state_sentence(run: Run) -> str:
    return (
        f"{run.location} {_STATES[run.state]}: generation {run.generation:,}, after "
        f"{run.games:,} games and {time_text(run.latest.seconds)}."
    )


def summary(run: Run) -> list[str]:
    """How strong the run's players are, whether it still gains, and how its network learns."""
    return _strength_sentences(run) + _trend_sentences(run) + learning_sentences(run)


def _strength_sentences(run: Run) -> list[str]:
    curve, (crowned, rating, scores) = run.curve, champion_of(run)
    standing = f", and stands at {elo_text(rating)}" if rating else ""
    sentences = [f"The champion dates from generation {crowned:,}{standing}."]
    sentences += [f"It scores {score}." for score in scores]
    if not curve.is_rated:
        return [*sentences, "The run has no rating yet. Further training gives it one."]
    newest = curve.ratings[-1]
    return [
        *sentences,
        f"The centre of generation {newest.generation:,} stands at {elo_text(newest)}.",
        f"Ratings are above unevolved, from {curve.games:,} games at {curve.nodes:,} nodes a move.",
    ]


def _trend_sentences(run: Run) -> list[str]:
    if (trend := run.curve.trend()) is None:
        return ["There are too few to tell whether the run is rising."] * run.curve.is_rated
    gain = (
        f"{_TRENDS[trend.is_rising]}: its last doubling of training gave the centre "
        f"{lead_text(trend.gain, *trend.interval)}, in {trend.games:,} games at "
        f"{trend.nodes:,} nodes a move{' or more' * (trend.nodes != run.curve.nodes)}."
    )
    if trend.nodes < run.curve.training_nodes:
        return [gain, "That budget is below the one it trains at, which further play-offs use."]
    if (trend.error > MOST_FORECAST_ERROR and not trend.is_rising) or collapse_of(run):
        return [gain]
    most = max(trend.interval.high, 0)
    return [
        gain,
        f"A further doubling, which takes {time_text(run.latest.seconds)}, is likely to give "
        f"about {trend.next_gain:+.0f} Elo, and hardly more than {most:+.0f}.",
    ]
