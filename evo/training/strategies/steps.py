"""How far each gene mutates, as a share of `step`, as a run grows older.

The table's genes act by high powers, so their mutations drown the small signal of whatever comes
after them. Once the table has climbed, its steps shrink.
"""

import math

import numpy as np

from evo.genome.layout import TABLE_GENES
from evo.runs.population import Numbers
from evo.runs.settings import Settings

TABLE_SETTLING, SMALLEST_TABLE_STEP = 15, 0.1
LAYER_SETTLING = 200  # generations


def fading(age: int, settling: int) -> float:
    """Near 1 until `settling`, and then in inverse proportion to the age."""
    return 1 / math.sqrt(1 + age * age / (settling * settling))


def step_shares(settings: Settings, genes: int, age: int) -> Numbers:
    shares = np.ones(genes)
    if settings.has_layer:
        shares[:TABLE_GENES] = max(fading(age, TABLE_SETTLING), SMALLEST_TABLE_STEP)
        shares[TABLE_GENES:] = fading(age, LAYER_SETTLING)
    return shares
