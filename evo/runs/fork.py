"""A fork: a copy of a run up to one generation, which then goes its own way."""

from pathlib import Path

from evo.errors import SettingError
from evo.runs.history import text_up_to
from evo.runs.layout import CHECKPOINTS, HISTORY, MANIFEST, PARTS, generations_in, path_of
from evo.runs.lock import is_vacant, locked
from evo.runs.manifest import Fork, Manifest, changes_between, is_same_source, read_manifest
from evo.runs.run import Run
from evo.runs.settings import Settings
from evo.system.files import write_atomically


def needs_copying(folder: Path, name: str) -> bool:
    """False if `folder` is that fork already, so that the same command resumes it."""
    if is_vacant(folder, MANIFEST):
        return True
    fork = read_manifest(folder).fork if (folder / MANIFEST).exists() else None
    if fork is None or not is_same_source(fork.source, name):
        raise SettingError(f"{folder} is no fork of {name}; give the fork a new folder with --out")
    return not generations_in(folder, CHECKPOINTS)


def settings_at(parent: Run, generation: int) -> Settings:
    """As they stood in that generation."""
    parent.checkpoint(generation)  # refuse one that is gone or damaged
    values = parent.settings.model_dump(mode="json")
    for change in reversed(parent.changes):
        if change.generation > generation and values.get(change.setting, ...) == change.new:
            values[change.setting] = change.old
    return Settings.model_validate(values)


def fork_manifest(parent: Run, fork: Fork, before: Settings, settings: Settings) -> Manifest:
    changes = [change for change in parent.changes if change.generation <= fork.generation]
    changes += changes_between(before, settings, fork.generation + 1)
    return Manifest(settings=settings, changes=changes, hooks=parent.hooks, fork=fork)


def copy_into(folder: Path, parent: Run, manifest: Manifest) -> None:
    """The checkpoint goes last, so a copy that was cut short is seen to be, and made again."""
    assert manifest.fork is not None
    last = manifest.fork.generation
    with locked(folder, "trainer"):
        manifest.write(folder)
        if not (folder / HISTORY).exists():
            write_atomically(
                folder / HISTORY, text_up_to(parent.folder / HISTORY, last)[0].encode()
            )
        files = [
            (part, generation)
            for part in PARTS.keys() - {CHECKPOINTS}
            for generation in generations_in(parent.folder, part)
            if generation <= last
        ]
        for part, generation in [*files, (CHECKPOINTS, last)]:
            (folder / part).mkdir(exist_ok=True)
            content = path_of(parent.folder, part, generation).read_bytes()
            write_atomically(path_of(folder, part, generation), content)
