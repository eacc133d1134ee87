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
    file: Annotated[Path, Argument(help="A TOML file, or a shipped sweep such as hutia-rates.")],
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
        from evo.sweeps.store import DIFFERENCES, PLOT, RESULTS, SUMMARY, VECTOR_PLOT

        result = sweeps.sweep(file, folder, workers=workers, scheduler=scheduler, on_progress=show)
    if as_json:
        paths = {"folder": str(folder), "plot": str(folder / PLOT)}
        print_json(asdict(result) | paths | {"opponents": result.opponents})
        return
    for opponent in result.opponents:
        _print_summary(result, opponent)
        print()
    if spoilt := sum(row.forfeits > 0 for row in result.results):
        print(f"{spoilt} of {len(result.results)} results include forfeited games.")
    if len(result.curves) > 1:
        _print_differences(result)
    print(f"In {folder}: {', '.join([PLOT, VECTOR_PLOT, SUMMARY, RESULTS, DIFFERENCES])}")


def _print_summary(result: "Sweep", opponent: str) -> None:
    """The start, the first stage, the middle and the end; summary.csv has every stage."""
    curves = result.curves_against(opponent)
    some_curve = next(iter(curves.values()))
    stages = sorted({0, 1, len(some_curve) // 2, len(some_curve) - 1})
    seeds = some_curve[-1].seeds
    basis = f"mean of {seeds} seeds" if seeds > 1 else "one seed, so only the games vary"
    print(f"The {result.player}'s score against {opponent}, with its 95% interval ({basis})")
    print_table(
        ["cell", *(f"{some_curve[stage].games:,} games" for stage in stages)],
        (
            [cell, *("{0.score:.3f} ({0.low:.2f}-{0.high:.2f})".format(curve[n]) for n in stages)]
            for cell, curve in curves.items()
        ),
    )


def _print_differences(result: "Sweep") -> None:
    behind: dict[tuple[str, str, str], list[str]] = {}
    for row in result.differences:
        if row.differs:
            behind.setdefault((f"{row.games:,}", row.opponent, row.higher), []).append(row.lower)
    count = len(result.differences)
    method = "Welch's test at 5%" + f", Holm's correction for {count:,} comparisons" * (count > 1)
    if behind:
        print(f"Cells that differ after the first stage or the last ({method})")
        rows = ([*place, ", ".join(cells)] for place, cells in behind.items())
        print_table(["games", "against", "cell", "is ahead of"], rows)
    elif count:
        print(f"No cells are shown to differ ({method}). More seeds may tell them apart.")
    else:
        print("One seed cannot show that cells differ.")
    print()
