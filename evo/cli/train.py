"""`evo-gomoku train`"""

import logging
import shlex
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from evo.board.rules import Rule
from evo.cli.options import RULE, SIZE, AsJson, Scheduler, Workers
from evo.cli.output import print_json
from evo.cli.progress import Show, duration, progress, stoppable
from evo.cli.status import status_of

if TYPE_CHECKING:
    from evo.arena.matches import Match
    from evo.runs.run import Run
    from evo.runs.settings import Settings
    from evo.training.trainer import Generation

RUNS = Path("populations")
CLOSING_GAMES = 200

log = logging.getLogger(__name__)


def train(
    recipe: Annotated[
        Path | None, Argument(help="A TOML file, or a shipped recipe such as long.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The run's folder.  [default: under populations/]")
    ] = None,
    generations: Annotated[int | None, Option(help="The generation to reach.")] = None,
    minutes: Annotated[float | None, Option(help="Train for this long, from now.")] = None,
    population: Annotated[int | None, Option(help="Genomes in a generation.")] = None,
    aberrance: Annotated[float | None, Option(help="Each gene's chance to mutate.")] = None,
    strategy: Annotated[str | None, Option(help="asexual, averaging, cma and others.")] = None,
    nodes: Annotated[int | None, Option(help="The search budget in training games.")] = None,
    start: Annotated[
        str | None, Option(metavar="SOURCE", help="Begin from another run, or from a genome.")
    ] = None,
    seed: Annotated[int | None, Option(help="Fixes every random choice.")] = None,
    size: Annotated[int | None, SIZE] = None,
    rule: Annotated[Rule | None, RULE] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Evolve a population. Repeat the command to resume."""
    flags = {
        "generations": generations,
        "minutes": minutes,
        "population": population,
        "aberrance": aberrance,
        "strategy": strategy,
        "nodes": nodes,
        "start": start,
        "seed": seed,
        "size": size,
        "rule": rule,
    }
    folder = out or RUNS / (recipe.stem if recipe else "default")
    command = shlex.join(["evo-gomoku", *sys.argv[1:]])
    with stoppable(f"Every finished generation is saved in {folder}. To resume: {command}"):
        from evo.api.training import examine_champion, train_with, wishes_from
        from evo.runs.writer import settings_for
        from evo.workers import start_workers

        wishes = wishes_from(recipe, {k: flag for k, flag in flags.items() if flag is not None})
        settings = settings_for(folder, wishes)
        with start_workers(workers, scheduler) as pool:
            with progress() as show:
                run = train_with(pool, folder, wishes, on_generation=_Meter(show, settings, folder))
            result = examine_champion(run, pool, CLOSING_GAMES)
        from evo.report.curves import plot_runs

        plot_runs([run], folder / "fitness.png")
    if as_json:
        print_json(status_of(run) | {"closing_score": result.score})
    else:
        _print_ending(run, result)


class _Meter:
    """Tells how training goes, after each generation."""

    def __init__(self, show: Show, settings: "Settings", folder: Path) -> None:
        self._show, self._settings, self._folder = show, settings, folder
        self._first: Generation | None = None
        self._began = 0.0
        self._tg3: float | None = None

    def __call__(self, generation: "Generation") -> None:
        from evo.runs.run import Run

        row = generation.row
        if self._first is None:
            self._first, self._began = generation, time.monotonic()
            self._tg3 = Run(self._folder).tg_scores.get("tg3")
            log.info("Training in %s from generation %d", self._folder, generation.number)
            return
        if "tg3" in row:
            self._tg3 = row["tg3"]
            log.info(
                "Generation %d: a new champion scores %.2f against tg3",
                generation.number,
                self._tg3,
            )

        spent = time.monotonic() - self._began
        goal, minutes = self._settings.generations, self._settings.minutes
        pace = spent / (generation.number - self._first.number)
        estimates = [pace * (goal - generation.number)] if goal is not None else []
        estimates += [max(60 * minutes - spent, 0)] if minutes else []
        left = min(estimates)
        speed = (generation.games - self._first.games) / spent
        self._show(
            spent / (spent + left),
            f"generation {generation.number}{f'/{goal}' if goal else ''}  {speed:,.0f} games/s  "
            f"{duration(left)} left  tg3 {self._tg3 or 0:.2f}",
        )


def _print_ending(run: "Run", result: "Match") -> None:
    folder = shlex.quote(str(run.folder))
    conditions = f"--size {run.settings.size} --rule {run.settings.rule}"
    low, high = result.score_interval
    print(
        f"Generation {run.generation}, after {run.games:,} games. The champion, of generation "
        f"{run.promotions[-1]}, scores {result.score:.3f} against tg3\n"
        f"(95% interval {low:.3f} to {high:.3f}; {len(result.games)} games on unseen openings, "
        f"depth 4).\nPlot: {run.folder / 'fitness.png'}\n\nTry next:\n"
        f"  evo-gomoku play {folder} {conditions}\n"
        f"  evo-gomoku match {folder} champion {conditions}\n"
        f"  evo-gomoku train --out {folder} --minutes 10"
    )
