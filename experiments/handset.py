"""Write the best weights that were set by judgement, as a yardstick for evolved ones.

python experiments/handset.py handset.json
"""

import sys
from pathlib import Path

import numpy as np

from evo.genome.layout import FIRST_GENE, GENE_NAMES, Kind, bounded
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
PAIR_SHARE = 0.3  # of the product of the two shapes' weights
ROLE_FACTORS = {"mover": 1.2, "waiter": 1.0, "both": 1.0, "attack": 1.2, "defence": 0.8}


def weight(gene_name: str) -> float:
    role, _, feature = gene_name.partition(".")
    if role not in ROLE_FACTORS:
        return 1.0
    shapes = [SHAPE_WEIGHTS[shape] for shape in feature.split("+")]
    return ROLE_FACTORS[role] * (shapes[0] if len(shapes) == 1 else PAIR_SHARE * np.prod(shapes))


if __name__ == "__main__":
    weights = np.array([weight(name) for name in GENE_NAMES[Kind.TABLE]])
    write_genome(
        Path(sys.argv[1]), bounded(FIRST_GENE * weights ** (1 / 8)), source="set, not evolved"
    )
