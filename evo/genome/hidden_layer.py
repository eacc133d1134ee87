"""Expression of a hidden layer: rectifier units over both sides' counts of each feature.

A unit reads each count less its mean and over its spread. With plain counts, a few common features
push every unit below zero, where no mutation shows. It also reads whether Black is to move, which
matters under renju. Inputs and biases need a sign, so they are linear in their genes, and the layer
is silent at 0.5. With x for twice the gene, a unit's output weighs x ** 4; even units add to the
value, and odd ones subtract.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evo.compiling.simd import LANES
from evo.genome.features import FEATURE_MEANS, FEATURE_NAMES, FEATURE_SPREADS
from evo.genome.layout import FIRST_GENE, MOST_UNITS, SIDES, Genes, Layout, genes_at

WEIGHT_ONE = 64  # fixed point: the integer for a weight of one
GAIN = 100  # of an input or a bias
RAW_INPUT_GAIN, RAW_BIAS_GAIN = 20, 500

FEATURE_PAIRS = len(FEATURE_NAMES) // 2
BLOCK = np.dtype(  # as many units as fill a vector
    [
        ("inputs", "i2", (len(SIDES), FEATURE_PAIRS, 2 * LANES)),  # each unit's two, side by side
        ("biases", "i4", (2, LANES)),  # by the mover's colour
        ("outputs", "i4", LANES),
    ],
    align=True,
)
MOST_BLOCKS = MOST_UNITS // LANES


class Units(NamedTuple):
    """Each array runs over the units, after any rows of genomes."""

    inputs: Genes  # by side and feature: what a count that is one spread above its mean adds
    biases: Genes
    outputs: Genes
    black: Genes  # added when Black is to move, and subtracted when White is


@cache
def _loci(layout: Layout, *parts: str) -> NDArray[np.intp]:
    names = (f"unit{unit}.{part}" for unit in range(layout.units) for part in parts)
    return layout.loci(names).reshape(layout.units, len(parts))


def units_of(genomes: Genes, layout: Layout) -> Units:
    def offsets(*parts: str) -> Genes:
        return genes_at(genomes, _loci(layout, *parts)) - FIRST_GENE

    inputs = np.stack([offsets(*(f"{side}.{n}" for n in FEATURE_NAMES)) for side in SIDES], -2)
    x = genes_at(genomes, _loci(layout, "output"))[..., 0] / FIRST_GENE
    return Units(
        inputs * (RAW_INPUT_GAIN * FEATURE_SPREADS if layout.is_raw else GAIN),
        offsets("bias")[..., 0] * (RAW_BIAS_GAIN if layout.is_raw else GAIN),
        np.square(np.square(x)) * np.resize([1, -1], layout.units),
        offsets("black")[..., 0] * GAIN,
    )


def express_layer(genomes: Genes, layout: Layout, blocks: NDArray[np.void]) -> None:
    """Fill each genome's row of BLOCK records."""
    units = units_of(genomes, layout)
    inputs, biases = fixed_point(units.inputs / FEATURE_SPREADS), fixed_point(units.biases)
    if not layout.is_raw:  # in integers, whose sum is the same in any order
        biases -= (inputs * fixed_point(FEATURE_MEANS)).sum(axis=(2, 3)) // WEIGHT_ONE

    def in_blocks(numbers: NDArray[np.int64]) -> NDArray[np.int64]:
        """The units' axis is split into blocks, which stay, and lanes, which go last."""
        padded = np.zeros((len(genomes), MOST_UNITS, *numbers.shape[2:]), np.int64)
        padded[:, : layout.units] = numbers
        return np.moveaxis(padded.reshape(-1, MOST_BLOCKS, LANES, *numbers.shape[2:]), 2, -1)

    pairs = in_blocks(inputs.reshape(*inputs.shape[:3], FEATURE_PAIRS, 2)).swapaxes(-1, -2)
    blocks["inputs"] = pairs.reshape(blocks["inputs"].shape)
    black = fixed_point(units.black)
    blocks["biases"] = in_blocks(np.stack([biases + black, biases - black], axis=-1))
    blocks["outputs"] = in_blocks(fixed_point(units.outputs))


def fixed_point(numbers: Genes) -> NDArray[np.int64]:
    return np.rint(numbers * WEIGHT_ONE).astype(np.int64, order="C")
