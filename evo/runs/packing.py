"""Choosing what goes into a packed run.

Resuming needs the newest checkpoint, the champion, the opponents, and the centres that later ones
will be rated against. The history and the ratings go in whole. The rest goes in as far as it fits.
"""

import io
from itertools import accumulate, takewhile
from pathlib import Path

from evo.runs.archive import Stamp, write_archive
from evo.runs.history import text_up_to
from evo.runs.layout import (
    CENTRES,
    CHAMPIONS,
    CHECKPOINTS,
    GAMES,
    HISTORY,
    LINEAGE,
    MANIFEST,
    RATINGS,
    generations_in,
    path_of,
)
from evo.runs.run import Run
from evo.runs.sampling import evenly
from evo.runs.thinning import landmarks
from evo.system.files import MEGABYTE

# Both are sizes before packing.
SPARE_GENOMES = 2 * MEGABYTE  # of other champions and centres: 200 tables, or 1 or 2 learners
NEWEST_RECORDS = 16 * MEGABYTE  # of the lineage, and as much again of saved games


def stamp_of(run: Run, training_until: float | None = None) -> Stamp:
    return Stamp(
        id=run.manifest.id,
        generation=run.generation,
        is_final=run.latest.is_final,
        training_until=training_until,
    )


def packed(run: Run, stamp: Stamp | None = None) -> bytes:
    last = path_of(run.files, CHECKPOINTS, run.generation)
    try:
        checkpoint = last.read_bytes()
    except FileNotFoundError:  # a trainer has gone on, and keeps only its newest
        return packed(Run(run.folder), stamp)
    run.champion()  # a copy without it could not resume
    genomes, is_thinned = _genomes(run)
    paths = [
        *genomes,
        *_stored(run, RATINGS),
        *_newest(_stored(run, LINEAGE)),
        *_newest(_stored(run, GAMES)),
        *filter(Path.exists, (each.path_in(run.files) for each in run.manifest.opponents.values())),
    ]
    manifest = run.manifest.model_copy(update={"thinned": run.generation} if is_thinned else {})
    members = {
        MANIFEST: manifest.to_bytes(),
        HISTORY: text_up_to(run.files / HISTORY, run.generation)[0].encode(),
        last.relative_to(run.files).as_posix(): checkpoint,
        **{path.relative_to(run.files).as_posix(): path.read_bytes() for path in paths},
    }
    write_archive(file := io.BytesIO(), stamp or stamp_of(run), members)
    return file.getvalue()


def _genomes(run: Run) -> tuple[list[Path], bool]:
    """The champions and centres to take, and whether any are left out."""
    champion = path_of(run.files, CHAMPIONS, run.promotions[-1])
    needed = {path_of(run.files, CENTRES, centre) for centre in landmarks(run.rating_dates)}
    needed.add(champion)
    stored = sorted(_stored(run, CHAMPIONS) + _stored(run, CENTRES), key=lambda path: path.name)
    others = [path for path in stored if path not in needed]
    taken = needed | set(evenly(others, SPARE_GENOMES // champion.stat().st_size))
    return [path for path in stored if path in taken], not taken.issuperset(stored)


def _stored(run: Run, part: str) -> list[Path]:
    generations = generations_in(run.files, part)
    return [path_of(run.files, part, each) for each in generations if each <= run.generation]


def _newest(paths: list[Path]) -> list[Path]:
    totals = accumulate(path.stat().st_size for path in reversed(paths))
    fitting = sum(1 for _ in takewhile(lambda total: total <= NEWEST_RECORDS, totals))
    return paths[len(paths) - fitting :]
