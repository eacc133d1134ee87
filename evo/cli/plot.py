"""`evo-gomoku plot`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from evo.cli.options import Force
from evo.system.destinations import PLOT, destination


def plot(
    runs: Annotated[list[Path], Argument(help="Run folders, to overlay.")],
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="A PNG, SVG or PDF.  [default: RUN/fitness.png]"),
    ] = None,
    x: Annotated[
        str | None, Option("--x", metavar="AXIS", help="time, games or generations.")
    ] = None,
    panels: Annotated[
        str | None,
        Option(metavar="NAMES", help="Such as fitness,elo,tg.  [default: those that suit the run]"),
    ] = None,
    force: Force = False,
) -> None:
    """Draw a run's fitness curve, its strength and its genes."""
    from evo.report.curves import plot_runs
    from evo.runs.run import Run

    opened = [Run(folder) for folder in runs]
    if out is None and len(runs) == 1:
        out = Path(f"{opened[0].name}.png") if opened[0].is_packed else runs[0] / "fitness.png"
    out = destination(out or "fitness.png", PLOT, force)
    plot_runs(opened, out, x, panels)
    print(out)
