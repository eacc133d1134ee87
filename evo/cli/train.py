"""`evo-gomoku train`"""

import logging
import sys
import time
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from evo.board.rules import Rule
from evo.cli.options import RULE, SIZE, AsJson, Scheduler, Workers
from evo.cli.output import print_json
from evo.cli.progress import progress
from evo.cli.status import print_summary, status_of
from evo.cli.stopping import stoppable
from evo.errors import SettingError
from evo.system.shell import command

if TYPE_CHECKING:
    from evo.runs.run import Run

RUNS = Path("populations")
ENDING_SECONDS = 3  # for the plot

log = logging.getLogger(__name__)


def train(
    recipe: Annotated[
        Path | None, Argument(help="A TOML file, or a shipped recipe such as long.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The run's folder.  [default: under populations/]")
    ] = None,
    generations: Annotated[int | None, Option(help="The generation to reach.")] = None,
    minutes: Annotated[float | None, Option(help="End the whole command within this time.")] = None,
    population: Annotated[int | None, Option(help="Genomes in a generation.")] = None,
    aberrance: Annotated[float | None, Option(help="Each gene's chance to mutate.")] = None,
    strategy: Annotated[str | None, Option(help="asexual, averaging, cma and others.")] = None,
    nodes: Annotated[int | None, Option(help="The search budget in training games.")] = None,
    start: Annotated[
        str | None, Option(metavar="SOURCE", help="Begin from another run, or from a genome.")
    ] = None,
    fork: Annotated[
        str | None, Option(metavar="RUN@GENERATION", help="Copy a run up to there, and go on.")
    ] = None,
    mirror: Annotated[
        str | None,
        Option(metavar="PLACE", help="A folder or URL to keep a copy in, and to resume from."),
    ] = None,
    seed: Annotated[int | None, Option(help="Fixes every random choice.")] = None,
    size: Annotated[int | None, SIZE] = None,
    rule: Annotated[Rule | None, RULE] = None,
    assignments: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Any setting, as in a recipe. May be repeated."),
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Evolve a population. Repeat the command to resume."""
    began = time.monotonic()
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
    given = {name: flag for name, flag in flags.items() if flag is not None}
    for name, value in map(_assignment, assignments or ()):
        if name in given:
            raise SettingError(f"{name} is given twice")
        given[name] = value
    if fork and not out:
        raise SettingError("--fork needs --out, to name the new run's folder")
    folder = out or RUNS / (recipe.stem if recipe else "default")
    again = command(*sys.argv[1:])
    with stoppable(f"Every finished generation is saved in {folder}. To resume: {again}"):
        from evo.api import training
        from evo.cli.training_meter import Meter
        from evo.training.plan import plan_run
        from evo.training.runner import train_with
        from evo.workers import start_workers

        layers = training.layers_from(recipe, given)
        copy = training.restored(folder, mirror)
        plan = plan_run(folder, layers, fork=fork)
        with (
            start_workers(workers, scheduler, plan.settings.worker_memory) as pool,
            progress() as show,
            Meter(show, plan.settings, folder, began) as meter,
        ):
            run = train_with(pool, plan, meter, copy, began, ENDING_SECONDS)
        plotted = _plot(run)
    if as_json:
        facts = status_of(run)
        print_json(facts | {"closing_score": facts.get("tg3")})
    else:
        print_summary(run, *plotted, flags=("--mirror", mirror) if mirror else ())


def _plot(run: "Run") -> list[str]:
    """The line that tells of it. A viewer may be holding the file, which spoils nothing else."""
    from evo.report.curves import plot_runs
    from evo.runs.layout import PLOT

    try:
        plot_runs([run], run.folder / PLOT)
    except OSError as error:
        log.warning("Warning: %s was not drawn: %s.", run.folder / PLOT, error.strerror)
        return []
    return [f"Plot: {run.folder / PLOT}"]


def _assignment(text: str) -> tuple[str, Any]:
    """The value is TOML, `none`, or else a bare word."""
    name, equals, value = (part.strip() for part in text.partition("="))
    if not (name and equals and value):
        raise SettingError(f"--set needs KEY=VALUE, such as step=0.2, not {text[:40]!r}")
    name = name.replace("-", "_")
    try:
        return name, tomllib.loads(f"value = {value}")["value"]
    except (ValueError, RecursionError):
        return name, {"none": None, "true": True, "false": False}.get(value.lower(), value)
