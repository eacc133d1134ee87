"""What a genome has learnt: the weight of each pattern, and what its hidden units answer to."""

from typing import NamedTuple

import numpy as np

from evo.board.rules import Rule
from evo.errors import without_password
from evo.genome.features import FEATURE_NAMES, FEATURE_SPREADS
from evo.genome.genome import Genome
from evo.genome.hidden_layer import units_of
from evo.genome.layout import ROLES, SIDES
from evo.genome.weights import feature_weights

# One example of each shape, which a stone on * would make. X is an own stone, and O blocks.
DIAGRAMS = {
    "closed_one": "O*....",
    "open_one": "...*...",
    "closed_two": "OX*...",
    "open_two": ".X..*.",
    "wide_two": "..X.*..",
    "free_two": "...X*...",
    "closed_three": "OXX*..",
    "open_three": ".XX.*.",
    "free_three": "..XX*..",
    "four": "OXXX*.",
    "open_four": ".XXX*.",
    "foul": "XXX*XX",
}
ROLE_TITLES = dict(
    zip(
        ROLES,
        ("value, to move", "value, not to move", "urge to make", "urge to block"),
        strict=True,
    )
)


class Pattern(NamedTuple):
    name: str
    stones: list[str]  # a diagram for each of its lines, which cross at *
    weights: dict[str, float]  # by role
    other_weights: dict[str, float]


class Input(NamedTuple):
    side: str
    pattern: str
    effect: float  # on the unit, of a count that is one standard deviation above its mean


class Unit(NamedTuple):
    number: int
    output: float  # what its activity is worth to the side to move
    bias: float
    inputs: list[Input]  # the strongest first


class Inspection(NamedTuple):
    player: str
    other: str
    patterns: list[Pattern]  # the most valuable first
    units: list[Unit]


def inspect_genome(
    player: str, genome: Genome, other: str, beside: Genome, rule: Rule
) -> Inspection:
    ours, theirs = _weights(genome), _weights(beside)
    names = [name for name in FEATURE_NAMES if name != "foul" or rule is Rule.RENJU]
    patterns = [
        Pattern(name, [DIAGRAMS[shape] for shape in name.split("+")], ours[name], theirs[name])
        for name in sorted(names, key=lambda name: -ours[name]["mover"])
    ]
    return Inspection(
        without_password(player), without_password(other), patterns, _units(genome, names)
    )


def _weights(genome: Genome) -> dict[str, dict[str, float]]:
    rows = np.transpose([feature_weights(genome.genes, role) for role in ROLES]).tolist()
    return {
        name: dict(zip(ROLES, row, strict=True))
        for name, row in zip(FEATURE_NAMES, rows, strict=True)
    }


def _units(genome: Genome, names: list[str]) -> list[Unit]:
    if not genome.layout.units:
        return []
    layer = units_of(genome.genes, genome.layout)
    # Every spread is padded alike. Without that, a count that never varies has no effect.
    effects = layer.inputs * (1 - FEATURE_SPREADS.min() / FEATURE_SPREADS)
    units = []
    for number, (output, bias) in enumerate(zip(layer.outputs, layer.biases, strict=True)):
        inputs = [
            Input(side, name, float(effect))
            for side, row in zip(SIDES, effects[number], strict=True)
            for name, effect in zip(FEATURE_NAMES, row, strict=True)
            if effect and name in names
        ]
        inputs.sort(key=lambda each: -abs(each.effect))
        units.append(Unit(number, float(output), float(bias), inputs))
    return units
