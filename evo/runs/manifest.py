"""`run.json`: a run's settings, and how they have changed."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from evo.board.rules import DEFAULT_SIZE, Rule
from evo.errors import EvoError, RunError
from evo.genome.layout import Kind, kind_of
from evo.genome.storage import read_genome, read_origin
from evo.runs.layout import CHAMPIONS, MANIFEST, generations_in, path_of
from evo.runs.settings import FIRST_LEARNING_DEFAULTS, Settings
from evo.system.files import MEGABYTE, read_text, write_atomically
from evo.system.shell import command

VERSION = 3
SIZE_LIMIT = 16 * MEGABYTE

GOALS = ("generations", "minutes", "patience")
# They say when to stop or what to write, so a new value is no change of course.
UNRECORDED = (*GOALS, "lineage", "tensorboard", "save_games_every", "on_generation")


class Change(BaseModel):
    """A setting that was changed on resuming or forking."""

    generation: int  # the first one played with the new value
    setting: str
    old: Any
    new: Any


class Fork(BaseModel):
    source: str  # as it was typed
    generation: int  # the last that it shares with its parent


class Manifest(BaseModel):
    format: Literal["evo-gomoku run"] = "evo-gomoku run"
    version: int = VERSION
    settings: Settings
    changes: list[Change] = []
    hooks: dict[str, str] = {}  # the names of those that it was last trained with
    fork: Fork | None = None

    def write(self, folder: Path) -> None:
        write_atomically(folder / MANIFEST, f"{self.model_dump_json(indent=1)}\n".encode())


def changes_between(
    before: Settings | Mapping[str, Any], after: Settings | Mapping[str, Any], generation: int
) -> list[Change]:
    old, new = (
        each.model_dump(mode="json") if isinstance(each, Settings) else dict(each)
        for each in (before, after)
    )
    return [
        Change(generation=generation, setting=name, old=old.get(name), new=new.get(name))
        for name in old | new
        if old.get(name) != new.get(name) and name not in UNRECORDED
    ]


def is_same_source(one: str, other: str) -> bool:
    """Whether two names such as `RUN@40` differ only in how they are spelt."""
    paths = (re.sub(r"[/\\]+(?=@|:\w+$)", "", name) for name in (one, other))
    places = {os.path.realpath(os.path.expanduser(path)) for path in paths}  # noqa: PTH111
    return len(places) == 1 or (
        one.lower() == other.lower() and not any(map(os.path.exists, places))
    )


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        if generations_in(folder, CHAMPIONS):
            raise RunError(f"{path} is missing. {remedy(folder)}")
        raise RunError(f"{folder} is not a run" if folder.exists() else f"no run at {folder}")
    try:
        content = json.loads(read_text(path, SIZE_LIMIT))
        if (
            content["format"] == Manifest.model_fields["format"].default
            and content["version"] > VERSION
        ):
            raise RunError(f"{path}: version {content['version']} needs a newer evo-gomoku")
        content["settings"] = FIRST_LEARNING_DEFAULTS | content["settings"]
        return Manifest.model_validate(content)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise RunError(f"{path} is damaged ({_fault(error)}). {remedy(folder)}") from error


def game_flags(size: object, rule: object) -> list[object]:
    """Those of a command, where they differ from the defaults."""
    flags = ["--size", size] if size != DEFAULT_SIZE else []
    return [*flags, *(["--rule", rule] if rule != Rule.FREESTYLE else [])]


def fresh_start(folder: Path, source: Path, kind: Kind, size: object, rule: object) -> str:
    """The command that starts the same kind of run again, from `source`."""
    recipe = {Kind.LEARNER: ["long"], Kind.LAYERED: ["--set", "genome=network"]}.get(kind, [])
    out = f"{folder.resolve()}-2"
    return command("train", *recipe, "--start", source, "--out", out, *game_flags(size, rule))


def remedy(folder: Path, settings: Settings | None = None) -> str:
    """What to do about a run that cannot be opened. Without `settings`, its champion must tell."""
    for generation in reversed(generations_in(folder, CHAMPIONS)):
        with suppress(EvoError):
            champion = path_of(folder, CHAMPIONS, generation)
            kind = kind_of(read_genome(champion).genes)
            game = settings.model_dump() if settings else read_origin(champion)
            size, rule = game.get("size", DEFAULT_SIZE), game.get("rule", Rule.FREESTYLE)
            start = fresh_start(folder, champion, kind, size, rule)
            caveat = "" if "size" in game else f" (add --size if it was not {DEFAULT_SIZE})"
            return f"Restore it, or go on from the champion{caveat} with {start}"
    return "Restore it, or train in another folder"


def _fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"line {error.lineno}: {error.msg}"
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc'])):.60}: {first['msg']}"
    return "it does not describe a run"
