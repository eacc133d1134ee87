"""What the panels of a run's plot show, as numbers. The plot and the Runs page draw them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from evo.genome.features import FEATURE_NAMES
from evo.genome.layout import TABLE_GENES, Kind, as_kind
from evo.genome.tuning import PARAMETERS
from evo.genome.weights import feature_weights
from evo.players.tg import LEVELS
from evo.runs.curve import Rating
from evo.runs.networks import ALIVE, LEARNING_GENES
from evo.runs.population import Numbers
from evo.runs.ratings import FULL_DEPTH, SMALLEST_DEPTH
from evo.runs.run import Run
from evo.runs.sampling import evenly
from evo.training.learning.selection import factors_of

MOST_POINTS, EARLY_POINTS = 500, 100  # on one line
SMOOTH_POINTS = 100  # of a noisy column, which is averaged in equal stretches
MOST_CENTRES = 100
LATE_DOUBLINGS, FEWEST_LATE = 3, 4
SATURATED = 0.9  # a score above which a bot tells runs apart no more
SHOWN_SEARCH_GENES = 6
SHOWN_FEATURES = (
    *("closed_two", "free_two", "closed_three", "free_three", "four"),
    *("free_three+free_two", "four+closed_three", "four+free_three"),
)


@dataclass(frozen=True)
class Line:
    label: str  # empty for a panel's only line, which takes the run's name
    generations: Numbers
    values: Numbers
    low: Numbers | None = None
    high: Numbers | None = None
    is_drawing: bool = field(default=False, kw_only=True)  # all points count; NaN lifts the pen

    def taken(self, rows: Sequence[int]) -> "Line":
        columns = self.generations, self.values, self.low, self.high
        generations, values, *band = (each if each is None else each[rows] for each in columns)
        return Line(self.label, np.asarray(generations), np.asarray(values), *band)

    def thinned(self) -> "Line":
        """Some points are spared for the start, which a logarithmic axis stretches."""
        count = len(self.values)
        if count <= MOST_POINTS:
            return self
        early = np.geomspace(1, count, EARLY_POINTS, dtype=int) - 1
        return self.taken(sorted({*early, *evenly(range(count), MOST_POINTS - EARLY_POINTS)}))

    def shifted(self, amount: float) -> "Line":
        assert self.low is not None and self.high is not None
        low, high = self.low + amount, self.high + amount
        return replace(self, values=self.values + amount, low=low, high=high)


@dataclass(frozen=True)
class Panel:
    title: str
    unit: str
    find_lines: Callable[[Run], list[Line]]
    is_telling: Callable[[Run], bool] = lambda _: True  # whether it is shown unasked
    axis: str = "generations"
    limits: tuple[float | None, float | None] = (None, None)
    is_logarithmic: bool = False

    def lines(self, run: Run) -> list[Line]:
        found = (line for line in self.find_lines(run) if len(line.values))
        return [line if line.is_drawing else line.thinned() for line in found]


def default_panels(runs: Sequence[Run]) -> list[str]:
    """Those that say something of at least one of the runs."""
    return [
        name
        for name, panel in PANELS.items()
        if name == "elo" or any(panel.is_telling(run) and panel.lines(run) for run in runs)
    ]


def places(run: Run, generations: Numbers, axis: str) -> Numbers:
    """Where generations lie along `axis`. Ratings fill in for rows that a history has lost."""
    if axis == "generations":
        return generations
    column = "seconds" if axis == "time" else "games"
    newest = run.generation, run.latest.seconds if axis == "time" else run.games
    dates = [*((date.generation, getattr(date, column)) for date in run.curve.dates), newest]
    known = np.hstack([np.transpose(dates), [run.history["generation"], run.history[column]]])
    return np.asarray(np.interp(generations, *known[:, np.unique(known[0], return_index=True)[1]]))


def rating_lines(ratings: Sequence[Rating]) -> list[Line]:
    rows = [(each.generation, each.elo, each.elo_low, each.elo_high) for each in ratings]
    return [Line("", *np.reshape(rows, (-1, 4)).T)]


def _late(run: Run) -> list[Line]:
    dates = run.curve.dates
    ratings = run.curve.ratings_above(dates[-1].centre) if dates else []
    late = [each for each in ratings if each.seconds >= dates[-1].seconds / 2**LATE_DOUBLINGS]
    return rating_lines(late) if len(late) >= FEWEST_LATE else []


def _against_tg(depth: int, run: Run) -> list[Line]:
    rows: dict[int, list[tuple[float, ...]]] = {level: [] for level in LEVELS}
    for date in run.curve.dates:
        for each in (each for each in date.tg if each.depth == depth and each.level in rows):
            rows[each.level].append((date.generation, each.score, each.low, each.high))
    return [Line(f"tg{level}", *np.array(rows[level]).T) for level in LEVELS if rows[level]]


def _champions_against_tg(run: Run) -> list[Line]:
    """For a run whose centres were not measured: each champion's own score, when crowned."""
    history = run.history
    return [
        Line(f"tg{level}, champions", *(history[column] for column in columns)).taken(
            np.flatnonzero(np.isfinite(history[f"tg{level}"])).tolist()
        )
        for level in LEVELS
        for columns in [("generation", f"tg{level}", f"tg{level}_low", f"tg{level}_high")]
    ]


