"""A fork: a copy of a run up to one generation, which then goes its own way."""

from pathlib import Path
from typing import NamedTuple

from evo.errors import RunError, SettingError
from evo.runs.checkpoint import Checkpoint
from evo.runs.copying import copy_run
from evo.runs.layout import HISTORY, MANIFEST, PARTS, generations_in, path_of
from evo.runs.lock import is_vacant, locked
from evo.runs.manifest import Fork, Manifest, changes_between, is_same_source, read_manifest
from evo.runs.recovery import is_unfinished_fork
from evo.runs.run import Run
from evo.runs.settings import Settings


class ForkPlan(NamedTuple):
    parent: Run
    checkpoint: Checkpoint  # held here, since a parent that is training may delete its file
    manifest: Manifest


def needs_copying(folder: Path, name: str) -> bool:
    """False if `folder` is that fork already, so that the same command resumes it."""
    if is_vacant(folder):
        return True
    fork = read_manifest(folder).fork if (folder / MANIFEST).exists() else None
    if fork and is_unfinished_fork(folder, fork):
        return True
    if fork is None or not is_same_source(fork.source, name):
        raise SettingError(f"{folder} is no fork of {name}; give the fork a new folder with --out")
    return False


def settings_at(parent: Run, generation: int) -> Settings:
    """As they stood in that generation."""
    values = parent.settings.model_dump(mode="json")
    for change in reversed(parent.changes):
        if change.generation > generation and values.get(change.setting, ...) == change.new:
            values[change.setting] = change.old
    return Settings.model_validate(values)


def fork_manifest(parent: Run, fork: Fork, before: Settings, settings: Settings) -> Manifest:
    changes = [change for change in parent.changes if change.generation <= fork.generation]
    changes += changes_between(before, settings, fork.generation + 1)
    return Manifest(
        settings=settings,
        changes=changes,
        hooks=parent.hooks,
        fork=fork,
        opponents=parent.manifest.opponents,
        thinned=min(parent.manifest.thinned, fork.generation),
    )


def make_fork(folder: Path, plan: ForkPlan) -> None:
    assert plan.manifest.fork is not None
    with locked(folder, "trainer") as check_hold:
        if not needs_copying(folder, plan.manifest.fork.source):
            raise RunError(f"another trainer has just changed {folder}; repeat the command")
        # An earlier try may have copied more, or from elsewhere.
        (folder / HISTORY).unlink(missing_ok=True)
        for part in PARTS:
            for generation in generations_in(folder, part):
                path_of(folder, part, generation).unlink()
        copy_run(*plan, folder, check_hold)
