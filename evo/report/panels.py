"""What the panels of a run's plot show, as numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from evo.genome.features import FEATURE_NAMES
from evo.genome.layout import Kind, genes_at, layout_of
from evo.genome.tuning import PARAMETERS
from evo.genome.weights import feature_weights
from evo.players.tg import LEVELS
from evo.report.strength import COURSES, champion_of
from evo.runs.curve import Rating
from evo.runs.history import FITNESS_COLUMNS
from evo.runs.networks import ALIVE, LEARNING_GENES
from evo.runs.population import Numbers
from evo.runs.ratings import FULL_DEPTH, SMALLEST_DEPTH
from evo.runs.run import Run
from evo.runs.sampling import evenly
from evo.training.learning.selection import factors_of

MOST_POINTS, EARLY_POINTS = 500, 100  # on one line
SMOOTH_POINTS = 100  # of a noisy column, which is averaged in equal stretches
FITNESS_POINTS, SAMPLED_POINTS = 400, 50  # a yardstick's few games make one generation noisy
GAIN_POINTS, GAIN_DOUBLINGS = 24, 5
MOST_CENTRES = 100
LATE_DOUBLINGS, FEWEST_LATE = 3, 4
SATURATED = 0.9  # a score above which a bot tells runs apart no more
SHOWN_SEARCH_GENES = 6
_NEW_GAMES = "network, new games"
SHOWN_FEATURES = (
    *("closed_two", "free_two", "closed_three", "free_three", "four"),
    *("free_three+free_two", "four+closed_three", "four+free_three"),
)


@dataclass(frozen=True)
class Line:
    label: str  # may be empty for a panel's only line
    generations: Numbers
    values: Numbers
    low: Numbers | None = None
    high: Numbers | None = None
    is_drawing: bool = field(default=False, kw_only=True)  # all points count; NaN lifts the pen
    is_mark: bool = field(default=False, kw_only=True)  # one point, which stands out
    figure: str = field(default="", kw_only=True)  # the last point in words, for a legend

    def taken(self, rows: Sequence[int]) -> "Line":
        columns = self.generations, self.values, self.low, self.high
        generations, values, *band = (each if each is None else each[rows] for each in columns)
        return Line(
            self.label, np.asarray(generations), np.asarray(values), *band, figure=self.figure
        )

    def thinned(self) -> "Line":
        """Some points are spared for the start, which a logarithmic axis stretches."""
        count = len(self.values)
        if count <= MOST_POINTS:
            return self
        early = np.geomspace(1, count, EARLY_POINTS, dtype=int) - 1
        return self.taken(sorted({*early, *evenly(range(count), MOST_POINTS - EARLY_POINTS)}))


@dataclass(frozen=True)
class Panel:
    title: str
    unit: str | Callable[[Run], str]
    find_lines: Callable[[Run], list[Line]]
    is_telling: Callable[[Run], bool] = lambda _: True  # whether it is shown unasked
    axis: str = "generations"
    limits: tuple[float | None, float | None] = (None, None)
    is_logarithmic: bool = False
    main: str | None = None  # the line that stands for a run among many; None if no one line can

    def unit_of(self, run: Run) -> str:
        return self.unit(run) if callable(self.unit) else self.unit

    def lines(self, run: Run) -> list[Line]:
        found = (line for line in self.find_lines(run) if len(line.values))
        return [line if line.is_drawing else line.thinned() for line in found]


def centre_line(ratings: Sequence[Rating], is_rising: bool | None) -> Line:
    line = _rating_line("centre", ratings)
    return replace(line, figure=f"{line.figure}, {COURSES[is_rising]}")


def _rating_line(label: str, ratings: Sequence[Rating]) -> Line:
    return _elo_line(label, [(r.generation, r.elo, r.elo_low, r.elo_high) for r in ratings])


def _elo_line(label: str, rows: Sequence[tuple[float, ...]]) -> Line:
    figure = "".join(
        f"{elo:+z.0f} ({low:+z.0f} to {high:+z.0f})" for _, elo, low, high in rows[-1:]
    )
    return Line(label, *np.reshape(rows, (-1, 4)).T, figure=figure)


def _strength(run: Run) -> list[Line]:
    champion = champion_of(run).rating
    mark = replace(_rating_line("champion", [champion] if champion else []), is_mark=True)
    return [centre_line(run.curve.ratings, run.curve.is_rising), mark]


def _late(run: Run) -> list[Line]:
    dates = run.curve.dates
    ratings = run.curve.ratings_above(dates[-1].centre) if dates else []
    late = [each for each in ratings if each.seconds >= dates[-1].seconds / 2**LATE_DOUBLINGS]
    return [replace(_rating_line("", late), figure="")] if len(late) >= FEWEST_LATE else []


def _gains(run: Run) -> list[Line]:
    """The trend as it stood at some of the later dates, evenly spread over the doublings."""
    curve, rows = run.curve, range(len(run.curve.dates))
    ages = curve.ages[-1] / np.geomspace(1, 2**GAIN_DOUBLINGS, GAIN_POINTS) if rows else []
    points = [
        (curve.dates[row].generation, trend.gain, *trend.interval)
        for row in sorted({curve.nearest_date(age, rows) for age in ages})
        if (trend := curve.trend(rows[-1] - row))
    ]
    return [_elo_line("", points)]


def _has_deep_matches(run: Run) -> bool:
    return any(date.deep for date in run.curve.dates)


def _against_tg(depth: int, run: Run) -> list[Line]:
    rows: dict[int, list[tuple[float, ...]]] = {level: [] for level in LEVELS}
    figures = {}
    for date in run.curve.dates:
        for each in (each for each in date.tg if each.depth == depth and each.level in rows):
            rows[each.level].append((date.generation, each.score, each.low, each.high))
            figures[each.level] = each
    return [
        Line(f"tg{level}", *np.array(rows[level]).T, figure=figure)
        for level, last in sorted(figures.items())
        for figure in [f"{last.score:.2f} ({last.low:.2f} to {last.high:.2f}), {last.games} games"]
    ]


def _champions_against_tg(run: Run) -> list[Line]:
    """For a run whose centres were not measured: each champion's own score, when crowned."""
    history = run.history
    return [
        Line(f"tg{level}", *(history[column] for column in columns)).taken(
            np.flatnonzero(np.isfinite(history[f"tg{level}"])).tolist()
        )
        for level in LEVELS
        for columns in [("generation", f"tg{level}", f"tg{level}_low", f"tg{level}_high")]
    ]