def _deep_tg(run: Run) -> list[Line]:
    return _against_tg(FULL_DEPTH, run) or _champions_against_tg(run)


def _is_deep_tg_telling(run: Run) -> bool:
    lines = _against_tg(FULL_DEPTH, run)
    late_scores = (line.values[line.generations >= line.generations[-1] / 4] for line in lines)
    return not lines or any(scores.mean() < SATURATED for scores in late_scores)


def _column(run: Run, column: str, label: str = "") -> Line:
    rows = np.flatnonzero(np.isfinite(run.history[column]))
    stretches = np.array_split(rows, min(max(len(rows), 1), SMOOTH_POINTS)) if len(rows) else []
    means = (
        np.array([run.history[name][stretch].mean() for stretch in stretches])
        for name in ("generation", column)
    )
    return Line(label, *means)


def _fitness(run: Run) -> list[Line]:
    mean, spread = _column(run, "mean", "mean ± spread"), _column(run, "spread").values
    band = replace(mean, low=mean.values - spread, high=mean.values + spread)
    return [band, _column(run, "best", "best")]


def _has_outside_measure(run: Run) -> bool:
    """Fitness within a league averages one half, whatever happens."""
    settings = run.settings
    has_opponents = bool(settings.opponents or "opponents" in run.hooks)
    return "fitness" in run.hooks or (has_opponents and settings.foresight < 0.5)


def _losses(head: str, run: Run) -> list[Line]:
    labels = {
        "": "network, new games",
        "train_": "network, its window",
        "table_": "table, new games",
    }
    return [_column(run, f"{prefix}{head}_loss", label) for prefix, label in labels.items()]


def _weights(role: str, run: Run) -> list[Line]:
    centres = run.some_centres(MOST_CENTRES)
    weights = feature_weights(np.array(list(centres.values())), role)
    return [
        Line(
            feature.replace("_", " ").replace("+", " + "),
            np.array(list(centres), float),
            weights[:, FEATURE_NAMES.index(feature)],
        )
        for feature in SHOWN_FEATURES
    ]


def _search_genes(run: Run) -> list[Line]:
    centres = run.some_centres(MOST_CENTRES) if _is_learner(run) else {}
    if not centres:
        return []
    genes = as_kind(np.array(list(centres.values())), Kind.LEARNER)[:, TABLE_GENES:]
    furthest = np.argsort(-np.abs(np.log(2 * genes[-1])), kind="stable")[:SHOWN_SEARCH_GENES]
    generations = np.array(list(centres), float)
    return [Line(PARAMETERS[locus].name, generations, genes[:, locus]) for locus in furthest]


