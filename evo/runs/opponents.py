"""A run's own copies of the genomes among its opponents, so that it needs no other path."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, Field

from evo.errors import EvoError, RunError
from evo.genome.genome import Genome
from evo.genome.storage import genome_text, read_genome
from evo.runs.layout import OPPONENTS
from evo.search.budget import Budget
from evo.system.files import write_atomically

FILE_NAME = r"[0-9a-f]{16}\.json"  # the start of its content's hash


class Opponent(NamedTuple):
    genome: Genome
    budget: Budget  # empty if it takes that of the training games


class OpponentFile(BaseModel):
    file: str = Field(pattern=f"^{FILE_NAME}$")
    budget: Budget

    def path_in(self, folder: Path) -> Path:
        return folder / OPPONENTS / self.file


def write_opponent(folder: Path, name: str, opponent: Opponent) -> OpponentFile:
    content = genome_text(opponent.genome, source=name).encode()
    file = f"{hashlib.sha256(content).hexdigest()[:16]}.json"
    stored = OpponentFile(file=file, budget=opponent.budget)
    (folder / OPPONENTS).mkdir(exist_ok=True)
    write_atomically(stored.path_in(folder), content)
    return stored


def read_opponent(folder: Path, name: str, stored: OpponentFile) -> Opponent:
    try:
        return Opponent(read_genome(stored.path_in(folder)), stored.budget)
    except EvoError as error:
        raise RunError(
            f"{error}. It was the run's copy of the opponent {name}: put that genome there, or "
            "name other opponents"
        ) from error
