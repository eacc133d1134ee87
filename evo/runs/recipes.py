"""Recipes: TOML files of settings, the user's own or those that ship with the package."""

import tomllib
from pathlib import Path
from typing import Any, Literal

from evo.errors import NotationError, SettingError
from evo.runs.settings import Layer, Settings
from evo.system.files import MEGABYTE, read_text

# The parser's time and memory grow with the square of a dotted key's length.
RECIPE_LIMIT = MEGABYTE // 32
MOST_EXTENDED = 10  # recipes in a row

Sort = Literal["recipes", "sweeps"]

_PACKAGE = Path(__file__).parents[1]
_SHIPPED = (_PACKAGE / "experiments", _PACKAGE.parent / "experiments")  # in a wheel, in a clone


def shipped(sort: Sort) -> dict[str, Path]:
    return {path.stem: path for home in _SHIPPED for path in sorted(home.glob(f"{sort}/*.toml"))}


def locate(name: Path, sort: Sort, beside: Path = Path()) -> Path:
    """A bare word that names no file stands for one that ships."""
    path = beside / name.expanduser()
    if path.is_file() or name.suffix or len(name.parts) != 1:
        return path
    if found := (shipped("recipes") | shipped("sweeps")).get(name.name.lower()):
        return found
    raise SettingError(
        f"{name}: No such file, and no {sort[:-1]} of that name; "
        f"choose from {', '.join(shipped(sort))}"
    )


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, RECIPE_LIMIT)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise NotationError(f"{path}: not TOML: {error}") from error


def read_recipe(name: Path) -> list[Layer]:
    """The settings that a recipe names, after those of the recipes that it extends."""
    path = locate(name, "recipes")
    layers = with_extended(read_toml(path), path)
    try:
        Settings().updated(*layers)
    except SettingError as error:
        raise SettingError(f"{name}: {error}") from None
    return layers


def with_extended(layer: Layer, path: Path) -> list[Layer]:
    """A layer from the file at `path`, after those that it extends."""
    layers: list[Layer] = []
    while len(layers) <= MOST_EXTENDED:
        if "training_games" in layer:
            raise SettingError(f"{path} describes a sweep; run it with evo-gomoku sweep")
        layers.insert(0, {name: value for name, value in layer.items() if name != "extends"})
        if "extends" not in layer:
            return layers
        if not isinstance(parent := layer["extends"], str) or not parent.strip():
            raise SettingError(f'{path}: extends needs the name of a recipe, such as "long"')
        path = locate(Path(parent), "recipes", path.parent)
        layer = read_toml(path)
    raise SettingError(f"{path}: extends goes in a circle, or through over {MOST_EXTENDED} recipes")