def _family_tree(run: Run) -> list[Line]:
    """Each network branches from its parent, at the height of its learning rate."""
    networks = run.latest.networks
    if networks is None or len(networks.family) == 1:
        return []
    family = networks.family
    rates = factors_of(family["genes"])[:, 0]
    deaths = np.where(family["died"] == ALIVE, run.generation, family["died"])
    gaps = np.full(len(family), np.nan)
    generations = np.column_stack([family["born"], family["born"], deaths, deaths])
    heights = np.column_stack([rates[family["parent"].clip(0)], rates, rates, gaps])
    leaders = replace(_schedule(run)[0], label="the leader's line")
    return [Line("every network", generations.ravel(), heights.ravel(), is_drawing=True), leaders]


def _schedule(run: Run) -> list[Line]:
    """The settings that the leader and its forebears learnt by."""
    networks = run.latest.networks
    if networks is None or len(networks.family) == 1:
        return []
    line = networks.family[networks.ancestry()]
    generations = np.append(np.repeat(line["born"], 2)[1:], run.generation).astype(float)
    factors = np.repeat(factors_of(line["genes"]), 2, axis=0)
    names = (name.replace("td_lambda", "1 − td_lambda") for name in LEARNING_GENES)
    return [
        Line(name, generations, column, is_drawing=True)
        for name, column in zip(names, factors.T, strict=True)
    ]


def _is_learner(run: Run) -> bool:
    return run.settings.genome is Kind.LEARNER


def _weights_panel(title: str, role: str, is_telling: Callable[[Run], bool]) -> Panel:
    return Panel(title, "weight", partial(_weights, role), is_telling, is_logarithmic=True)


_SCORES = (0, 1.02)
PANELS = {
    "elo": Panel(
        "Strength of the centre",
        "Elo above unevolved",
        lambda run: rating_lines(run.curve.ratings),
        axis="time",
    ),
    "late": Panel("The last three doublings", "Elo above the newest centre", _late, axis="time"),
    "value": Panel("Predicting who wins", "value loss, in nats", partial(_losses, "value")),
    "policy": Panel("Predicting the move", "policy loss, in bits", partial(_losses, "policy")),
    "networks": Panel(
        "The networks' family tree",
        "learning rate, over the recipe's",
        _family_tree,
        is_logarithmic=True,
    ),
    "schedule": Panel(
        "The leader's learning genes", "setting, over the recipe's", _schedule, is_logarithmic=True
    ),
    "fitness": Panel("Fitness", "fitness", _fitness, _has_outside_measure),
    "tg": Panel(
        f"Against the TG bot, at depth {SMALLEST_DEPTH}",
        "score of the centre",
        partial(_against_tg, SMALLEST_DEPTH),
        axis="time",
        limits=_SCORES,
    ),
    "tg-deep": Panel(
        f"Against the TG bot, at depth {FULL_DEPTH}",
        "score",
        _deep_tg,
        _is_deep_tg_telling,
        axis="time",
        limits=_SCORES,
    ),
    "diversity": Panel(
        "Diversity",
        "spread of a gene's logarithm",
        lambda run: [_column(run, "diversity")],
        lambda run: run.settings.strategy != "averaging",  # which sets it
        limits=(0, None),
    ),
    "search": Panel("The search's genes that moved most", "gene of the centre", _search_genes),
    "weights": _weights_panel("The centre's values, to move", "mover", lambda _: True),
    "waiter": _weights_panel("The centre's values, not to move", "waiter", lambda _: False),
    "attack": _weights_panel("The centre's urge to attack", "attack", lambda r: not _is_learner(r)),
    "defence": _weights_panel("The centre's urge to defend", "defence", lambda _: False),
}
