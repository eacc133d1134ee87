"""`lineage/*.csv`: every individual's parent and fitness, one file for each generation."""

import csv
import logging
from pathlib import Path
from typing import NamedTuple

import numpy as np

from evo.errors import RunError
from evo.genome.genome import Genome
from evo.runs.checkpoint import Checkpoint
from evo.runs.layout import LINEAGE, path_of
from evo.runs.population import NO_PARENT
from evo.system.files import MEGABYTE, read_text, write_atomically

SIZE_LIMIT = 16 * MEGABYTE

log = logging.getLogger(__name__)


class Individual(NamedTuple):
    """As it stood in one generation. A survivor appears in several."""

    generation: int
    id: int
    parent: int  # its id, or NO_PARENT
    born: int
    fitness: float
    crowned: bool  # it is the champion of this generation's play-off, or the nearest to it


def write_lineage(folder: Path, checkpoint: Checkpoint, new_champion: Genome | None) -> None:
    population = checkpoint.population
    crowned = np.zeros(len(population.ids), int)
    if new_champion:
        crowned[(np.log(population.genes / new_champion.genes) ** 2).sum(axis=1).argmin()] = 1
    columns = population.ids, population.parents, population.births, checkpoint.fitness, crowned
    rows = zip(*(column.tolist() for column in columns), strict=True)
    lines = [Individual._fields, *((checkpoint.generation, *row) for row in rows)]
    text = "".join(",".join(map(str, line)) + "\n" for line in lines)
    write_atomically(path_of(folder, LINEAGE, checkpoint.generation), text.encode())


def read_lineage(folder: Path, generation: int) -> list[Individual]:
    path = path_of(folder, LINEAGE, generation)
    if not path.exists():
        raise RunError(
            f"the run keeps no lineage of generation {generation}; "
            "it is kept while the setting lineage is true"
        )
    try:
        header, *rows = csv.reader(read_text(path, SIZE_LIMIT).splitlines())
        if tuple(header) != Individual._fields or not rows:
            raise ValueError("it has other columns, or no rows")
        return [
            Individual(int(when), int(own), int(parent), int(born), float(fitness), crowned == "1")
            for when, own, parent, born, fitness, crowned in rows
        ]
    except (ValueError, csv.Error) as error:
        raise RunError(f"{path} is damaged") from error


def trace_ancestry(folder: Path, promotion: int) -> list[Individual]:
    """The line of the champion that `promotion` crowned: one for each generation, oldest first."""
    line = [max(read_lineage(folder, promotion), key=lambda individual: individual.crowned)]
    for generation in reversed(range(promotion)):
        heir = line[-1]
        wanted = heir.id if heir.born <= generation else heir.parent
        if wanted == NO_PARENT:
            break
        if not path_of(folder, LINEAGE, generation).exists():
            log.warning("Warning: the run keeps no lineage of generation %d.", generation)
            break
        found = [each for each in read_lineage(folder, generation) if each.id == wanted]
        if not found:
            raise RunError(f"{path_of(folder, LINEAGE, generation)} lacks individual {wanted}")
        line += found[:1]
    return line[::-1]
