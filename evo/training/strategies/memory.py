"""A strategy's attributes as arrays for a checkpoint, which never holds a pickle.

An attribute that is an array keeps its name. All others go into one JSON outline, in which a
container or a NumPy value is a pair of its kind and its content.
"""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evo.errors import SettingError
from evo.runs.checkpoint import Memory

OUTLINE = "other-attributes"  # no attribute has such a name
_SEQUENCES = {"list": list, "tuple": tuple}


def packed(attributes: Mapping[str, Any], owner: str) -> Memory:
    arrays: dict[str, NDArray[Any]] = {}

    def outline_of(held: Any, name: str) -> object:
        if held is None or type(held) in (bool, int, float, str):
            return held
        if type(held) in _SEQUENCES.values():
            return type(held).__name__, [outline_of(item, name) for item in held]
        if type(held) is dict:
            return "dict", [outline_of(pair, name) for pair in held.items()]
        if _is_plain_array(held) or isinstance(held, np.number | np.bool_ | np.str_):
            arrays[key := f"{name}-{len(arrays)}"] = np.asarray(held)
            return "array" if _is_plain_array(held) else "scalar", key
        raise SettingError(
            f"{owner}.{name} cannot be saved, since it holds a {type(held).__name__}; keep arrays "
            "of numbers, numbers, text, and lists, tuples or dicts of those"
        )

    outline: dict[str, object] = {}
    for name, held in attributes.items():
        if _is_plain_array(held):
            arrays[name] = held
        else:
            outline[name] = outline_of(held, name)
    return arrays | ({OUTLINE: np.array(json.dumps(outline))} if outline else {})


def unpacked(memory: Memory) -> dict[str, Any]:
    def rebuilt(outline: Any) -> Any:
        match outline:
            case ["array", key]:
                return memory[key]
            case ["scalar", key]:
                return memory[key][()]
            case ["dict", pairs]:
                return dict(map(rebuilt, pairs))
            case [kind, items]:
                return _SEQUENCES[kind](map(rebuilt, items))
        return outline

    others = json.loads(str(memory[OUTLINE])) if OUTLINE in memory else {}
    arrays = {name: array for name, array in memory.items() if name.isidentifier()}
    return arrays | {name: rebuilt(outline) for name, outline in others.items()}


def _is_plain_array(held: object) -> bool:
    return type(held) is np.ndarray and not held.dtype.hasobject
