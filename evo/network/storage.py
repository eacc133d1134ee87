"""A network as part of a JSON file: its shape, and its weights packed as text."""

import base64
import zlib
from typing import Any

import numpy as np

from evo.network.layout import (
    LIMITS,
    REGIONAL_WIDTHS,
    ROW_LAYERS,
    UNSTATED_SHAPE,
    WIDTHS,
    Network,
    NetworkShape,
)
from evo.network.windows import NO_PART


def packed(network: Network) -> dict[str, Any]:
    text = base64.b64encode(zlib.compress(network.weights.tobytes(), 1)).decode()
    return {"shape": network.shape._asdict(), "sha256": network.digest, "weights": text}


def unpacked(stored: Any) -> Network:
    """Raises a ValueError that says what is wrong."""
    try:
        shape = stored_shape(**stored.get("shape", UNSTATED_SHAPE._asdict()))
        unpacker, text = zlib.decompressobj(), base64.b64decode(stored["weights"])
        content = unpacker.decompress(text, 2 * shape.weight_count)
        network = Network(np.frombuffer(content, "<i2", shape.weight_count), shape)
        is_whole = network.digest == stored["sha256"]
    except (AttributeError, KeyError, TypeError, ValueError, zlib.error):
        is_whole = False
    if not is_whole:
        raise ValueError("its network is damaged")
    weights = shape.layers(network.as_floats())
    for name, layer, limit in zip(weights._fields, weights, LIMITS, strict=True):
        if np.abs(layer).max(initial=0) > limit:
            raise ValueError(
                f"its network's {name!r} has a weight beyond ±{limit}, which overflows"
            )
        if name in ROW_LAYERS and layer[:, NO_PART].any():
            raise ValueError(f"the first of its network's {name!r} must be zero")
    return network


def stored_shape(
    channels: int, units: int, regional_units: int, mixes: int = True, has_gates: int = False
) -> NetworkShape:
    """The last two are not stated before version 4."""
    widths = channels, units, regional_units
    ranges = zip(widths, (WIDTHS, WIDTHS, REGIONAL_WIDTHS), strict=True)
    if any(type(width) is not int or width not in allowed for width, allowed in ranges):
        raise ValueError(f"no network has the widths {widths}")
    return NetworkShape(*widths, bool(mixes), bool(has_gates))
