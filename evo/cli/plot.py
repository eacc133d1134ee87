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
) -> None:
    """Draw the Elo curve, fitness, diversity and pattern weights."""
    from evo.report.curves import plot_runs
    from evo.runs.run import Run

    out = out or (runs[0] if len(runs) == 1 else Path()) / "fitness.png"
    plot_runs([Run(folder) for folder in runs], out)
    print(out)
