"""`evo-gomoku prune`"""

from pathlib import Path
from typing import Annotated

from typer import Argument


def prune(run: Annotated[Path, Argument(help="A run's folder.")]) -> None:
    """Delete a run's earlier populations, to free the disk.

    The run still resumes, and keeps its history, its curve, its champions and its centres. It can
    no longer be forked from an earlier generation.
    """
    from evo.runs.writer import prune_run
    from evo.system.files import MEGABYTE

    deleted, freed = prune_run(run)
    noun = "population" if deleted == 1 else "populations"
    print(f"Deleted {deleted:,} earlier {noun} from {run}, which freed {freed / MEGABYTE:,.1f} MB.")
