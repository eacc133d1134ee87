"""What to type next, for a run in a given state."""

import logging
import math
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from evo.genome.layout import Kind
from evo.report.learning import COLLAPSED_GENERATIONS, collapse_of, generalisation_of, has_collapsed
from evo.roster import name_of
from evo.runs.exams import scores_in
from evo.runs.hooks import NEEDED_HOOKS
from evo.runs.run import Run
from evo.runs.settings import Settings
from evo.system.shell import command
from evo.training.hooks import Generation

FEWEST_MINUTES = 10  # that it is worth going on for

log = logging.getLogger(__name__)


def next_steps(run: Run, flags: Sequence[object] = ()) -> list[str]:
    """Commands, of which the first answers the run's state best. A resumed run needs `flags`."""
    name, curve = name_of(run.folder), run.curve
    games = [command("play", name), command("match", name, "champion")]
    if run.settings.genome is Kind.MODEL:  # only Python can play or resume it
        return [command("plot", name), command("inspect", name)]
    if run.hooks.keys() & NEEDED_HOOKS and run.state != "training":  # only Python can resume it
        return games
    home = Path(run.name) if run.is_packed else run.folder  # what new folders are named after
    if collapse := collapse_of(run):
        sound = [each for each in run.kept_generations if each < collapse.since] or [0]
        fork = "--fork", f"{name}@{sound[-1]}", "--out", _new_folder(home, "slower")
        return [command("train", *fork, "--set", f"learning_rate={collapse.better_rate:g}")]
    if run.state == "training":
        return [command("plot", name), *games]
    place = ("--fork", name, "--out", _new_folder(home, "on")) if run.is_packed else ("--out", name)
    # Gains come with each doubling of the training, so less would show nothing.
    minutes = max(math.ceil(run.latest.seconds / 60), FEWEST_MINUTES)
    goal = ("--minutes", minutes) if run.state == "finished" else ()
    is_overfitting = (found := generalisation_of(run)) and found.is_overfitting
    remedy = ("--set", f"reuse={run.settings.reuse / 2:g}") if is_overfitting else ()
    resume = command("train", *place, *goal, *remedy, *flags)
    sequel = sequel_command(name, home, run.settings) if curve.trend() else None
    if sequel and curve.is_rising is False:
        return [sequel, *games] if goal else [sequel, resume, *games]
    return [resume, sequel, *games] if sequel and goal else [resume, *games]


def sequel_command(name: str, home: Path, settings: Settings) -> str | None:
    """What goes on from a run whose genome has little left to gain. None if it has a learner."""
    if settings.genome in (Kind.LEARNER, Kind.MODEL):
        return None
    return command("train", "long", "--start", name, "--out", _new_folder(home, "long"))


def playoff_command(runs: list[Run]) -> str:
    """Games between the centres tell far smaller gaps than the runs' separate ratings can."""
    centres = (f"{name_of(run.folder)}:centre" for run in runs)
    return command("match" if len(runs) == 2 else "tournament", *centres)


class Announcer:
    """Logs what a run's user should know at once, and what is unlikely to be taken back."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self._folder, self._settings = folder, settings
        self._has_told_of_level = False
        self._collapsed_generations = 0

    def __call__(self, generation: Generation) -> None:
        for news in self._news(generation):
            log.info("Generation %d: %s.", generation.number, news)

    def _news(self, generation: Generation) -> list[str]:
        row, curve, news = generation.row, generation.curve, []
        if row["champion"] == generation.number:
            news += [f"a new champion scores {score}" for score in scores_in(row)[-1:]]
        losses = (row.get(f"train_{who}value_loss") or 0 for who in ("", "table_"))
        is_collapsed = has_collapsed(*losses)
        self._collapsed_generations = self._collapsed_generations + 1 if is_collapsed else 0
        if self._collapsed_generations == COLLAPSED_GENERATIONS:
            status = command("status", self._folder)
            news.append(f"the network has collapsed. Stop with Ctrl-C, and see {status}")
        is_date = bool(curve.dates) and curve.dates[-1].generation == generation.number
        trend = curve.trend() if is_date and not self._has_told_of_level else None
        if trend and trend.is_surely_level and not is_collapsed:
            self._has_told_of_level = True
            sequel = sequel_command(name_of(self._folder), self._folder, self._settings)
            news.append("the run has levelled off" + f". For a learner: {sequel}" * bool(sequel))
        return news


def _new_folder(folder: Path, ending: str) -> str:
    stem = folder.resolve() if folder.name in ("", "..") else folder
    names = (f"{stem}-{ending}{number if number > 1 else ''}" for number in count(1))
    return next(name for name in names if not Path(name).exists())
