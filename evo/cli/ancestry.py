"""`evo-gomoku ancestry`"""

from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import Annotated

from typer import Argument, Option

from evo.cli.options import AsJson, Force
from evo.cli.output import print_json, print_table
from evo.system.destinations import PLOT, destination


def ancestry(
    run: Annotated[Path, Argument(help="A run that was trained with lineage = true.")],
    generation: Annotated[
        int | None, Option(help="Take the champion that reigned then.  [default: the newest]")
    ] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="A PNG, SVG or PDF plot.")] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """List a champion's ancestors, oldest first."""
    from evo.runs.run import Run

    opened = Run(run)
    if out is not None:
        from evo.report.ancestry import plot_ancestors

        plot_ancestors(opened, generation, destination(out, PLOT, force))
    line = opened.ancestry(generation)
    if as_json:
        print_json({"ancestry": [ancestor._asdict() for ancestor in line]})
        return
    lives = [list(life) for _, life in groupby(line, lambda ancestor: ancestor.id)]
    rows = [
        [life[0].id, life[0].born, len(life), f"{fmean(each.fitness for each in life):.3f}"]
        for life in lives
    ]
    print_table(["individual", "born", "generations", "mean fitness"], rows)
