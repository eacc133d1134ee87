"""`evo-gomoku sweep`"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from evo.cli.options import AsJson, Scheduler, Workers
from evo.cli.output import print_json, print_table
from evo.cli.progress import progress
from evo.cli.stopping import stoppable
from evo.cli.train import RUNS

if TYPE_CHECKING:
    from evo.sweeps.results import Sweep


def sweep(
    file: Annotated[Path, Argument(help="A TOML file with a grid or variants, and seeds.")],
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="The sweep's folder.  [default: under populations/]"),
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Compare settings over several seeds, at equal games. Repeat the command to resume."""
    folder = out or RUNS / file.stem
    advice = f"All finished work is saved in {folder}. Repeat the command to resume."
    with stoppable(advice), progress() as show:
        from evo.api import sweeps
        from evo.sweeps.store import PLOT, RESULTS, SUMMARY

        result = sweeps.sweep(file, folder, workers=workers, scheduler=scheduler, on_progress=show)
    if as_json:
        print_json(asdict(result) | {"folder": str(folder), "plot": str(folder / PLOT)})
        return
    _print_summary(result)
    print(f"Plot: {folder / PLOT}\nTables: {folder / SUMMARY}, {folder / RESULTS}")


def _print_summary(result: "Sweep") -> None:
    """The start, the first stage, the middle and the end; summary.csv has every stage."""
    curves = result.curves
    some_curve = next(iter(curves.values()))
    stages = sorted({0, 1, len(some_curve) // 2, len(some_curve) - 1})
    seeds = len({row.seed for row in result.results})
    basis = f"mean of {seeds} seeds" if seeds > 1 else "one seed, so only the games vary"
    print(f"Score against {result.opponent}, with its 95% interval ({basis})")
    print_table(
        ["cell", *(f"{some_curve[stage].games:,} games" for stage in stages)],
        (
            [cell, *("{0.score:.3f} ({0.low:.2f}-{0.high:.2f})".format(curve[n]) for n in stages)]
            for cell, curve in curves.items()
        ),
    )
    if spoilt := sum(row.forfeits > 0 for row in result.results):
        print(f"{spoilt} of {len(result.results)} results include forfeited games.")