def _deep_tg_unit(run: Run) -> str:
    player = "centre" if _against_tg(FULL_DEPTH, run) else "champion"
    return f"score of the {player}, at depth {FULL_DEPTH}"


def _deep_tg(run: Run) -> list[Line]:
    return _against_tg(FULL_DEPTH, run) or _champions_against_tg(run)


def _is_deep_tg_telling(run: Run) -> bool:
    lines = _against_tg(FULL_DEPTH, run)
    late_scores = (line.values[line.generations >= line.generations[-1] / 4] for line in lines)
    return not lines or any(scores.mean() < SATURATED for scores in late_scores)


def _column(run: Run, column: str, label: str = "", most: int = SMOOTH_POINTS) -> Line:
    rows = np.flatnonzero(np.isfinite(run.history[column]))
    stretches = np.array_split(rows, min(max(len(rows), 1), most)) if len(rows) else []
    means = (
        np.array([run.history[name][stretch].mean() for stretch in stretches])
        for name in ("generation", column)
    )
    return Line(label, *means)


def _has_fixed_scale(run: Run) -> bool:
    """An older run has only the fitness that selected, which is relative to each generation."""
    return bool(np.isfinite(run.history["fitness_mean"]).any())


def _fitness(run: Run) -> list[Line]:
    columns = FITNESS_COLUMNS if _has_fixed_scale(run) else ("best", "mean")
    most = SAMPLED_POINTS if run.settings.fitness_scale == "yardstick" else FITNESS_POINTS
    return [_column(run, each, each.removeprefix("fitness_"), most) for each in columns]


def _fitness_unit(run: Run) -> str:
    settings = run.settings
    if settings.fitness_scale == "opponents" and (_has_fixed_scale(run) or not settings.foresight):
        return f"score against {', '.join(settings.opponents)[:40]}"
    if not _has_fixed_scale(run):
        return "fitness, relative to each generation"
    if settings.fitness_scale == "foresight":
        return "share of unevolved's prediction error removed"
    return "score of a sample against tg3, at depth 1"


def _elo_unit(origin: str, run: Run) -> str:
    return f"Elo above {origin}, at {run.curve.nodes:,} nodes a move"


def _losses(head: str, run: Run) -> list[Line]:
    labels = {
        "": _NEW_GAMES,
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
    if not run.latest.centre_genome().layout.search_genes:
        return []
    centres, names = run.some_centres(MOST_CENTRES), [each.gene_name for each in PARAMETERS]
    genes = np.array([genes_at(each, layout_of(each).loci(names)) for each in centres.values()])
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
    "fitness": Panel("Fitness", _fitness_unit, _fitness, main="mean"),
    "elo": Panel(
        "Strength", partial(_elo_unit, "unevolved"), _strength, axis="time", main="centre"
    ),
    "gain": Panel(
        "What a doubling of the training gains",
        "Elo above the centre of half the age, at the budget of training or more",
        _gains,
        _has_deep_matches,
        axis="time",
        main="",
    ),
    "late": Panel(
        "The last three doublings",
        partial(_elo_unit, "the newest centre"),
        _late,
        lambda run: not _has_deep_matches(run),
        axis="time",
        main="",
    ),
    "value": Panel(
        "Predicting who wins", "value loss, in nats", partial(_losses, "value"), main=_NEW_GAMES
    ),
    "policy": Panel(
        "Predicting the move", "policy loss, in bits", partial(_losses, "policy"), main=_NEW_GAMES
    ),
    "networks": Panel(
        "The networks' family tree",
        "learning rate, over the recipe's",
        _family_tree,
        is_logarithmic=True,
    ),
    "schedule": Panel(
        "The leader's learning genes", "setting, over the recipe's", _schedule, is_logarithmic=True
    ),
    "tg": Panel(
        "Against the TG bot, with no look-ahead",
        f"score of the centre, at depth {SMALLEST_DEPTH}",
        partial(_against_tg, SMALLEST_DEPTH),
        axis="time",
        limits=_SCORES,
        main="tg3",
    ),
    "tg-deep": Panel(
        "Against the TG bot",
        _deep_tg_unit,
        _deep_tg,
        _is_deep_tg_telling,
        axis="time",
        limits=_SCORES,
        main="tg3",
    ),
    "diversity": Panel(
        "Diversity",
        "spread of a gene's logarithm",
        lambda run: [_column(run, "diversity")],
        lambda run: run.settings.strategy != "averaging",  # which sets it
        limits=(0, None),
        main="",
    ),
    "search": Panel("The search's genes that moved most", "gene of the centre", _search_genes),
    "weights": _weights_panel("The centre's values, to move", "mover", lambda _: True),
    "waiter": _weights_panel("The centre's values, not to move", "waiter", lambda _: False),
    "attack": _weights_panel("The centre's urge to attack", "attack", lambda r: not _is_learner(r)),
    "defence": _weights_panel("The centre's urge to defend", "defence", lambda _: False),
}
