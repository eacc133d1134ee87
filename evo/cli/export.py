"""`evo-gomoku export`"""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from evo.board.rules import Rule
from evo.cli.options import Force, PlayersRule, PlayersSize
from evo.errors import SettingError
from evo.system.destinations import GENOME, FileKind, destination
from evo.system.files import replacing, write_atomically

PAGE = FileKind("an exported page", (".html", ".htm"), rb'content="evo-gomoku export"')
EXPERIENCE = FileKind("a file of arrays", (".npz",), rb"(?s)\APK.{28}boards\.npy")


def export(
    player: Annotated[
        str, Argument(help="RUN, RUN@GENERATION, RUN:centre, GENOME.json, champion or unevolved.")
    ],
    out: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="An .html page that plays the agent in any browser, its .json genome, the whole "
            "run as a .zip, or a learner's games as .npz arrays.  "
            "[default: the genome, on standard output]",
        ),
    ] = None,
    size: PlayersSize = None,
    rule: PlayersRule = None,
    force: Force = False,
) -> None:
    """Write an agent as a page to send to a friend, its genome, its games or its whole run."""
    kind = _kind_of(out) if out else GENOME
    path = out and destination(out, kind, force, sources=[player])
    if size and kind is not PAGE:
        raise SettingError("--size is for a page; name one, as in --out agent.html")
    if path is None or kind is GENOME:
        _export_genome(player, path, rule or Rule.FREESTYLE)
    elif kind is PAGE:
        _export_page(player, path, size, rule)
    elif kind is EXPERIENCE:
        _export_experience(player, path)
    else:
        _export_run(player, path)


def _kind_of(out: Path) -> FileKind:
    """For a name of no known kind, one that `destination` will refuse with all the endings."""
    from evo.runs.archive import PACKED_RUN

    kinds = PAGE, GENOME, PACKED_RUN, EXPERIENCE
    unknown = FileKind("an export", tuple(kind.suffixes[0] for kind in kinds))
    return next((kind for kind in kinds if out.suffix.lower() in kind.suffixes), unknown)


def _export_page(name: str, path: Path, size: int | None, rule: Rule | None) -> None:
    from evo.report.exported.page import page_of
    from evo.roster import game_for

    write_atomically(path, page_of(name, *game_for([name], size, rule)).encode())


def _export_genome(name: str, path: Path | None, rule: Rule) -> None:
    from evo.genome.storage import genome_text
    from evo.roster import genome_named

    text = genome_text(genome_named(name, rule), source=name)
    if path:
        write_atomically(path, text.encode())
    else:
        print(text, end="")


def _export_experience(name: str, path: Path) -> None:
    import numpy as np

    from evo.api.runs import experience_in
    from evo.roster import run_named

    run, generation = run_named(name)
    arrays: dict[str, Any] = experience_in(run, generation)
    with replacing(path) as file:
        np.savez_compressed(file, **arrays)


def _export_run(name: str, path: Path) -> None:
    from evo.roster import run_named
    from evo.runs.packing import packed

    run, generation = run_named(name)
    if generation not in (None, run.generation):
        raise SettingError("a run is packed as it stands; for an earlier generation, fork it first")
    write_atomically(path, packed(run))
