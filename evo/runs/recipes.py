"""Recipes: TOML files of settings, the user's own or those that ship with the package."""

import re
import tomllib
from pathlib import Path
from typing import Any

from evo.errors import NotationError, SettingError
from evo.runs.settings import Settings
from evo.system.files import MEGABYTE, read_text

RECIPE_LIMIT = MEGABYTE
MOST_DOTS = 10_000
MOST_KEY_PARTS = 16

_PACKAGE = Path(__file__).parents[1]
_SHELVES = (_PACKAGE / "experiments", _PACKAGE.parent / "experiments")  # in a wheel, in a checkout

# The parser's time and memory grow with the square of a dotted key's length.
_KEY_PART = r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = re.compile(f"(?:{_KEY_PART}){{{MOST_KEY_PARTS}}}")


def shipped_recipes() -> dict[str, Path]:
    """By name, sweep files included."""
    return {
        path.stem: path
        for shelf in _SHELVES[::-1]
        for kind in ("recipes", "sweeps")
        for path in sorted(shelf.glob(f"{kind}/*.toml"))
    }


def find_recipe(name: Path) -> Path:
    """A bare word that names no file stands for a shipped recipe."""
    if name.is_file() or name.suffix or len(name.parts) != 1:
        return name
    shipped = shipped_recipes()
    if name.name.lower() not in shipped:
        raise SettingError(
            f"{name}: No such file, and no recipe of that name; choose from {', '.join(shipped)}"
        )
    return shipped[name.name.lower()]


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(find_recipe(path), RECIPE_LIMIT)
    if text.count(".") > MOST_DOTS or _LONG_KEY.search(text):
        raise NotationError(
            f"{path}: over the limit of {MOST_KEY_PARTS} parts to a key, or {MOST_DOTS:,} dots"
        )
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise NotationError(f"{path}: not TOML: {error}") from error


def read_recipe(path: Path) -> dict[str, Any]:
    """The settings that a recipe names, checked."""
    recipe = read_toml(path)
    if "training_games" in recipe:
        raise SettingError(f"{path} describes a sweep; run it with evo-gomoku sweep")
    try:
        Settings().updated(recipe)
    except SettingError as error:
        raise SettingError(f"{path}: {error}") from None
    return recipe
