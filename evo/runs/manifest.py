"""`run.json`: a run's settings, and how they have changed."""

import hashlib
import json
import os
import re
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from evo.errors import RunError, without_password
from evo.runs.layout import CHAMPIONS, MANIFEST, generations_in
from evo.runs.opponents import OpponentFile
from evo.runs.remedy import beyond_repair
from evo.runs.settings import FIRST_LEARNING_DEFAULTS, FIXED_SETTINGS, PlayerName, Settings
from evo.system.files import MEGABYTE, read_text, write_atomically

VERSION = 3
SIZE_LIMIT = 16 * MEGABYTE

GOALS = ("generations", "minutes", "patience")
# They say when to stop or what to write, so a new value is no change of course.
UNRECORDED = (*GOALS, "keep", "lineage", "tensorboard", "save_games_every", "on_generation")


class Change(BaseModel):
    """A setting that was changed on resuming or forking."""

    generation: int  # the first one played with the new value
    setting: str
    old: Any
    new: Any


class Fork(BaseModel):
    source: PlayerName  # as it was typed
    generation: int  # the last that it shares with its parent


class Manifest(BaseModel):
    format: Literal["evo-gomoku run"] = "evo-gomoku run"
    version: int = VERSION
    id: str = Field(default_factory=lambda: secrets.token_hex(8))  # its copies have the same
    settings: Settings
    changes: list[Change] = []
    hooks: dict[str, str] = {}  # the names of those that it was last trained with
    fork: Fork | None = None
    opponents: dict[PlayerName, OpponentFile] = {}  # by the name in the settings
    thinned: int = -1  # up to this generation, a packed copy left some champions and centres out

    def to_bytes(self) -> bytes:
        return f"{self.model_dump_json(indent=1)}\n".encode()

    def write(self, folder: Path) -> None:
        write_atomically(folder / MANIFEST, self.to_bytes())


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
    paths = (re.sub(r"[/\\]+(?=@|:\w+$)", "", without_password(name)) for name in (one, other))
    places = {os.path.realpath(os.path.expanduser(path)) for path in paths}  # noqa: PTH111
    return len(places) == 1 or (
        one.lower() == other.lower() and not any(map(os.path.exists, places))
    )


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        if generations_in(folder, CHAMPIONS):
            raise beyond_repair(f"{path} is missing", folder)
        raise RunError(f"{folder} is not a run" if folder.exists() else f"no run at {folder}")
    try:
        content = json.loads(read_text(path, SIZE_LIMIT))
        if (
            content["format"] == Manifest.model_fields["format"].default
            and content["version"] > VERSION
        ):
            raise RunError(f"{path}: version {content['version']} needs a newer evo-gomoku")
        content["version"] = VERSION  # what it lacks has defaults
        content.setdefault("id", _id_from(content["settings"]))
        content["settings"] = FIRST_LEARNING_DEFAULTS | content["settings"]
        return Manifest.model_validate(content)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise beyond_repair(f"{path} is damaged ({_fault(error)})", folder) from error


def _id_from(settings: dict[str, Any]) -> str:
    """For a run from before there were ids. It is the same at every reading."""
    fixed = [settings.get(name) for name in FIXED_SETTINGS]
    return hashlib.sha256(json.dumps(fixed).encode()).hexdigest()[:16]


def _fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"line {error.lineno}: {error.msg}"
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc'])):.60}: {first['msg']}"
    return "it does not describe a run"
