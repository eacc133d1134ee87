"""How far each gene mutates, as a share of `step`, as a run grows older.

The table's genes act by high powers, so their mutations drown the small signal of whatever comes
after them. Once the table has climbed, its steps shrink.
"""

import math
from typing import NamedTuple

import numpy as np

from evo.genome.layout import TABLE_GENES
from evo.runs.population import Numbers
from evo.runs.settings import Settings

TABLE_SETTLING = 15  # generations


class Schedule(NamedTuple):
    smallest_table_step: float
    first_layer_step: float
    layer_settling: int  # generations


# A centre moves by the mean of hundreds of mutations, in which most of their harm cancels.
# A child that is selected keeps the whole of its own, so it must be far smaller.
AVERAGED, SELECTED = Schedule(0.1, 1.0, 200), Schedule(0.05, 0.15, 1000)


def fading(age: int, settling: int) -> float:
    """Near 1 until `settling`, and then in inverse proportion to the age."""
    return 1 / math.sqrt(1 + age * age / (settling * settling))


def step_shares(settings: Settings, genes: int, age: int) -> Numbers:
    shares = np.ones(genes)
    if settings.has_layer:
        schedule = AVERAGED if settings.strategy == "averaging" else SELECTED
        shares[:TABLE_GENES] = max(fading(age, TABLE_SETTLING), schedule.smallest_table_step)
        shares[TABLE_GENES:] = schedule.first_layer_step * fading(age, schedule.layer_settling)
    return shares
