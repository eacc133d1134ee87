"""Write the best weights that were set by judgement, as a yardstick for evolved ones.

python experiments/handset.py handset.json
"""

import sys
from pathlib import Path

import numpy as np

from evo.genome.genome import Genome
from evo.genome.layout import FIRST_GENE, GENE_NAMES, Kind
from evo.genome.storage import write_genome

SHAPE_WEIGHTS = {
    "closed_one": 0.1,
    "open_one": 0.3,
    "closed_two": 0.6,
    "open_two": 1.5,
    "wide_two": 2,
    "free_two": 2.5,
    "closed_three": 3,
    "open_three": 8,
    "free_three": 10,
    "four": 10,
    "open_four": 60,
    "foul": 0.1,
}
PAIR_FACTOR = 0.3  # on the product of the two shapes' weights
INITIATIVE = 1.1
ORDER_FACTORS = {"attack": 1.2, "defence": 0.8}


def gene(name: str) -> float:
    role, _, feature = name.partition(".")
    if role == "initiative":
        return FIRST_GENE * INITIATIVE
    if role == "weight" and feature in SHAPE_WEIGHTS:
        return FIRST_GENE * SHAPE_WEIGHTS[feature] ** (1 / 8)
    factor = PAIR_FACTOR if role == "weight" else ORDER_FACTORS.get(role, 1)
    return FIRST_GENE * factor ** (1 / 4)


if __name__ == "__main__":
    genes = np.array([gene(name) for name in GENE_NAMES[Kind.TABLE]])
    write_genome(Path(sys.argv[1]), Genome(genes), source="set, not evolved")
