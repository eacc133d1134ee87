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
        Path | None, Option(metavar="FILE.json", help="[default: standard output]")
    ] = None,
    rule: RuleName = Rule.FREESTYLE,
) -> None:
    """Write a genome as JSON with named genes. The file can be used as a player."""
    from evo.genome.storage import genome_text, write_genome
    from evo.roster import genome_named

    genome = genome_named(player, rule)
    if out is None:
        print(genome_text(genome, source=player), end="")
    elif out.suffix.lower() == ".json":
        write_genome(out, genome, source=player)
    else:
        raise SettingError(f"{out}: a genome's file name must end in .json")
