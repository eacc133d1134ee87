"""`evo-gomoku plot`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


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
        Option(metavar="NAMES", help="Such as elo,tg,fitness.  [default: those that suit the run]"),
    ] = None,
) -> None:
    """Draw a run's strength, its scores against the TG bot, its losses and its genes."""
    from evo.report.curves import plot_runs
    from evo.runs.run import Run

    out = out or (runs[0] if len(runs) == 1 else Path()) / "fitness.png"
    plot_runs([Run(folder) for folder in runs], out, x, panels)
    print(out)
