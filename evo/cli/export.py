"""`evo-gomoku export`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from evo.board.rules import Rule
from evo.cli.options import RuleName
from evo.errors import SettingError


def export(
    player: Annotated[
        str, Argument(help="RUN, RUN@GENERATION, RUN:centre, champion or unevolved.")
    ],
    out: Annotated[
        Path | None, Option(metavar="FILE", help="A .json or an .npz.  [default: standard output]")
    ] = None,
    rule: RuleName = Rule.FREESTYLE,
) -> None:
    """Write a genome as JSON, which can be used as a player, or a learner's games as arrays."""
    if out and out.suffix.lower() == ".npz":
        _export_experience(player, out)
        return
    from evo.genome.storage import genome_text, write_genome
    from evo.roster import genome_named

    genome = genome_named(player, rule)
    if out is None:
        print(genome_text(genome, source=player), end="")
    elif out.suffix.lower() == ".json":
        write_genome(out, genome, source=player)
    else:
        raise SettingError(f"{out}: a file name must end in .json for a genome, or .npz for games")


def _export_experience(name: str, out: Path) -> None:
    import numpy as np

    from evo.roster import run_named
    from evo.system.files import replacing

    run, generation = run_named(name)
    arrays = run.experience(generation)
    with replacing(out) as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)
