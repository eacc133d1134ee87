"""Copying a run into a folder, for a fork or from a mirror."""

from pathlib import Path

from evo.runs.checkpoint import Checkpoint
from evo.runs.history import text_up_to
from evo.runs.layout import CHECKPOINTS, HISTORY, PARTS, generations_in, path_of
from evo.runs.lock import CheckHold
from evo.runs.manifest import Manifest
from evo.runs.recovery import write_history
from evo.runs.run import Run
from evo.system.files import write_atomically


def copy_run(
    source: Run, last: Checkpoint, manifest: Manifest, folder: Path, check_hold: CheckHold
) -> None:
    """Up to `last`, which is written last: a copy that was cut short is seen to be."""
    paths = [
        path_of(source.files, part, generation)
        for part in PARTS.keys() - {CHECKPOINTS}
        for generation in generations_in(source.files, part)
        if generation <= last.generation
    ]
    paths += filter(
        Path.exists, (each.path_in(source.files) for each in manifest.opponents.values())
    )
    check_hold()
    manifest.write(folder)
    write_history(folder, text_up_to(source.files / HISTORY, last.generation)[0])
    for path in paths:
        check_hold()
        (folder / path.parent.name).mkdir(exist_ok=True)
        write_atomically(folder / path.relative_to(source.files), path.read_bytes())
    check_hold()
    (folder / CHECKPOINTS).mkdir(exist_ok=True)
    last.write(path_of(folder, CHECKPOINTS, last.generation))
